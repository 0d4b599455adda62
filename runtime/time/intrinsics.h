#pragma once

#include <algorithm>
#include <cstdint>

#include "runtime/declare.h"
#include "runtime/exec/frame.h"

// What generated code sees of time. See codegen/timers.h.
namespace headrace::rt {

HEADRACE_INTRINSIC inline Rises& frameRises(Frame& frame) { return *frame.rises; }
HEADRACE_INTRINSIC inline int64_t frameWatermark(const Frame& frame) { return frame.watermark; }
HEADRACE_INTRINSIC inline int64_t timeOfRow(Context& context) { return context.rowTime(); }

HEADRACE_INTRINSIC inline void setTimer(Frame& frame, int64_t time, uint64_t hash, Offset entry,
                                        uint32_t side) {
  frame.timers->add(time, {hash, entry, side});
}

HEADRACE_INTRINSIC inline void countLateRow(Frame& frame, uint32_t site, uint32_t effect, int64_t deadline) {
  LateRows::Tally& tally = frame.late.byEffect[effect];
  tally = {tally.count + 1, std::max(tally.lateness, frame.watermark - deadline + 1)};
  frame.late.site = site;
}

HEADRACE_INTRINSIC inline int64_t dueTime(const Frame& frame) { return frame.due.time; }
HEADRACE_INTRINSIC inline uint32_t duePosition(const Frame& frame) { return frame.duePosition; }
HEADRACE_INTRINSIC inline size_t dueCount(const Frame& frame) { return frame.due.timers.size(); }
HEADRACE_INTRINSIC inline uint64_t dueHash(const Frame& frame, size_t index) {
  return frame.due.timers[index].hash;
}
HEADRACE_INTRINSIC inline uint32_t dueSide(const Frame& frame, size_t index) {
  return frame.due.timers[index].side;
}
HEADRACE_INTRINSIC inline Offset dueEntry(Frame& frame, size_t index) {
  constexpr size_t kAhead = 8;
  if (index + kAhead < frame.due.timers.size()) {
    const Timer& later = frame.due.timers[index + kAhead];
    const KeyGroup& group = keyGroupFor(frame, later.hash, later.side);
    __builtin_prefetch(group.heap.read(later.entry));
    if (!group.tables.empty()) __builtin_prefetch(group.tables.front().home(later.hash));
  }
  return frame.due.timers[index].entry;
}

}  // namespace headrace::rt
