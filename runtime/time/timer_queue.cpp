#include "runtime/time/timer_queue.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "runtime/checkpoint/format.h"
#include "runtime/state/key_group.h"

namespace headrace::rt {
namespace {

constexpr size_t kMostSpares = 256;
constexpr size_t kFewTimers = 16;

}  // namespace

void TimerQueue::add(int64_t time, const Timer& timer) {
  // Most timers are for the latest time, or for a later one still.
  auto bucket = buckets_.end();
  if (!buckets_.empty() && time <= buckets_.rbegin()->first)
    bucket = time == buckets_.rbegin()->first ? std::prev(bucket) : buckets_.lower_bound(time);
  if (bucket == buckets_.end() || bucket->first != time) {
    if (spare_.empty()) {
      bucket = buckets_.try_emplace(bucket, time);
    } else {
      spare_.back().key() = time;
      bucket = buckets_.insert(bucket, std::move(spare_.back()));
      spare_.pop_back();
    }
  }
  bucket->second.push_back(timer);
  ++size_;
  if (log_) log_->add({time, timer.hash, timer.entry, timer.side});
}

stored::Timers TimerQueue::freeze(int64_t watermark, Freezer& freezer) {
  const auto forEach = [](auto begin, auto end, absl::FunctionRef<void(const stored::Timer&)> visit) {
    for (; begin != end; ++begin) {
      for (const Timer& timer : begin->second) visit({begin->first, timer.hash, timer.entry, timer.side});
    }
  };
  const auto ahead = buckets_.upper_bound(watermark);
  log_->dropUpTo(watermark);
  // A few timers far ahead would each keep a chunk of fired ones.
  if (log_->isSparse(size_)) {
    log_->dropUpTo(INT64_MAX);
    forEach(ahead, buckets_.end(), [&](const stored::Timer& timer) { log_->add(timer); });
  }
  stored::Timers timers = log_->freeze(freezer);
  forEach(buckets_.begin(), ahead, [&](const stored::Timer& timer) { timers.overdue.push_back(timer); });
  return timers;
}

std::optional<int64_t> TimerQueue::firstAfter(int64_t time) const {
  const auto bucket = buckets_.upper_bound(time);
  return bucket == buckets_.end() ? std::nullopt : std::optional(bucket->first);
}

std::optional<TimerQueue::Due> TimerQueue::takeDue(int64_t watermark) {
  if (buckets_.empty() || buckets_.begin()->first > watermark) return std::nullopt;
  // A bucket that was mostly empty would keep its memory for a few timers each time.
  if (taken_ && spare_.size() < kMostSpares && taken_.mapped().capacity() <= 4 * taken_.mapped().size()) {
    taken_.mapped().clear();
    spare_.push_back(std::move(taken_));
  }
  taken_ = buckets_.extract(buckets_.begin());
  size_ -= taken_.mapped().size();
  return Due{taken_.key(), inOrder(taken_.mapped())};
}

std::span<const Timer> TimerQueue::inOrder(std::vector<Timer>& timers) {
  const auto groupOf = [&](const Timer& timer) { return keyGroupOf(timer.hash >> 32, keyGroups_); };
  if (timers.size() <= kFewTimers) {
    for (auto next = timers.begin(); next != timers.end(); ++next)
      std::rotate(std::ranges::upper_bound(timers.begin(), next, groupOf(*next), {}, groupOf), next,
                  next + 1);
    return timers;
  }
  starts_.assign(keyGroups_, 0);
  for (const Timer& timer : timers) ++starts_[groupOf(timer)];
  std::exclusive_scan(starts_.begin(), starts_.end(), starts_.begin(), 0U);
  sorted_.resize(timers.size());
  for (const Timer& timer : timers) sorted_[starts_[groupOf(timer)]++] = timer;
  return sorted_;
}

}  // namespace headrace::rt
