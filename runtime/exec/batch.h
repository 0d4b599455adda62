#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "runtime/buffer.h"
#include "runtime/declare.h"
#include "runtime/time/mark.h"

namespace headrace::rt {

/// The rows that one run of a stage sent to one port: packed for an exchange, or encoded for a sink.
class Batch {
 public:
  struct Row {
    size_t end;
    /// Of the input row that caused it. Rows with one position keep the order in which they were sent.
    uint32_t position;
    uint32_t highHash;
  };

  /// From this row on, the timers of `time` sent them, or with kNoWatermark none did. All timers that one
  /// mark fires have its position, and this orders them across owners.
  struct Firing {
    size_t firstRow;
    int64_t time;
  };

  Buffer bytes;

  std::span<const Row> rows() const { return rows_.all(); }
  void add(Row row) { rows_.add(row); }
  std::span<const Firing> firings() const { return firings_; }
  void beginFiring(int64_t time) {
    if (!firings_.empty() && firings_.back().firstRow == rows().size()) firings_.pop_back();
    firings_.push_back({rows().size(), time});
  }
  void clear() {
    firings_.clear();
    bytes.clear();
    rows_.clear();
  }

 private:
  Records<Row> rows_;
  std::vector<Firing> firings_;
};

/// Room for a row of at most `bytes`. A row that is never ended leaves no trace.
HEADRACE_INTRINSIC inline char* beginRow(Batch& batch, size_t bytes) { return batch.bytes.reserve(bytes); }

HEADRACE_INTRINSIC inline void endRow(Batch& batch, const char* end, uint32_t position, uint64_t hash) {
  batch.bytes.setEnd(end);
  batch.add({batch.bytes.size(), position, static_cast<uint32_t>(hash >> 32)});
}

/// Gives the end of the copy. Short text is copied whole, slack and all.
HEADRACE_INTRINSIC inline char* copyText(char* out, const char* data, size_t size) {
  constexpr size_t kShort = 32;
  if (size <= kShort) {
    __builtin_memmove(out, data, kShort);
  } else {
    std::memcpy(out, data, size);
  }
  return out + size;
}

HEADRACE_INTRINSIC inline size_t bytesBetween(const char* begin, const char* end) { return end - begin; }

/// A row as the stage after an exchange gets it. Its position is its rank among the wave's rows there.
struct InputRow {
  const char* data;
  uint32_t position;
  uint32_t input;
};

/// Deals the senders' rows to the owners of their keys, in the order of their positions. Among equal
/// positions the earlier sender comes first. The senders from `firstOfSecondInput` on are those of input 1.
/// Each mark gets a position of its own among them.
void route(std::span<const Batch* const> senders, size_t firstOfSecondInput, uint32_t keyGroups,
           std::span<Records<InputRow>> owners, std::span<Mark> marks);

/// The senders' bytes in that same order. They lie in `scratch`, unless there is only one sender.
std::string_view concatenate(std::span<const Batch* const> senders, Buffer& scratch);

}  // namespace headrace::rt
