#include "runtime/state/page_heap.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <new>
#include <utility>

#include "runtime/checkpoint/format.h"

namespace headrace::rt {
namespace {

constexpr size_t kHugePageBytes = 2 << 20;
constexpr size_t kMostHugePages = 16;
constexpr size_t kExactUnits = 32;

struct SizeClass {
  size_t index;
  size_t units;
};

// Small sizes are exact. Larger ones round up to one of four steps for each doubling.
SizeClass sizeClassOf(size_t bytes) {
  const size_t units = std::max<size_t>((bytes + 7) / 8, 1);
  if (units <= kExactUnits) return {units, units};
  const size_t shift = std::bit_width(units - 1) - 3;
  const size_t steps = ((units - 1) >> shift) + 1;
  return {kExactUnits + shift * 4 + steps - 5, steps << shift};
}

}  // namespace

PagePool::~PagePool() {
  for (const std::span<char> chunk : chunks_) munmap(chunk.data(), chunk.size());
}

char* PagePool::take(size_t pages) {
  // The slack also staggers the pages, which would otherwise all begin in the same cache sets.
  const size_t bytes = pages * kPageBytes + kSlack;
  const std::lock_guard lock(mutex_);
  if (std::vector<char*>& spare = spare_[pages]; !spare.empty()) {
    char* memory = spare.back();
    spare.pop_back();
    return memory;
  }
  if (bytes > left_) addChunk(bytes);
  left_ -= bytes;
  return std::exchange(next_, next_ + bytes);
}

void PagePool::addChunk(size_t bytes) {
  for (; left_ >= kPageBytes + kSlack; left_ -= kPageBytes, next_ += kPageBytes) spare_[1].push_back(next_);
  // What is never touched costs nothing, and larger chunks leave less over.
  const size_t size =
      (bytes / kHugePageBytes + 1 + std::min(chunks_.size(), kMostHugePages)) * kHugePageBytes;
  // Not from malloc: a checkpoint stores whole pages, which must not hold what the process has freed.
  size_t mapped = size + kHugePageBytes;
  void* chunk = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (chunk == MAP_FAILED) throw std::bad_alloc();
  chunks_.emplace_back(static_cast<char*>(chunk), mapped);
  madvise(std::align(kHugePageBytes, size, chunk, mapped), size, MADV_HUGEPAGE);
  next_ = static_cast<char*>(chunk);
  left_ = size;
}

void PagePool::giveBack(char* memory, size_t pages) {
  const std::lock_guard lock(mutex_);
  spare_[pages].push_back(memory);
}

// A page's slack is only read, so it may be the next page.
void PagePool::giveBackSingly(char* memory, size_t pages) {
  const std::lock_guard lock(mutex_);
  while (pages-- > 0) spare_[1].push_back(memory + pages * kPageBytes);
}

void PageHeap::giveBack() {
  tracker_.forget([pool = pool_, runs = runs_, pages = pages_] {
    for (const Run run : runs) pool->giveBack(pages[run.firstPage], run.pages);
  });
}

Offset PageHeap::allocate(size_t bytes) {
  const SizeClass size = sizeClassOf(bytes);
  if (size.index < freeLists_.size() && freeLists_[size.index] != 0) {
    const Offset reused = freeLists_[size.index];
    std::memcpy(&freeLists_[size.index], read(reused), sizeof(Offset));
    __builtin_prefetch(read(freeLists_[size.index]));
    return reused;
  }
  if (size.units > limit_ - next_) startRun(size.units);
  // The heaps of all key groups grow side by side, which is more than the processor follows by itself.
  const char* ahead = read(next_) + size.units * kUnitBytes;
  __builtin_prefetch(ahead + 64);
  __builtin_prefetch(ahead + 128);
  return std::exchange(next_, next_ + size.units);
}

void PageHeap::release(Offset offset, size_t bytes) {
  const size_t index = sizeClassOf(bytes).index;
  if (index >= freeLists_.size()) freeLists_.resize(index + 1);
  std::memcpy(write(offset, 0, sizeof(Offset)), &freeLists_[index], sizeof(Offset));
  freeLists_[index] = offset;
}

void PageHeap::clear() {
  freeLists_.clear();
  next_ = limit_ = runsInUse_ = 0;
}

void PageHeap::startRun(size_t units) {
  const auto needed = static_cast<uint32_t>(units / kPageUnits + 1);  // with room to skip offset zero
  while (runsInUse_ < runs_.size() && runs_[runsInUse_].pages < needed) ++runsInUse_;
  if (runsInUse_ == runs_.size()) addRun(needed);
  const Run run = runs_[runsInUse_++];
  next_ = std::max<size_t>(size_t{run.firstPage} * kPageUnits, 1);
  limit_ = size_t{run.firstPage + run.pages} * kPageUnits;
}

void PageHeap::addRun(uint32_t pages) {
  if (pages_.size() + pages > std::numeric_limits<Offset>::max() / kPageUnits) throw std::bad_alloc();
  runs_.push_back({static_cast<uint32_t>(pages_.size()), pages});
  char* memory = pool_->take(pages);
  for (size_t page = 0; page < pages; ++page) pages_.push_back(memory + page * kPageBytes);
}

stored::Heap PageHeap::freeze(Freezer& freezer) {
  stored::Heap heap{.region = tracker_.freeze(*pool_, pages_, kPageBytes, freezer),
                    .pages = static_cast<uint32_t>(pages_.size()),
                    .next = next_,
                    .limit = limit_,
                    .largestEntry = largestEntry_,
                    .freeLists = freeLists_};
  for (const Run run : runs_) {
    if (run.pages != 1) heap.longRuns[run.firstPage] = run.pages;
  }
  return heap;
}

void PageHeap::restore(const stored::Heap& heap, Thawer& thawer) {
  while (pages_.size() < heap.pages) {
    const auto run = heap.longRuns.find(pages_.size());
    addRun(run == heap.longRuns.end() ? 1 : run->second);
  }
  runsInUse_ = runs_.size();
  next_ = heap.next;
  limit_ = heap.limit;
  largestEntry_ = heap.largestEntry;
  freeLists_ = heap.freeLists;
  tracker_.restore(heap.region, pages_, kPageBytes, thawer);
}

}  // namespace headrace::rt
