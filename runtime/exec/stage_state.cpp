#include "runtime/exec/stage_state.h"

#include <algorithm>

#include "runtime/checkpoint/format.h"
#include "runtime/checkpoint/rearrange.h"

namespace headrace::rt {
namespace {

constexpr uint32_t kSparseness = 2;

}  // namespace

StageState::StageState(const StageSpec& spec, PagePool& pool, uint32_t keyGroups, uint32_t parallelism,
                       bool isSaved)
    : spec_(spec), pool_(pool) {
  const uint32_t count = spec.input == StageSpec::Input::Hash ? keyGroups : 1;
  owners = std::min(parallelism, count);
  for (uint32_t owner = 0; spec.clock && owner < owners; ++owner) {
    times.push_back({TimerQueue(count)});
    if (isSaved) times.back().timers.startLog(pool);
  }
  for (size_t side = 0; side < spec.inputs.size(); ++side)
    groups[side].assign(count, KeyGroup(pool, spec.stateTables, kSparseness));
}

void StageState::freeSide(uint32_t side) {
  for (KeyGroup& group : groups[side]) {
    group.heap.giveBack();
    for (HashIndex& table : group.tables) table.giveBack();
    group = KeyGroup(pool_, group.tables.size(), kSparseness);
  }
}

size_t StageState::bytes() const {
  size_t total = 0;
  for (const std::vector<KeyGroup>& side : groups) {
    for (const KeyGroup& group : side) total += bytesOf(group);
  }
  for (const OwnTime& time : times) total += time.timers.bytes();
  return total;
}

stored::State StageState::freeze(Freezer& freezer) {
  stored::State state{.spec = *spec_.state};
  for (size_t side = 0; side < spec_.inputs.size(); ++side) {
    stored::Side& frozen = state.sides.emplace_back(ended[side]);
    for (uint32_t number = 0; number < groups[side].size(); ++number) {
      KeyGroup& group = groups[side][number];
      if (group.heap.bytes() != 0) frozen.groups[number] = rt::freeze(group, freezer);
    }
  }
  for (OwnTime& time : times) {
    state.watermark = time.watermark;
    state.timers.push_back(time.timers.freeze(time.watermark, freezer));
  }
  return state;
}

void StageState::beginRestore(const stored::State& from, Thawer& thawer) {
  for (size_t side = 0; side < from.sides.size(); ++side) {
    ended[side] = from.sides[side].inputEnded;
    for (const auto& [number, group] : from.sides[side].groups) restore(groups[side][number], group, thawer);
  }
  for (const stored::Timers& timers : from.timers)
    restoredTimers_.emplace_back(pool_).restore(timers.heap, thawer);
}

void StageState::finishRestore(const stored::State& from) {
  const Rearrangement rearrangement = *Rearrangement::between(from.spec, *spec_.state);
  for (size_t side = 0; side < from.sides.size(); ++side) {
    for (KeyGroup& group : groups[side]) rearrangement.apply(group, side);
  }
  const Owners ownerOf(groups[0].size(), owners);
  const auto add = [&](const stored::Timer& timer) {
    times[ownerOf.of(keyGroupOf(timer.hash >> 32, groups[0].size()))].timers.add(
        timer.time, {timer.hash, timer.entry, timer.side});
  };
  for (size_t index = 0; index < from.timers.size(); ++index) {
    std::ranges::for_each(from.timers[index].overdue, add);
    TimerLog::forEach(from.timers[index], restoredTimers_[index], [&](const stored::Timer& timer) {
      if (timer.time > from.watermark) add(timer);
    });
    restoredTimers_[index].giveBack();
  }
  restoredTimers_.clear();
  for (OwnTime& time : times) time.watermark = from.watermark;
}

}  // namespace headrace::rt
