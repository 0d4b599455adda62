#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "runtime/time/timer_log.h"

namespace headrace::rt {

struct Timer {
  uint64_t hash;  // picks the key group
  Offset entry;
  uint32_t side;
};

/// The timers of one owner's key groups.
class TimerQueue {
 public:
  explicit TimerQueue(uint32_t keyGroups) : keyGroups_(keyGroups) {}

  void add(int64_t time, const Timer& timer);
  std::optional<int64_t> firstAfter(int64_t time) const;

  struct Due {
    int64_t time;
    /// By key group and then as they were added, so that the order is the same for any number of owners.
    std::span<const Timer> timers;
  };
  /// Takes all those of the earliest time, if that is at most `watermark`. They last until the next call.
  std::optional<Due> takeDue(int64_t watermark);

  size_t bytes() const { return size_ * sizeof(Timer) + buckets_.size() * kBucketBytes; }
  /// From now on, timers are also kept in pages that a checkpoint can store.
  void startLog(PagePool& pool) { log_.emplace(pool); }
  stored::Timers freeze(int64_t watermark, Freezer& freezer);

 private:
  static constexpr size_t kBucketBytes = 96;

  using Buckets = std::map<int64_t, std::vector<Timer>>;

  std::span<const Timer> inOrder(std::vector<Timer>& timers);

  uint32_t keyGroups_;
  Buckets buckets_;
  size_t size_ = 0;
  std::optional<TimerLog> log_;
  std::vector<Buckets::node_type> spare_;  // so that a steady stream allocates nothing
  Buckets::node_type taken_;
  std::vector<Timer> sorted_;
  std::vector<uint32_t> starts_;
};

}  // namespace headrace::rt
