#pragma once

#include <absl/functional/function_ref.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

// A checkpoint freezes pages where they are. The first write to one after that marks it as changed, and sets
// a copy aside if the checkpoint has yet to store it.
namespace headrace::rt {

class PagePool;

constexpr size_t kPageBytes = 16 << 10;

/// What the state log holds of one heap or index. After a restore, only the thread that writes it uses this.
struct LoggedRegion {
  uint32_t number = 0;
  std::vector<uint64_t> lineHashes;  // zero for a line of zeros
  size_t filledLines = 0;
};

/// The pages of one region that had changed when a checkpoint began, as they were then.
class FrozenPages {
 public:
  FrozenPages(PagePool& pool, std::shared_ptr<LoggedRegion> region, size_t pages, size_t pageBytes)
      : region(std::move(region)), pool_(pool), pageBytes_(pageBytes), pending_(pages) {}
  FrozenPages(const FrozenPages&) = delete;
  ~FrozenPages();

  /// Shows the next page, and forgets it. False when there is none.
  bool takeNext(absl::FunctionRef<void(size_t page, std::string_view bytes)> take);

  const std::shared_ptr<LoggedRegion> region;

 private:
  friend class PageTracker;

  struct Pending {
    char* bytes = nullptr;
    bool isCopy = false;
  };

  void setAside(size_t page);

  PagePool& pool_;
  size_t pageBytes_;
  std::mutex mutex_;
  std::vector<Pending> pending_;  // by page
  size_t next_ = 0;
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

/// Knows which pages of a heap or an index have changed since the last checkpoint.
class PageTracker {
 public:
  bool isFrozen(size_t page) const { return page < watched_ && marks_[page] != 0; }
  /// Before these pages are written. If they are `allOfRun`, none of them stays marked.
  [[clang::preserve_most]] void thaw(size_t first, size_t count, bool allOfRun = true);
  /// Before the memory is freed.
  void forget();

  /// Gives the region's number.
  uint32_t freeze(PagePool& pool, std::span<char* const> pages, size_t pageBytes, Freezer& freezer);
  void restore(uint32_t region, std::vector<char*> pages, size_t pageBytes, Thawer& thawer);
  /// After either: a write to this page may reach those after it, so it counts as frozen while any is.
  void markStartOfRun(size_t page) { marks_[page] |= kStartsRun; }

 private:
  static constexpr uint8_t kUnchanged = 1;
  static constexpr uint8_t kStartsRun = 2;

  size_t watched_ = 0;
  std::vector<uint8_t> marks_;
  std::shared_ptr<LoggedRegion> region_;
  std::weak_ptr<FrozenPages> frozen_;
};

}  // namespace headrace::rt
