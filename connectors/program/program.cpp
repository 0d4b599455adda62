#include "connectors/program/program.h"

#include <utility>

#include "connectors/connector.h"

namespace headrace::connectors {
namespace {

class CollectionSource final : public rt::Source {
 public:
  explicit CollectionSource(std::shared_ptr<const std::vector<PackedBlock>> blocks)
      : blocks_(std::move(blocks)) {}

  bool bounded() const override { return true; }
  std::optional<uint64_t> size() const override {
    uint64_t bytes = 0;
    for (const PackedBlock& block : *blocks_) bytes += block.bytes.size();
    return bytes;
  }

  absl::StatusOr<Poll> claim(rt::Block& block, std::chrono::milliseconds /*patience*/) override {
    if (next_ == blocks_->size()) return Poll::Ended;
    block.reset({.split = next_, .extent = (*blocks_)[next_].rows, .last = true});
    ++next_;
    return Poll::Ready;
  }
  absl::Status load(rt::Block& block) const override {
    block.bytes.append((*blocks_)[block.split].bytes);
    return absl::OkStatus();
  }

  std::unique_ptr<rt::Decoder> makeDecoder() const override { return std::make_unique<NoDecoder>(); }
  std::string locate(const rt::Block& /*block*/, size_t /*offset*/) const override { return "collection"; }

 private:
  std::shared_ptr<const std::vector<PackedBlock>> blocks_;
  uint32_t next_ = 0;
};

class CallbackSink final : public rt::Sink {
 public:
  explicit CallbackSink(std::function<absl::Status(std::string_view)> take) : take_(std::move(take)) {}

  const void* encoder() const override { return nullptr; }
  absl::Status write(std::string_view rows) override { return rows.empty() ? absl::OkStatus() : take_(rows); }
  absl::Status flush() override { return absl::OkStatus(); }
  // A program may close a result with rows still in its queue.
  bool mayDropRows() const override { return true; }
  absl::Status prepare(bool /*last*/) override { return absl::OkStatus(); }
  absl::Status commit() override { return absl::OkStatus(); }

 private:
  std::function<absl::Status(std::string_view)> take_;
};

}  // namespace

std::unique_ptr<rt::Source> makeCollectionSource(std::shared_ptr<const std::vector<PackedBlock>> blocks) {
  return std::make_unique<CollectionSource>(std::move(blocks));
}

std::unique_ptr<rt::Sink> makeCallbackSink(std::function<absl::Status(std::string_view)> take) {
  return std::make_unique<CallbackSink>(std::move(take));
}

}  // namespace headrace::connectors
