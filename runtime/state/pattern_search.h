#pragma once

#include <cstdint>

#include "runtime/declare.h"
#include "runtime/state/key_group.h"

// The bookkeeping of MATCH_RECOGNIZE for one partition. Generated code tests the rows.
//
// Rows are numbered as they come. A *run* looks for the match that begins at the earliest row still in
// question, by taking all its *paths* through the pattern one row further at a time. Since each variable's
// rows adjoin, a path is just where each variable begins. Paths that no condition can tell apart are merged.
//
// When a run ends the next one starts over, at a later row. So that it need not go the whole way again, the
// run that got furthest leaves a *trail*: the states of its paths after each row. A run that comes to the
// same states has the same future, and jumps to the trail's end.
namespace headrace::rt {

/// Constant data, which a PatternVariable for each variable follows.
struct [[gnu::packed]] Pattern {
  int64_t within;    // milliseconds, or zero for no limit
  int64_t lookBack;  // the most rows that a condition goes back, whatever their variable
  int64_t rowBytes;
  int64_t variables;
};

struct [[gnu::packed]] PatternVariable {
  /// Paths with more rows of the variable than this behave alike.
  int64_t countsUpTo;
  /// Such a path's state is this number plus its count.
  int64_t firstState;
  /// Bit N, or the last for all from there on: a condition still to come depends on where variable N began.
  uint64_t reads;
};

/// A path is its current variable, and the first row of each variable up to that one.
using PathWord = int64_t;

/// Within an entry. All zeros is a partition without rows.
struct [[gnu::packed]] PatternSearch {
  struct [[gnu::packed]] Paths {
    Offset words;
    uint32_t count;
    uint32_t capacity;
  };
  /// A stored row's columns follow this.
  struct Slot {
    int64_t time;
    uint64_t states;  // of the current run, until it leads
    uint64_t trail;
  };

  // The rows from `first` up to `end` are stored, in a ring. The run began at `start` and tries `cursor`
  // next.
  int64_t first;
  int64_t start;
  int64_t cursor;
  int64_t end;
  int64_t trailEnd;
  int64_t capacity;
  Offset ring;
  Paths current;
  Paths next;
  Paths atTrailEnd;
  /// The run is the one that lays the trail.
  bool leads;
};

inline size_t slotBytes(const Pattern& pattern) {
  return (sizeof(PatternSearch::Slot) + pattern.rowBytes + 7) / 8 * 8;
}

inline PatternSearch::Slot& slotOf(KeyGroup& group, const PatternSearch& search, const Pattern& pattern,
                                   int64_t row) {
  const size_t bytes = slotBytes(pattern);
  char* slot = group.heap.write(search.ring, (row & (search.capacity - 1)) * bytes, bytes);
  return *reinterpret_cast<PatternSearch::Slot*>(slot);
}

/// Where a stored row's columns are, until the next row is added.
HEADRACE_INTRINSIC inline char* patternRow(KeyGroup& group, const PatternSearch& search,
                                           const Pattern& pattern, int64_t row) {
  return reinterpret_cast<char*>(&slotOf(group, search, pattern, row) + 1);
}
HEADRACE_INTRINSIC inline int64_t patternTime(KeyGroup& group, const PatternSearch& search,
                                              const Pattern& pattern, int64_t row) {
  return slotOf(group, search, pattern, row).time;
}
/// The new row's columns are zeros.
HEADRACE_INTRINSIC char* addPatternRow(KeyGroup& group, PatternSearch& search, const Pattern& pattern,
                                       int64_t time);

HEADRACE_INTRINSIC inline int64_t patternFirst(const PatternSearch& search) { return search.first; }
HEADRACE_INTRINSIC inline int64_t patternStart(const PatternSearch& search) { return search.start; }
HEADRACE_INTRINSIC inline int64_t patternCursor(const PatternSearch& search) { return search.cursor; }

/// Ends the runs whose time is up at `now`, and says whether there is a row to try. If so, each of the paths
/// is to be extended where the row fits, and then either `stepPattern` or `restartPattern` is due.
HEADRACE_INTRINSIC bool resumePattern(KeyGroup& group, PatternSearch& search, const Pattern& pattern,
                                      int64_t now);

/// In the order of preference.
HEADRACE_INTRINSIC inline int64_t pathCount(const PatternSearch& search) { return search.current.count; }
HEADRACE_INTRINSIC inline const PathWord* pathAt(const KeyGroup& group, const PatternSearch& search,
                                                 const Pattern& pattern, int64_t index) {
  return reinterpret_cast<const PathWord*>(group.heap.read(search.current.words)) +
         index * (pattern.variables + 1);
}
HEADRACE_INTRINSIC inline int64_t pathVariable(const PathWord* path) { return path[0]; }
/// The first row of a variable, or `otherwise` if the path has not come to it.
HEADRACE_INTRINSIC inline int64_t pathBound(const PathWord* path, int64_t variable, int64_t otherwise) {
  return variable <= path[0] ? path[1 + variable] : otherwise;
}

/// Gives the row at the cursor to `variable`. The new path lasts until the next call.
HEADRACE_INTRINSIC const PathWord* extendPath(KeyGroup& group, PatternSearch& search, const Pattern& pattern,
                                              const PathWord* path, int64_t variable);
/// Goes on with the extended paths.
HEADRACE_INTRINSIC void stepPattern(KeyGroup& group, PatternSearch& search, const Pattern& pattern);
/// Ends the run. The next begins at `start`.
HEADRACE_INTRINSIC void restartPattern(PatternSearch& search, int64_t start);

/// Drops the rows before the start, whose strings must have been released. If none is left, it frees all and
/// says so.
HEADRACE_INTRINSIC bool trimPattern(KeyGroup& group, PatternSearch& search, const Pattern& pattern);

}  // namespace headrace::rt
