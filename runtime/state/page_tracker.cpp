#include "runtime/state/page_tracker.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/state/page_heap.h"

namespace headrace::rt {

FrozenPages::~FrozenPages() {
  for (const Pending page : pending_) {
    if (page.isCopy) pool_.giveBack(page.bytes, 1);
  }
}

bool FrozenPages::takeNext(absl::FunctionRef<void(size_t, std::string_view)> take) {
  const std::lock_guard lock(mutex_);
  while (next_ < pending_.size() && pending_[next_].bytes == nullptr) ++next_;
  if (next_ == pending_.size()) return false;
  const Pending page = std::exchange(pending_[next_], {});
  take(next_, {page.bytes, pageBytes_});
  if (page.isCopy) pool_.giveBack(page.bytes, 1);
  return true;
}

void FrozenPages::setAside(size_t page) {
  const std::lock_guard lock(mutex_);
  Pending& pending = pending_[page];
  if (pending.bytes == nullptr || pending.isCopy) return;
  pending = {static_cast<char*>(std::memcpy(pool_.take(1), pending.bytes, pageBytes_)), true};
}

[[clang::preserve_most]] void PageTracker::thaw(size_t first, size_t count, bool allOfRun) {
  const std::shared_ptr<FrozenPages> frozen = frozen_.lock();
  for (size_t page = first; page < std::min(first + count, watched_); ++page) {
    if (frozen && (marks_[page] & kUnchanged) != 0) frozen->setAside(page);
    marks_[page] &= allOfRun ? 0 : kStartsRun;
  }
}

void PageTracker::forget() {
  thaw(0, watched_);
  *this = {};
}

uint32_t PageTracker::freeze(PagePool& pool, std::span<char* const> pages, size_t pageBytes,
                             Freezer& freezer) {
  if (pages.empty()) return 0;
  if (!region_) region_ = std::make_shared<LoggedRegion>(++freezer.lastRegion);
  marks_.resize(watched_ = pages.size());
  const auto frozen = std::make_shared<FrozenPages>(pool, region_, pages.size(), pageBytes);
  for (size_t page = 0; page < pages.size(); ++page) {
    if ((std::exchange(marks_[page], kUnchanged) & kUnchanged) == 0 || freezer.whole)
      frozen->pending_[page].bytes = pages[page];
  }
  frozen_ = freezer.frozen.emplace_back(frozen);
  return region_->number;
}

void PageTracker::restore(uint32_t region, std::vector<char*> pages, size_t pageBytes, Thawer& thawer) {
  marks_.assign(watched_ = pages.size(), 0);
  if (pages.empty()) return;
  // Two operators may start from one state. The second is new to the log.
  if (!thawer.targets.contains(region)) {
    region_ = std::make_shared<LoggedRegion>(region);
    std::ranges::fill(marks_, kUnchanged);
  }
  thawer.targets.emplace(region, Thawer::Target{std::move(pages), pageBytes, region_});
}

}  // namespace headrace::rt
