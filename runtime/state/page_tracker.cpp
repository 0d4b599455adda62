#include "runtime/state/page_tracker.h"

#if __has_feature(thread_sanitizer)
#include <sanitizer/tsan_interface.h>
#endif

#include <atomic>
#include <bit>
#include <cstring>
#include <utility>

#include "runtime/state/page_heap.h"

namespace headrace::rt {
namespace {

/// From `first` up to and including `last`.
LineMask linesBetween(size_t first, size_t last) { return (uint64_t{2} << last) - (uint64_t{1} << first); }

/// Null once the checkpoint is done with them. A weak_ptr alone would not order its last reads before our
/// writes.
std::shared_ptr<FrozenPages> stillFrozen(const std::weak_ptr<FrozenPages>& pages,
                                         [[maybe_unused]] LoggedRegion* region) {
  std::shared_ptr<FrozenPages> frozen = pages.lock();
  std::atomic_thread_fence(std::memory_order_acquire);
#if __has_feature(thread_sanitizer)  // which does not understand fences
  if (region != nullptr) __tsan_acquire(region);
#endif
  return frozen;
}

}  // namespace

FrozenPages::~FrozenPages() {
  for (char* page : copies_) pool_.giveBack(page, 1);
  if (release_) release_();
}

bool FrozenPages::takeNext(absl::FunctionRef<void(size_t, LineMask, const char*)> take) {
  const std::lock_guard lock(mutex_);
  while (next_ < pending_.size() && pending_[next_] == 0) ++next_;
  if (next_ < pending_.size()) {
    const LineMask lines = std::exchange(pending_[next_], 0);
    take(next_, lines, pages_[next_] + std::countr_zero(lines) * kLineBytes);
    return true;
  }
#if __has_feature(thread_sanitizer)
  __tsan_release(region.get());
#endif
  if (copiedLines_.empty()) return false;
  const size_t line = copiedLines_.back();
  copiedLines_.pop_back();
  take(line / kPageLines, 1U << line % kPageLines,
       copies_[copiedLines_.size() / kPageLines] + copiedLines_.size() % kPageLines * kLineBytes);
  return true;
}

void FrozenPages::setAside(size_t page, LineMask lines) {
  const std::lock_guard lock(mutex_);
  for (lines &= std::exchange(pending_[page], pending_[page] & ~lines); lines != 0; lines &= lines - 1) {
    const size_t line = std::countr_zero(lines), place = copiedLines_.size() % kPageLines;
    if (place == 0) copies_.push_back(pool_.take(1));
    std::memcpy(copies_.back() + place * kLineBytes, pages_[page] + line * kLineBytes, lineBytes);
    copiedLines_.push_back(page * kPageLines + line);
  }
}

[[clang::preserve_most]] void PageTracker::noteWrite(size_t begin, size_t bytes) {
  const size_t first = begin / kLineBytes, last = (begin + bytes - 1) / kLineBytes;
  if (first / kPageLines != last / kPageLines ||
      (unchanged_[first / kPageLines] & linesBetween(first % kPageLines, last % kPageLines)) != 0) {
    thaw(first, last);
  }
}

[[clang::preserve_most]] void PageTracker::thaw(size_t firstLine, size_t lastLine) {
  for (size_t line = firstLine; line <= lastLine && line * kLineBytes < watchedBytes_;) {
    const size_t page = line / kPageLines, last = std::min(lastLine - page * kPageLines, kPageLines - 1);
    const LineMask lines = unchanged_[page] & linesBetween(line % kPageLines, last);
    unchanged_[page] &= ~lines;
    if (const std::shared_ptr<FrozenPages> frozen =
            lines == 0 ? nullptr : stillFrozen(frozen_, region_.get()))
      frozen->setAside(page, lines);
    line = (page + 1) * kPageLines;
  }
}

void PageTracker::forget(std::function<void()> release) {
  const std::shared_ptr<FrozenPages> frozen = stillFrozen(frozen_, region_.get());
  frozen ? void(frozen->release_ = std::move(release)) : release();
  *this = {};
}

uint32_t PageTracker::freeze(PagePool& pool, std::span<char* const> pages, size_t pageBytes,
                             Freezer& freezer) {
  if (pages.empty()) return 0;
  if (!region_) region_ = std::make_shared<LoggedRegion>(++freezer.lastRegion);
  const LineMask all = linesBetween(0, (pageBytes - 1) / kLineBytes);
  const auto frozen = std::make_shared<FrozenPages>(pool, region_, pages, pageBytes);
  unchanged_.resize(pages.size());
  watchedBytes_ = pages.size() * pageBytes;
  frozen->pending_ = std::exchange(unchanged_, std::vector(pages.size(), all));
  for (LineMask& lines : frozen->pending_) lines = freezer.whole ? all : all & ~lines;
  frozen_ = freezer.frozen.emplace_back(frozen);
  return region_->number;
}

void PageTracker::restore(uint32_t region, std::vector<char*> pages, size_t pageBytes, Thawer& thawer) {
  if (pages.empty()) return;
  // Two operators may start from one state. The second is new to the log.
  if (!thawer.targets.contains(region)) {
    region_ = std::make_shared<LoggedRegion>(region);
    unchanged_.assign(pages.size(), ~LineMask{0});
    watchedBytes_ = pages.size() * pageBytes;
  }
  thawer.targets.emplace(region, Thawer::Target{std::move(pages), pageBytes, region_});
}

}  // namespace headrace::rt
