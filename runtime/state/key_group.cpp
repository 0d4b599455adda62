#include "runtime/state/key_group.h"

#include <cstring>

#include "runtime/checkpoint/format.h"

namespace headrace::rt {

Offset allocateEntry(KeyGroup& group, uint32_t bytes) {
  const Offset entry = group.heap.allocate(bytes, bytes);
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

size_t bytesOf(const KeyGroup& group) {
  size_t bytes = group.heap.bytes() + group.arrivals.size() * sizeof(Offset);
  for (const HashIndex& table : group.tables) bytes += table.bytes();
  return bytes;
}

stored::Group freeze(KeyGroup& group, Freezer& freezer) {
  stored::Group frozen{.heap = group.heap.freeze(freezer), .arrivals = group.arrivals};
  for (HashIndex& table : group.tables) frozen.tables.push_back(table.freeze(freezer));
  return frozen;
}

void restore(KeyGroup& group, const stored::Group& from, Thawer& thawer) {
  group.heap.restore(from.heap, thawer);
  for (size_t table = 0; table < group.tables.size(); ++table)
    group.tables[table].restore(from.tables[table], thawer);
  group.arrivals = from.arrivals;
}

}  // namespace headrace::rt
