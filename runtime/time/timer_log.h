#pragma once

#include <cstdint>
#include <vector>

#include "runtime/state/page_heap.h"

namespace headrace::rt {

namespace stored {
struct Timer;
struct Timers;
}  // namespace stored

/// Timers in the order in which they were set, in pages. A checkpoint then stores only the new ones, and
/// need not stop the job to copy them.
class TimerLog {
 public:
  explicit TimerLog(PagePool& pool) : heap_(pool) {}

  void add(const stored::Timer& timer);
  /// Frees the chunks that hold no later timer.
  void dropUpTo(int64_t time);
  bool isSparse(size_t liveTimers) const;
  stored::Timers freeze(Freezer& freezer);

  static constexpr size_t kChunkTimers = 170;
  /// `heap` has been restored from `timers.heap`.
  static void forEach(const stored::Timers& timers, const PageHeap& heap,
                      absl::FunctionRef<void(const stored::Timer&)> visit);

 private:
  struct Chunk {
    Offset timers;
    int64_t latest;
  };

  PageHeap heap_;
  std::vector<Chunk> chunks_;
  uint32_t inLastChunk_ = kChunkTimers;
};

}  // namespace headrace::rt
