#include "runtime/state/key_group.h"

#include <cstring>

namespace headrace::rt {

Offset allocateEntry(KeyGroup& group, uint32_t bytes) {
  const Offset entry = group.heap.allocate(bytes);
  std::memset(group.heap.write(entry), 0, bytes);
  return entry;
}

Offset insertEntry(KeyGroup& group, HashIndex& table, uint64_t hash, uint32_t bytes) {
  const Offset entry = allocateEntry(group, bytes);
  table.insert(hash, entry);
  return entry;
}

void eraseEntry(KeyGroup& group, HashIndex& table, uint64_t hash, Offset entry, uint32_t bytes) {
  table.erase(hash, entry);
  group.heap.release(entry, bytes);
}

void noteArrival(KeyGroup& group, Offset entry) { group.arrivals.push_back(entry); }

void clear(KeyGroup& group) {
  group.heap.clear();
  for (HashIndex& table : group.tables) table.clear();
  group.arrivals.clear();
}

}  // namespace headrace::rt
