#pragma once

#include <absl/functional/function_ref.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

// A checkpoint freezes state where it is. The first write to a line after that marks it as changed, and sets
// a copy aside if the checkpoint has yet to store it. With whole pages for lines, one block of rows with
// scattered keys would copy most of the state.
namespace headrace::rt {

class PagePool;

constexpr size_t kPageBytes = 16 << 10;
constexpr size_t kLineBytes = 512;
constexpr size_t kPageLines = kPageBytes / kLineBytes;
/// A bit for each line of a page.
using LineMask = uint32_t;

/// What the state log holds of one heap or index. After a restore, only the thread that writes it uses this.
struct LoggedRegion {
  uint32_t number = 0;
  std::vector<uint64_t> lineHashes;  // zero for a line of zeros
  size_t filledLines = 0;
};

/// The lines of one region that had changed when a checkpoint began, as they were then.
class FrozenPages {
 public:
  FrozenPages(PagePool& pool, std::shared_ptr<LoggedRegion> region, std::span<char* const> pages,
              size_t pageBytes)
      : region(std::move(region)),
        lineBytes(std::min(pageBytes, kLineBytes)),
        pool_(pool),
        pages_(pages.begin(), pages.end()) {}
  FrozenPages(const FrozenPages&) = delete;
  ~FrozenPages();

  /// Shows some lines of one page, and forgets them. `bytes` is where the first of them is. False when there
  /// are none.
  bool takeNext(absl::FunctionRef<void(size_t page, LineMask lines, const char* bytes)> take);

  const std::shared_ptr<LoggedRegion> region;
  /// Less than kLineBytes for a small index.
  const size_t lineBytes;

 private:
  friend class PageTracker;

  void setAside(size_t page, LineMask lines);

  PagePool& pool_;
  std::vector<const char*> pages_;
  std::function<void()> release_;
  std::mutex mutex_;
  std::vector<LineMask> pending_;  // by page
  size_t next_ = 0;
  std::vector<size_t> copiedLines_;
  std::vector<char*> copies_;  // pages of them
};

/// Gathers the pages of one checkpoint.
struct Freezer {
  /// Unchanged pages too, for a new log.
  bool whole = false;
  uint32_t lastRegion = 0;
  std::vector<std::shared_ptr<FrozenPages>> frozen;
};

/// Gathers the memory that a restore is to fill. It starts as zeros.
struct Thawer {
  struct Target {
    std::vector<char*> pages;
    size_t pageBytes;
    std::shared_ptr<LoggedRegion> region;
  };

  std::multimap<uint32_t, Target> targets;  // by region
};

/// Knows which lines of a heap or an index have changed since the last checkpoint.
class PageTracker {
 public:
  void beforeWrite(size_t begin, size_t bytes) {
    if (begin < watchedBytes_) [[unlikely]] {
      noteWrite(begin, bytes);
    }
  }
  /// Calls `release`, which frees the memory, once no checkpoint needs that. Nothing may write it any more.
  void forget(std::function<void()> release);

  /// Gives the region's number.
  uint32_t freeze(PagePool& pool, std::span<char* const> pages, size_t pageBytes, Freezer& freezer);
  void restore(uint32_t region, std::vector<char*> pages, size_t pageBytes, Thawer& thawer);

 private:
  [[clang::preserve_most]] void noteWrite(size_t begin, size_t bytes);
  [[clang::preserve_most, gnu::noinline]] void thaw(size_t firstLine, size_t lastLine);

  size_t watchedBytes_ = 0;
  std::vector<LineMask> unchanged_;  // by page
  std::shared_ptr<LoggedRegion> region_;
  std::weak_ptr<FrozenPages> frozen_;
};

}  // namespace headrace::rt
