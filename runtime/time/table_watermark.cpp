#include "runtime/time/table_watermark.h"

#include <algorithm>
#include <utility>

namespace headrace::rt {

void TableWatermark::learnSplits(std::span<const uint32_t> known, int64_t now) {
  if (known.size() == splits_.size()) return;
  const size_t before = heardAt_.size();
  splits_.assign(known.begin(), known.end());
  heardAt_.resize(std::ranges::max(splits_) + 1, now);
  lowest_.resize(heardAt_.size());
  // A number that is left out is that of a split with nothing to read.
  std::vector<bool> listed(heardAt_.size());
  for (const uint32_t split : splits_) listed[split] = true;
  for (size_t split = before; split < listed.size(); ++split) {
    if (!listed[split]) lowest_.raise(split, kEndOfTime);
  }
}

void TableWatermark::claimed(uint32_t split, int64_t now) {
  if (!std::exchange(hasClaimed_, true)) std::ranges::fill(heardAt_, now);
  heardAt_[split] = now;
}

void TableWatermark::read(uint32_t split, std::span<const Mark> rises, bool ended, std::vector<Mark>& marks) {
  // If connecting was slow, the others' first rows are still on their way.
  if (!std::exchange(hasRead_, true)) {
    for (const uint32_t other : splits_) lowest_.setIdle(other, false);
  }
  lowest_.setIdle(split, false);
  for (const Mark& rise : rises) {
    lowest_.raise(split, rise.time);
    emit(interval_, rise.position, marks);
  }
  if (!ended) return;
  lowest_.raise(split, kEndOfTime);
  emit(interval_, Mark::kAfterAllRows, marks);
}

void TableWatermark::ranDry(int64_t now, std::vector<Mark>& marks) {
  for (const uint32_t split : splits_) {
    if (idleTimeout_ != 0 && now - heardAt_[split] >= idleTimeout_) lowest_.setIdle(split, true);
  }
  emit(0, Mark::kAfterAllRows, marks);
}

void TableWatermark::describe(stored::Source& source) const {
  source.watermark = emitted_;
  for (size_t split = 0; split < heardAt_.size(); ++split)
    source.splitWatermarks.push_back(lowest_.of(split));
}

void TableWatermark::restore(const stored::Source& source) {
  emitted_ = source.watermark;
  for (const uint32_t split : splits_) {
    // One that an earlier plan left out has yet to be read.
    if (split < source.splitWatermarks.size() && source.splitWatermarks[split] != kEndOfTime)
      lowest_.raise(split, source.splitWatermarks[split]);
  }
}

// The end of time is left to JobTime, which gets there in steps.
void TableWatermark::emit(int64_t least, uint32_t position, std::vector<Mark>& marks) {
  const int64_t time = lowest_.value();
  if (time <= emitted_ || time - emitted_ <= least || time == kEndOfTime) return;
  emitted_ = time;
  marks.push_back({time, position, StageSpec::Clock::Event});
}

}  // namespace headrace::rt
