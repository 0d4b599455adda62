#include "runtime/time/timer_log.h"

#include <algorithm>
#include <span>

#include "runtime/checkpoint/format.h"

namespace headrace::rt {
namespace {

constexpr size_t kChunkBytes = TimerLog::kChunkTimers * sizeof(stored::Timer);
constexpr size_t kFewChunks = 256;

}  // namespace

void TimerLog::add(const stored::Timer& timer) {
  if (inLastChunk_ == kChunkTimers) {
    chunks_.push_back({heap_.allocate(kChunkBytes), timer.time});
    inLastChunk_ = 0;
  }
  Chunk& chunk = chunks_.back();
  chunk.latest = std::max(chunk.latest, timer.time);
  *reinterpret_cast<stored::Timer*>(heap_.write(chunk.timers, inLastChunk_++ * sizeof timer, sizeof timer)) =
      timer;
}

void TimerLog::dropUpTo(int64_t time) {
  if (!chunks_.empty() && chunks_.back().latest <= time) inLastChunk_ = kChunkTimers;
  std::erase_if(chunks_, [&](Chunk chunk) {
    if (chunk.latest <= time) heap_.release(chunk.timers, kChunkBytes);
    return chunk.latest <= time;
  });
}

bool TimerLog::isSparse(size_t liveTimers) const {
  return chunks_.size() > kFewChunks + 8 * liveTimers / kChunkTimers;
}

stored::Timers TimerLog::freeze(Freezer& freezer) {
  stored::Timers timers{.heap = heap_.freeze(freezer), .inLastChunk = inLastChunk_};
  for (const Chunk chunk : chunks_) timers.chunks.push_back(chunk.timers);
  return timers;
}

void TimerLog::forEach(const stored::Timers& timers, const PageHeap& heap,
                       absl::FunctionRef<void(const stored::Timer&)> visit) {
  for (const Offset& chunk : timers.chunks) {
    const size_t count = &chunk == &timers.chunks.back() ? timers.inLastChunk : kChunkTimers;
    for (const stored::Timer& timer :
         std::span(reinterpret_cast<const stored::Timer*>(heap.read(chunk)), count))
      visit(timer);
  }
}

}  // namespace headrace::rt
