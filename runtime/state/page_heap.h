#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "runtime/state/page_tracker.h"
#include "runtime/values/values.h"

namespace headrace::rt {

namespace stored {
struct Heap;
}

/// Names a place in a PageHeap, in units of eight bytes. Zero is no place.
using Offset = uint32_t;

/// At most the first four lines' worth.
inline void prefetchBytes(const char* bytes, size_t size) {
  constexpr size_t kCacheLine = 64, kMostBytes = 4 * kCacheLine;
#pragma unroll
  for (size_t at = 0; at < kMostBytes; at += kCacheLine) {
    if (at < size) __builtin_prefetch(bytes + at);
  }
  __builtin_prefetch(bytes + (size < kMostBytes ? size : kMostBytes) - 1);
}

/// Cuts the pages of a job's state from large chunks, which the kernel can back with huge pages.
class PagePool {
 public:
  PagePool() = default;
  PagePool(const PagePool&) = delete;
  PagePool& operator=(const PagePool&) = delete;
  ~PagePool();

  /// `pages` adjoining pages, and kSlack after them. They are zeros until some have been given back.
  char* take(size_t pages);
  void giveBack(char* memory, size_t pages);
  /// For a size that is unlikely to be wanted again.
  void giveBackSingly(char* memory, size_t pages);

 private:
  void addChunk(size_t bytes);

  std::mutex mutex_;
  std::vector<std::span<char>> chunks_;
  std::map<size_t, std::vector<char*>> spare_;  // by count of pages
  char* next_ = nullptr;
  size_t left_ = 0;
};

/// For the large arrays that are read at random, which would otherwise miss the TLB each time.
template <class T>
struct PoolAllocator {
  using value_type = T;

  /// Their sizes must be powers of two.
  T* allocate(size_t count) const {
    const size_t pages = count * sizeof(T) / kPageBytes;
    return pages == 0 ? std::allocator<T>().allocate(count) : reinterpret_cast<T*>(pool->take(pages));
  }
  void deallocate(T* array, size_t count) const {
    const size_t pages = count * sizeof(T) / kPageBytes;
    pages == 0 ? std::allocator<T>().deallocate(array, count)
               : pool->giveBackSingly(reinterpret_cast<char*>(array), pages);
  }
  bool operator==(const PoolAllocator&) const = default;

  PagePool* pool;
};

/// The memory of one key group. What is stored in it refers to the rest by offset, never by address.
class PageHeap {
 public:
  explicit PageHeap(PagePool& pool) : pool_(&pool) {}

  const char* read(Offset offset) const { return locate(offset); }
  /// Every change to state goes through these two, so that a checkpoint learns what has changed. The first is
  /// for an entry.
  char* write(Offset entry) { return write(entry, 0, largestEntry_); }
  /// For some of any allocation, from `at` bytes into it.
  char* write(Offset offset, size_t at, size_t bytes) {
    tracker_.beforeWrite(offset * kUnitBytes + at, bytes);
    return locate(offset) + at;
  }

  /// The bytes are not zeroed, and never move.
  Offset allocate(size_t bytes);
  /// The same for an entry, or for something that begins with `entryBytes` that are written like one.
  Offset allocate(size_t bytes, uint32_t entryBytes) {
    largestEntry_ = std::max(largestEntry_, entryBytes);
    return allocate(bytes);
  }
  void release(Offset offset, size_t bytes);
  /// Whether what was allocated with the one size can be used, and released, with the other.
  static bool fitsAlike(size_t bytes, size_t other) {
    return (bytes - 1) / kUnitBytes == (other - 1) / kUnitBytes;
  }
  /// Releases everything, and keeps the pages for what comes next.
  void clear();
  /// Returns the pages to the pool. Nothing may use the heap after this.
  void giveBack();

  size_t bytes() const { return pages_.size() * kPageBytes; }
  stored::Heap freeze(Freezer& freezer);
  /// For an empty heap.
  void restore(const stored::Heap& heap, Thawer& thawer);

 private:
  static constexpr size_t kUnitBytes = 8;
  static constexpr uint32_t kPageUnits = kPageBytes / kUnitBytes;

  char* locate(Offset offset) const {
    return pages_[offset / kPageUnits] + (offset % kPageUnits) * kUnitBytes;
  }
  void startRun(size_t units);
  void addRun(uint32_t pages);

  /// Adjoining pages, as one call to the pool gave them.
  struct Run {
    uint32_t firstPage;
    uint32_t pages;
  };

  std::vector<char*> pages_;
  uint32_t largestEntry_ = 1;
  PageTracker tracker_;
  size_t next_ = 0;
  size_t limit_ = 0;
  std::vector<Offset> freeLists_;  // by size class
  std::vector<Run> runs_;
  size_t runsInUse_ = 0;
  PagePool* pool_;
};

}  // namespace headrace::rt
