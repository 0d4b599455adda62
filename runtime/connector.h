#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/block.h"

// What the scheduler needs from a connector. A status's message is shown to the user as it is.
namespace headrace::rt {

class Doorbell;

/// What a sink has been given between two commits, or what a source has to tell its origin. It may be
/// finished on another thread, while its sink goes on. If it is destroyed before `keep`, its rows are
/// dropped.
class Transaction {
 public:
  virtual ~Transaction() = default;

  /// Does everything that can fail short of making the rows visible. All of a job's prepare before any
  /// commits.
  virtual absl::Status prepare() { return absl::OkStatus(); }
  /// What a later process needs to commit it, if this one ends first.
  virtual std::string describe() const { return {}; }
  /// A checkpoint may now hold that.
  virtual void keep() {}
  virtual absl::Status commit() = 0;
};

class Source {
 public:
  enum class Poll : uint8_t { Ready, NothingYet, Ended };

  virtual ~Source() = default;

  /// False when the input has no end of its own.
  virtual bool bounded() const = 0;
  /// The bytes that all blocks will hold, where that is known, or a like measure of the work.
  virtual std::optional<uint64_t> size() const = 0;

  /// Says what the next block is, waiting at most `patience` for one. Called by one thread at a time, so
  /// it leaves what it can to `load`. Blocks come in the order of their offsets in each split.
  virtual absl::StatusOr<Poll> claim(Block& block, std::chrono::milliseconds patience) = 0;
  /// Fills a claimed block. Called by many threads at once.
  virtual absl::Status load(Block& block) const = 0;

  // For a table with a watermark, which each split has its own of. The thread that claims calls the first
  // two.

  /// All that have had, or may yet have, a block. A `claim` may add more at the end.
  virtual std::span<const uint32_t> splits() const {
    static constexpr uint32_t kOnly[] = {0};
    return kOnly;
  }
  /// The split that the next `claim` should take from, if it can choose.
  virtual void prefer(uint32_t /*split*/) {}
  /// For a note that the job waits for it. Empty if the source has no other.
  virtual std::string splitName(uint32_t /*split*/) const { return {}; }

  /// One for each worker.
  virtual std::unique_ptr<Decoder> makeDecoder() const = 0;
  /// "data/a.csv:12:7" for the byte at `offset` of a block. Only faults and notes need it, so it may be slow.
  virtual std::string locate(const Block& block, size_t offset) const = 0;

  /// Leaves out each split for which `useless` holds of an empty block. Called before any other method that
  /// concerns splits.
  virtual void prune(absl::FunctionRef<bool(const Block&)> /*useless*/) {}

  /// True promises a ring whenever `claim` has something new after it gave NothingYet. The job then waits
  /// for all such sources at once. Called before the first `claim`.
  virtual bool ringWhenReady(const std::shared_ptr<Doorbell>& /*bell*/) { return false; }

  /// What opening it again needs to go on after the blocks that have been claimed. They have all passed.
  virtual std::string position() const = 0;

  // For a source that tells its origin how far the job has come. One thread at a time calls these two,
  // perhaps during a `claim`.

  /// The sinks have been given all that follows from this block, and from those before it.
  virtual void passed(const Block& /*block*/) {}
  /// To be committed after the sinks' transactions. May be null.
  virtual std::unique_ptr<Transaction> acknowledge(bool /*last*/) { return nullptr; }
};

/// Called by one thread at a time. A sink that is destroyed drops whatever it has not sealed.
class Sink {
 public:
  virtual ~Sink() = default;

  /// What generated code passes to the format's writing functions, such as a CsvDialect; or null.
  virtual const void* encoder() const = 0;

  /// Takes whole encoded rows, in order. absl::CancelledError means that the reader has gone away
  /// (`headrace run ... | head`), which ends the job quietly.
  virtual absl::Status write(std::string_view rows) = 0;
  /// No more rows are ready for now: show what is held back.
  virtual absl::Status flush() = 0;
  /// Whether rows that it has committed may still never be seen, so that no source may count them as read.
  virtual bool mayDropRows() const { return false; }

  /// Whether it holds so much for its next transaction that this should come early.
  virtual bool isFull() const { return false; }

  /// Ends a transaction, which is null if there is nothing to commit. More rows may follow, unless it is the
  /// `last`.
  virtual absl::StatusOr<std::unique_ptr<Transaction>> seal(bool last) = 0;
  /// What opening it again needs to go on after that transaction.
  virtual std::string position() const { return {}; }
};

}  // namespace headrace::rt
