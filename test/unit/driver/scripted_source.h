#pragma once

#include <atomic>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "connectors/connector.h"

namespace headrace::driver {

/// A live source of partitions, which also sets the job's clock.
class ScriptedSource final : public rt::Source {
 public:
  /// With no lines, the source has nothing ready at that time.
  struct Event {
    int64_t clock = 0;
    uint32_t split = 0;
    std::string lines = {};
  };

  static int64_t clock() { return now; }

  ScriptedSource(const rt::TableSpec& table, uint32_t splits, std::vector<Event> events)
      : table_(table), splits_(splits), events_(std::move(events)) {
    std::iota(splits_.begin(), splits_.end(), 0);
    now = events_.empty() ? 0 : events_.front().clock;
  }

  std::string position() const override { return {}; }
  bool bounded() const override { return false; }
  std::optional<uint64_t> size() const override { return std::nullopt; }

  absl::StatusOr<Poll> claim(rt::Block& block, std::chrono::milliseconds /*patience*/) override {
    if (next_ == events_.size()) return Poll::Ended;
    const Event& event = events_[next_++];
    now = event.clock;
    if (event.lines.empty()) return Poll::NothingYet;
    block.reset({.split = event.split, .offset = next_});
    block.bytes.append(event.lines);
    return Poll::Ready;
  }
  absl::Status load(rt::Block& /*block*/) const override { return absl::OkStatus(); }

  std::span<const uint32_t> splits() const override { return splits_; }
  std::string splitName(uint32_t split) const override { return "partition " + std::to_string(split); }
  std::unique_ptr<rt::Decoder> makeDecoder() const override {
    return connectors::formatOf(table_).makeDecoder(table_);
  }
  std::string locate(const rt::Block& block, size_t /*offset*/) const override {
    return splitName(block.split);
  }

 private:
  static inline std::atomic<int64_t> now = 0;

  const rt::TableSpec& table_;
  std::vector<uint32_t> splits_;
  std::vector<Event> events_;
  size_t next_ = 0;
};

}  // namespace headrace::driver
