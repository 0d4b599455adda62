#include "runtime/checkpoint/consistency.h"

#include <algorithm>
#include <bit>

#include "runtime/job_spec.h"
#include "runtime/time/timer_log.h"

namespace headrace::rt {
namespace {

constexpr uint64_t kPageUnits = kPageBytes / 8;

bool fits(const stored::Heap& heap) {
  uint64_t end = 0;
  for (const auto [first, count] : heap.longRuns) {
    if (first < end || count < 2) return false;
    end = uint64_t{first} + count;
  }
  const uint64_t units = heap.pages * kPageUnits;
  return end <= heap.pages && units <= UINT32_MAX && heap.next <= heap.limit && heap.limit <= units &&
         std::ranges::all_of(heap.freeLists, [&](uint32_t offset) { return offset < units; });
}

bool fits(const stored::Timers& timers) {
  const auto isChunk = [&](uint32_t offset) {
    return offset / kPageUnits < timers.heap.pages &&
           offset % kPageUnits * 8 + TimerLog::kChunkTimers * sizeof(stored::Timer) <= kPageBytes;
  };
  return fits(timers.heap) && timers.inLastChunk <= TimerLog::kChunkTimers &&
         std::ranges::all_of(timers.chunks, isChunk);
}

bool fits(const EntryLayout& layout, size_t columns) {
  uint64_t end = 0;
  for (const EntryLayout::Field& field : layout.fields) {
    if (field.offset < end ||
        std::ranges::any_of(field.columns, [&](uint32_t one) { return one >= columns; }))
      return false;
    end = uint64_t{field.offset} + field.size;
  }
  return end <= layout.size && layout.holderOffset <= layout.size;
}

bool fits(const stored::State& state, uint32_t keyGroups) {
  const auto isIndex = [](const stored::Index& index) {
    return std::has_single_bit(index.slots) && index.size < index.slots;
  };
  for (const stored::Side& side : state.sides) {
    for (const auto& [number, group] : side.groups) {
      if (number >= keyGroups || !fits(group.heap) || !std::ranges::all_of(group.tables, isIndex))
        return false;
    }
  }
  for (const auto& [entry, item] : state.spec.entries) {
    if (!fits(entry, state.spec.columns.size()) || !fits(item, state.spec.columns.size())) return false;
  }
  return std::ranges::all_of(state.timers, [](const stored::Timers& timers) { return fits(timers); });
}

}  // namespace

bool isConsistent(const stored::Checkpoint& checkpoint) {
  const auto isOfSource = [&](const stored::Pace::Split& split) {
    return split.source < checkpoint.sources.size();
  };
  return !checkpoint.sinks.empty() && checkpoint.keyGroups != 0 && checkpoint.keyGroups <= kMostKeyGroups &&
         checkpoint.pace.reports.size() <= checkpoint.pace.claims &&
         std::ranges::all_of(checkpoint.pace.places, isOfSource) &&
         std::ranges::all_of(checkpoint.pace.reports, isOfSource) &&
         std::ranges::all_of(checkpoint.states,
                             [&](const stored::State& state) { return fits(state, checkpoint.keyGroups); });
}

}  // namespace headrace::rt
