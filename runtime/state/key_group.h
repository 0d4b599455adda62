#pragma once

#include <cstdint>
#include <vector>

#include "runtime/declare.h"
#include "runtime/state/hash_index.h"
#include "runtime/state/page_heap.h"

namespace headrace::rt {

/// The state of the keys that hash to one group: the unit that is owned, drained and rescaled.
struct KeyGroup {
  KeyGroup(PagePool& pool, uint32_t tableCount, uint32_t sparseness)
      : heap(pool), tables(tableCount, HashIndex(sparseness)) {}

  PageHeap heap;
  std::vector<HashIndex> tables;
  /// Entries that are to be emitted together, in the order in which their keys were first seen.
  std::vector<Offset> arrivals;
};

/// The high half of a hash picks the group, and the low half the slot within it.
inline uint32_t keyGroupOf(uint32_t highHash, uint32_t groups) { return (uint64_t{highHash} * groups) >> 32; }

/// Flink's formula, so that each owner holds one range of groups.
inline uint32_t ownerOf(uint32_t group, uint32_t groups, uint32_t owners) { return group * owners / groups; }

HEADRACE_INTRINSIC inline HashIndex& stateTable(KeyGroup& group, uint32_t table) {
  return group.tables[table];
}

HEADRACE_INTRINSIC inline Offset nextCandidate(const HashIndex& table, uint64_t hash, uint32_t& cursor) {
  return table.next(hash, cursor);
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
  return group.arrivals[index];
}

void clear(KeyGroup& group);

}  // namespace headrace::rt
