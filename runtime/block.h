#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "runtime/buffer.h"

namespace headrace::rt {

/// The longest record, so that a quote that never closes is reported before it has eaten all memory.
constexpr size_t kMaxRecordBytes = 64 << 20;

/// What a source says of a block when it claims it.
struct Claim {
  /// Which file or partition of the source.
  uint32_t split = 0;
  /// Where `bytes` begins in the split. For a source that makes its rows up, the first row's number.
  uint64_t offset = 0;
  /// For the source's own use between `claim` and `load`. For made-up rows, their count.
  uint64_t extent = 0;
  /// Line feeds in the split before `offset`, for a source that cannot go back to count them.
  uint64_t linesBefore = 0;
  /// For made-up rows: the time of `claim`, in milliseconds since 1970, so that it rises with their order.
  int64_t claimedAt = 0;
  /// For a file's block: what generated code can ask about that file.
  const void* origin = nullptr;
  /// Nothing follows in this split. May be set as late as `load`; such a block may be empty.
  bool last = false;
};

/// A piece of a source's input.
struct Block : Claim {
  /// Blocks are reused: readies this one for a new claim, with no bytes.
  void reset(const Claim& claim) {
    Claim::operator=(claim);
    bytes.clear();
  }

  /// Whole lines: the split's bytes from the start of a line up to and including a line feed, which the
  /// source adds if the split lacks its last one. Blocks leave no gap and do not overlap. May be empty.
  /// That a record starts here is only a guess; the scheduler mends a wrong one.
  /// A source of messages has whole messages here instead, in a layout that it shares with its decoder.
  Buffer bytes;
};

/// A record that cannot be read.
struct RecordFault {
  size_t offset;  // in the block
  std::string message;
};

/// The run-time half of a generated reader, which gets a pointer to it. Used by one thread.
class Decoder {
 public:
  /// What decoding a block came to.
  struct Outcome {
    /// Bytes at the end that begin a record which a later block completes.
    size_t leftover = 0;
    std::optional<RecordFault> fault;
    /// Records that were skipped, or given a NULL, under 'ignore-parse-errors'; and the first of them.
    uint64_t ignored = 0;
    std::optional<RecordFault> firstIgnored;
    /// Something that is no fault but may well be a mistake. Only a source's first is shown.
    std::optional<RecordFault> remark;
  };

  virtual ~Decoder() = default;

  /// Called before the generated reader runs on `block`, which outlives that run and whose slack is zeros.
  virtual void begin(const Block& block) = 0;
  /// Called after that run, before `outcome` is read.
  virtual void end() {}

  Outcome outcome;  // cleared by the scheduler before each `begin`
};

}  // namespace headrace::rt
