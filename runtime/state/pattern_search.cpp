#include "runtime/state/pattern_search.h"

#include <absl/hash/hash.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>
#include <vector>

namespace headrace::rt {
namespace {

using Paths = PatternSearch::Paths;

constexpr int64_t kFirstCapacity = 4;
constexpr int kStateBits = 8;

class Search {
 public:
  Search(KeyGroup& group, PatternSearch& search, const Pattern& pattern)
      : group_(group),
        search_(search),
        pattern_(pattern),
        variables_(reinterpret_cast<const PatternVariable*>(&pattern + 1)),
        width_(pattern.variables + 1) {}

  PatternSearch::Slot& slot(int64_t row) const { return slotOf(group_, search_, pattern_, row); }

  void resizeRing(int64_t capacity) {
    const PatternSearch old = search_;
    const size_t bytes = slotBytes(pattern_);
    search_.capacity = capacity;
    search_.ring = capacity == 0 ? 0 : group_.heap.allocate(capacity * bytes);
    for (int64_t row = old.first; row < old.end; ++row)
      std::memcpy(&slot(row), &slotOf(group_, old, pattern_, row), bytes);
    if (old.capacity != 0) group_.heap.release(old.ring, old.capacity * bytes);
  }

  PathWord* append(Paths& paths) {
    if (paths.count == paths.capacity) {
      const Paths old = paths;
      paths.capacity = std::max(2U, 2 * old.capacity);
      paths.words = group_.heap.allocate(bytesOf(paths.capacity));
      for (size_t index = 0; index < old.count; ++index)
        std::memcpy(at(paths, index), at(old, index), bytesOf(1));
      release(old);
    }
    return at(paths, paths.count++);
  }

  void release(const Paths& paths) {
    if (paths.capacity != 0) group_.heap.release(paths.words, bytesOf(paths.capacity));
  }

  void step() {
    std::swap(search_.current, search_.next);
    search_.next.count = 0;
    const int64_t cursor = ++search_.cursor;
    if (search_.current.count > 1) mergeAlike();
    PatternSearch::Slot& last = slot(cursor - 1);
    if (search_.leads) {
      last.trail = states();
      return;
    }
    last.states = states();
    const bool joins = cursor < search_.trailEnd && last.states != 0 && last.states == last.trail;
    if (!joins && cursor < search_.trailEnd) return;
    search_.leads = true;
    for (int64_t row = search_.start; row < cursor; ++row) slot(row).trail = slot(row).states;
    if (joins) jump();
  }

 private:
  size_t bytesOf(size_t paths) const { return paths * width_ * sizeof(PathWord); }
  PathWord* at(const Paths& paths, size_t index) const {
    return reinterpret_cast<PathWord*>(group_.heap.write(paths.words, bytesOf(index), bytesOf(1)));
  }

  /// Of a path that is in `variable` just before the cursor.
  int64_t stateIn(const PathWord* path, int64_t variable) const {
    const PatternVariable rules = variables_[variable];
    return rules.firstState + std::min(search_.cursor - path[1 + variable], int64_t{rules.countsUpTo});
  }
  int64_t stateOf(const PathWord* path) const { return stateIn(path, path[0]); }

  /// The first row of `variable` if the path's future depends on it, or else zero.
  int64_t readBound(const PathWord* path, int64_t variable) const {
    return (variables_[path[0]].reads >> std::min<int64_t>(variable, 63) & 1) != 0 ? path[1 + variable] : 0;
  }

  bool alike(const PathWord* one, const PathWord* other) const {
    if (stateOf(one) != stateOf(other)) return false;
    for (int64_t variable = 0; variable <= one[0]; ++variable) {
      if (readBound(one, variable) != readBound(other, variable)) return false;
    }
    return true;
  }

