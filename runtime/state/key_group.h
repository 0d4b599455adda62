#pragma once

#include <cstdint>
#include <vector>

#include "runtime/declare.h"
#include "runtime/state/hash_index.h"
#include "runtime/state/page_heap.h"

namespace headrace::rt {

namespace stored {
struct Group;
}

/// The state of the keys that hash to one group: the unit that is owned, drained and rescaled.
struct KeyGroup {
  KeyGroup(PagePool& pool, uint32_t tableCount, uint32_t sparseness)
      : heap(pool), tables(tableCount, HashIndex(pool, sparseness)) {}

  PageHeap heap;
  std::vector<HashIndex> tables;
  /// Entries that are to be emitted together, in the order in which their keys were first seen.
  std::vector<Offset> arrivals;
};

/// The high half of a hash picks the group, and the low half the slot within it.
inline uint32_t keyGroupOf(uint32_t highHash, uint32_t groups) { return (uint64_t{highHash} * groups) >> 32; }

/// Flink's formula, group * owners / groups, so that each owner holds one range of groups. The reciprocal is
/// exact for the 32,768 groups that there can be.
class Owners {
 public:
  Owners(uint32_t groups, uint32_t owners) : share_(((uint64_t{owners} << 40) + groups - 1) / groups) {}
  uint32_t of(uint32_t group) const { return group * share_ >> 40; }

 private:
  uint64_t share_;
};

HEADRACE_INTRINSIC inline HashIndex& stateTable(KeyGroup& group, uint32_t table) {
  return group.tables[table];
}

HEADRACE_INTRINSIC inline Offset nextCandidate(const HashIndex& table, uint64_t hash, uint32_t& cursor) {
  return table.next(hash, cursor);
}

HEADRACE_INTRINSIC inline Offset likelyEntry(const HashIndex& table, uint64_t hash) {
  return table.entryAtHome(hash);
}

HEADRACE_INTRINSIC inline const char* readEntry(const KeyGroup& group, Offset entry) {
  return group.heap.read(entry);
}
HEADRACE_INTRINSIC inline char* writeEntry(KeyGroup& group, Offset entry) { return group.heap.write(entry); }

/// A new entry is all zeros.
HEADRACE_INTRINSIC Offset allocateEntry(KeyGroup& group, uint32_t bytes);
HEADRACE_INTRINSIC Offset insertEntry(KeyGroup& group, HashIndex& table, uint64_t hash, uint32_t bytes);
HEADRACE_INTRINSIC void eraseEntry(KeyGroup& group, HashIndex& table, uint64_t hash, Offset entry,
                                   uint32_t bytes);

/// For an entry that is in no table.
HEADRACE_INTRINSIC inline void releaseEntry(KeyGroup& group, Offset entry, uint32_t bytes) {
  group.heap.release(entry, bytes);
}

HEADRACE_INTRINSIC void noteArrival(KeyGroup& group, Offset entry);
HEADRACE_INTRINSIC inline size_t arrivalCount(const KeyGroup& group) { return group.arrivals.size(); }
HEADRACE_INTRINSIC inline Offset arrivalAt(const KeyGroup& group, size_t index) {
  // They are taken in order, and once sorted they lie anywhere.
  constexpr size_t kAhead = 12;
  if (index + kAhead < group.arrivals.size())
    prefetchBytes(group.heap.read(group.arrivals[index + kAhead]), 128);
  return group.arrivals[index];
}

void clear(KeyGroup& group);
size_t bytesOf(const KeyGroup& group);
stored::Group freeze(KeyGroup& group, Freezer& freezer);
void restore(KeyGroup& group, const stored::Group& from, Thawer& thawer);

}  // namespace headrace::rt
