#include "connectors/program/program.h"

#include <xxhash.h>

#include <utility>

#include "connectors/position.h"

namespace headrace::connectors {
namespace {

struct Position {
  uint64_t hashOfRows = 0;
  uint32_t next = 0;

  HEADRACE_STORED(hashOfRows, next)
};

class CollectionSource final : public rt::Source {
 public:
  explicit CollectionSource(std::shared_ptr<const std::vector<PackedBlock>> blocks)
      : blocks_(std::move(blocks)) {}

  absl::Status resume(const rt::TableSpec& table, const Continuity& continuity) {
    if (continuity.mark.empty() && !continuity.position) return absl::OkStatus();
    for (const PackedBlock& block : *blocks_)
      hashOfRows_ = XXH3_64bits_withSeed(block.bytes.data(), block.bytes.size(), hashOfRows_);
    Position position{hashOfRows_};
    if (!continuity.unstarted) HEADRACE_TRY(readPosition(table, continuity, position));
    if (position.hashOfRows != hashOfRows_ || position.next > blocks_->size())
      return faultAt("headrace", "the program gives the job other rows than its checkpoint has read");
    next_ = position.next;
    return absl::OkStatus();
  }
  std::string position() const override { return rt::encode(Position{hashOfRows_, next_}); }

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
  uint64_t hashOfRows_ = 0;
};

class CallbackSink final : public rt::Sink {
 public:
  explicit CallbackSink(std::function<absl::Status(std::string_view)> take) : take_(std::move(take)) {}

  const void* encoder() const override { return nullptr; }
  absl::Status write(std::string_view rows) override { return rows.empty() ? absl::OkStatus() : take_(rows); }
  absl::Status flush() override { return absl::OkStatus(); }
  // A program may close a result with rows still in its queue.
  bool mayDropRows() const override { return true; }
  Sealed seal(bool /*last*/) override { return nullptr; }

 private:
  std::function<absl::Status(std::string_view)> take_;
};

}  // namespace

OpenedSource openCollection(const rt::TableSpec& table,
                            std::shared_ptr<const std::vector<PackedBlock>> blocks,
                            const Continuity& continuity) {
  auto source = std::make_unique<CollectionSource>(std::move(blocks));
  HEADRACE_TRY(source->resume(table, continuity));
  return source;
}

std::unique_ptr<rt::Sink> makeCallbackSink(std::function<absl::Status(std::string_view)> take) {
  return std::make_unique<CallbackSink>(std::move(take));
}

}  // namespace headrace::connectors
