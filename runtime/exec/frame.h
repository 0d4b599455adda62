#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/block.h"
#include "runtime/context.h"
#include "runtime/declare.h"
#include "runtime/exec/wave.h"
#include "runtime/state/key_group.h"
#include "runtime/state/sort_key.h"
#include "runtime/state/term_log.h"
#include "runtime/time/timer_queue.h"

namespace headrace::rt {

class LookupCache;

/// All that one run of a stage can reach. Generated code holds no address of its own.
struct Frame {
  Context context;

  // A stage that reads a source has the first two, and a stage after an exchange has the third.
  const Block* block = nullptr;
  Decoder* decoder = nullptr;
  std::span<const InputRow> rows;

  /// The stage's key groups, by input, of which the run touches only its owner's.
  std::span<KeyGroup> groups[2];
  bool ended[2] = {};
  /// What a drain emits.
  Slice drained{};
  /// For aggregation ahead of an exchange. Empty when the run starts.
  std::vector<KeyGroup> scratch;
  TermLog terms;
  /// For state that expires. Empty when the run starts.
  std::optional<int64_t> time;
  std::vector<LookupCache*> lookups;
  Batch* outputs = nullptr;               // by port
  const void* const* encoders = nullptr;  // by sink

  /// By channel: the last row that its Top-N keeps. Senders leave out the rows that come after that.
  std::atomic<uint64_t>* cutoffs = nullptr;

  /// For a source with a watermark.
  Rises* rises = nullptr;
  /// For a stage with a clock: its owner's, and those timers that are being fired.
  int64_t watermark = kNoWatermark;
  TimerQueue* timers = nullptr;
  TimerQueue::Due due{};
  uint32_t duePosition = 0;
  LateRows late;

  struct Fault {
    uint32_t site;
    uint32_t position;
  };
  /// The run stopped early, for the reason in `context`.
  std::optional<Fault> fault;
  /// The stage wants no more rows.
  bool satisfied = false;
};

using StageFunction = void (*)(Frame*);

HEADRACE_INTRINSIC inline Context& frameContext(Frame& frame) { return frame.context; }
HEADRACE_INTRINSIC inline Decoder* frameDecoder(Frame& frame) { return frame.decoder; }
HEADRACE_INTRINSIC inline const char* blockBytes(const Frame& frame) { return frame.block->bytes.data(); }
HEADRACE_INTRINSIC inline uint64_t blockOffset(const Frame& frame) { return frame.block->offset; }
HEADRACE_INTRINSIC inline uint64_t blockExtent(const Frame& frame) { return frame.block->extent; }

HEADRACE_INTRINSIC inline size_t inputRowCount(const Frame& frame) { return frame.rows.size(); }
HEADRACE_INTRINSIC inline const InputRow* inputRows(const Frame& frame) { return frame.rows.data(); }
HEADRACE_INTRINSIC inline const char* inputRowData(const InputRow* rows, size_t index) {
  return rows[index].data;
}
HEADRACE_INTRINSIC inline uint32_t inputRowPosition(const InputRow* rows, size_t index) {
  return rows[index].position;
}

HEADRACE_INTRINSIC inline uint32_t inputRowSide(const InputRow* rows, size_t index) {
  return rows[index].input;
}
HEADRACE_INTRINSIC inline bool inputHasEnded(const Frame& frame, uint32_t input) {
  return frame.ended[input];
}

HEADRACE_INTRINSIC inline KeyGroup& keyGroupFor(Frame& frame, uint64_t hash, uint32_t side) {
  return frame.groups[side][keyGroupOf(hash >> 32, frame.groups[side].size())];
}
HEADRACE_INTRINSIC inline uint32_t drainedSide(const Frame& frame) { return frame.drained.side; }
HEADRACE_INTRINSIC inline KeyGroup& drainedGroup(Frame& frame) {
  return frame.groups[frame.drained.side][frame.drained.group];
}
HEADRACE_INTRINSIC inline size_t drainedBegin(const Frame& frame) { return frame.drained.begin; }
HEADRACE_INTRINSIC inline size_t drainedEnd(const Frame& frame) { return frame.drained.end; }
HEADRACE_INTRINSIC inline KeyGroup& scratchGroup(Frame& frame, uint32_t index) {
  return frame.scratch[index];
}

HEADRACE_INTRINSIC inline int64_t timeOfRun(Frame& frame) {
  if (!frame.time) [[unlikely]] {
    frame.time = frame.context.session.clock();
  }
  return *frame.time;
}

HEADRACE_INTRINSIC inline TermLog& frameTerms(Frame& frame) { return frame.terms; }

/// About as many as pass while a line comes from memory.
constexpr size_t kRowsAhead = 8;

/// Starts to load the state that rows a little further on will need: first the slot, later the entry.
/// A row that crossed a Hash exchange begins with its hash.
HEADRACE_INTRINSIC inline void prefetchState(Frame& frame, size_t index, uint32_t side, size_t entryBytes) {
  constexpr size_t kSlotAhead = 3 * kRowsAhead;
  constexpr size_t kEntryAhead = 2 * kRowsAhead;
  if (index + kSlotAhead >= frame.rows.size()) return;
  uint64_t far = 0, near = 0;
  std::memcpy(&far, frame.rows[index + kSlotAhead].data, sizeof far);
  std::memcpy(&near, frame.rows[index + kEntryAhead].data, sizeof near);
  __builtin_prefetch(keyGroupFor(frame, far, side).tables.front().home(far));
  const KeyGroup& group = keyGroupFor(frame, near, side);
  if (group.tables.front().size() != 0)
    prefetchBytes(group.heap.read(group.tables.front().entryAtHome(near)), entryBytes);
}

/// A cutoff is a key's first eight bytes, as a number, inverted so that zero cuts nothing off.
HEADRACE_INTRINSIC inline void setCutoff(Frame& frame, uint32_t channel, uint64_t beginning) {
  frame.cutoffs[channel].store(~beginning, std::memory_order_relaxed);
}
HEADRACE_INTRINSIC inline bool isCutOff(const Frame& frame, uint32_t channel, const char* key, size_t size) {
  return ~wordOfKey({key, size}, 0) < frame.cutoffs[channel].load(std::memory_order_relaxed);
}

HEADRACE_INTRINSIC inline Batch& outputPort(Frame& frame, uint32_t port) { return frame.outputs[port]; }
HEADRACE_INTRINSIC inline const void* sinkEncoder(const Frame& frame, uint32_t sink) {
  return frame.encoders[sink];
}

HEADRACE_INTRINSIC inline void beginInputRow(Context& context) { context.beginInputRow(); }
HEADRACE_INTRINSIC inline char* reserveInArena(Context& context, size_t size) {
  return context.arena.reserve(size);
}
HEADRACE_INTRINSIC inline const char* copyToArena(Context& context, const char* data, size_t size) {
  return context.arena.keep(copyText(context.arena.reserve(size), data, size)).data;
}

HEADRACE_INTRINSIC inline bool hasFailed(const Frame& frame) { return frame.fault.has_value(); }
HEADRACE_INTRINSIC inline void markSatisfied(Frame& frame) { frame.satisfied = true; }
/// The run returns after either of these. `site` is an index into JobSpec::sites.
HEADRACE_INTRINSIC [[gnu::cold]] void failAt(Frame& frame, uint32_t site, uint32_t position);
HEADRACE_INTRINSIC [[gnu::cold]] void setError(Context& context, const char* message, size_t size);

}  // namespace headrace::rt
