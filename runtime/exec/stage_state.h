#pragma once

#include <cstdint>
#include <vector>

#include "runtime/job_spec.h"
#include "runtime/state/key_group.h"
#include "runtime/time/mark.h"
#include "runtime/time/timer_queue.h"

namespace headrace::rt {

namespace stored {
struct State;
}

/// All that one stage remembers from wave to wave. Its methods need all waves to have ended.
struct StageState {
  /// One owner's, in a stage with a clock.
  struct alignas(64) OwnTime {
    TimerQueue timers;
    int64_t watermark = kNoWatermark;
    uint64_t fired = 0;
  };

  StageState(const StageSpec& spec, PagePool& pool, uint32_t keyGroups, uint32_t parallelism, bool isSaved);

  void freeSide(uint32_t side);
  size_t bytes() const;

  stored::State freeze(Freezer& freezer);
  /// The thawer's memory is to be filled between these two.
  void beginRestore(const stored::State& from, Thawer& thawer);
  void finishRestore(const stored::State& from);

  uint32_t owners;
  std::vector<OwnTime> times;       // by owner
  std::vector<KeyGroup> groups[2];  // by input
  bool ended[2] = {};

 private:
  const StageSpec& spec_;
  PagePool& pool_;
  std::vector<PageHeap> restoredTimers_;
};

}  // namespace headrace::rt