  /// Keeps the first of each kind.
  void mergeAlike() {
    thread_local std::vector<const PathWord*> table;
    table.assign(std::bit_ceil(size_t{2} * search_.current.count), nullptr);
    uint32_t kept = 0;
    for (uint32_t index = 0; index < search_.current.count; ++index) {
      const PathWord* path = at(search_.current, index);
      size_t hash = absl::HashOf(stateOf(path));
      for (int64_t variable = 0; variable <= path[0]; ++variable)
        hash = absl::HashOf(hash, readBound(path, variable));
      for (hash &= table.size() - 1; table[hash] != nullptr && !alike(table[hash], path);)
        hash = (hash + 1) & (table.size() - 1);
      if (table[hash] != nullptr) continue;
      table[hash] = static_cast<PathWord*>(std::memmove(at(search_.current, kept++), path, bytesOf(1)));
    }
    search_.current.count = kept;
  }

  /// The paths' states in one word. Zero if they do not fit, or if the future depends on more than them.
  uint64_t states() const {
    if (search_.current.count > 64 / kStateBits || search_.cursor - search_.start < pattern_.lookBack)
      return 0;
    uint64_t packed = 0;
    for (uint32_t index = 0; index < search_.current.count; ++index) {
      const PathWord* path = at(search_.current, index);
      if (variables_[path[0]].reads != 0 || stateOf(path) >> kStateBits != 0) return 0;
      packed = packed << kStateBits | stateOf(path);
    }
    return packed;
  }

  /// Each path at the trail's end gets the beginning of the current path that is in the state it was in here.
  void jump() {
    for (uint32_t index = 0; index < search_.atTrailEnd.count; ++index) {
      PathWord* ahead = at(search_.atTrailEnd, index);
      int64_t variable = ahead[0];
      while (ahead[1 + variable] >= search_.cursor) --variable;
      const PathWord* own = at(search_.current, 0);
      while (stateOf(own) != stateIn(ahead, variable)) own += width_;
      std::copy_n(own + 1, variable + 1, ahead + 1);
    }
    std::swap(search_.current, search_.atTrailEnd);
    search_.cursor = search_.trailEnd;
  }

  KeyGroup& group_;
  PatternSearch& search_;
  const Pattern& pattern_;
  const PatternVariable* variables_;
  size_t width_;
};

}  // namespace

char* addPatternRow(KeyGroup& group, PatternSearch& search, const Pattern& pattern, int64_t time) {
  if (search.end - search.first == search.capacity)
    Search(group, search, pattern).resizeRing(std::max(kFirstCapacity, 2 * search.capacity));
  slotOf(group, search, pattern, search.end).time = time;
  return static_cast<char*>(
      std::memset(patternRow(group, search, pattern, search.end++), 0, pattern.rowBytes));
}

bool resumePattern(KeyGroup& group, PatternSearch& search, const Pattern& pattern, int64_t now) {
  Search self(group, search, pattern);
  while (pattern.within != 0 && search.start < search.cursor) {
    const int64_t time = search.cursor < search.end ? self.slot(search.cursor).time : now;
    if (time - pattern.within < self.slot(search.start).time) break;
    restartPattern(search, search.start + 1);
  }
  if (search.cursor == search.end) return false;
  if (search.current.count == 0) {
    PathWord* path = self.append(search.current);
    path[0] = 0;
    path[1] = search.start;
  }
  return true;
}

const PathWord* extendPath(KeyGroup& group, PatternSearch& search, const Pattern& pattern,
                           const PathWord* path, int64_t variable) {
  PathWord* extended = Search(group, search, pattern).append(search.next);
  extended[0] = variable;
  for (int64_t each = 0; each <= variable; ++each) extended[1 + each] = pathBound(path, each, search.cursor);
  return extended;
}

void stepPattern(KeyGroup& group, PatternSearch& search, const Pattern& pattern) {
  search.next.count == 0 ? restartPattern(search, search.start + 1) : Search(group, search, pattern).step();
}

void restartPattern(PatternSearch& search, int64_t start) {
  if (search.leads) {
    std::swap(search.current, search.atTrailEnd);
    search.trailEnd = search.cursor;
  }
  search.leads = false;
  search.current.count = search.next.count = 0;
  search.start = search.cursor = start;
}

bool trimPattern(KeyGroup& group, PatternSearch& search, const Pattern& pattern) {
  search.first = search.start;
  if (search.first < search.end) return false;
  Search self(group, search, pattern);
  self.resizeRing(0);
  for (const Paths& paths : {search.current, search.next, search.atTrailEnd}) self.release(paths);
  search = {};
  return true;
}

}  // namespace headrace::rt
