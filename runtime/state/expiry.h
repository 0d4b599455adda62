#pragma once

#include <cstdint>

#include "runtime/declare.h"
#include "runtime/state/key_group.h"

// The entries of a table whose state expires are in a list, from the one that was written longest ago.
namespace headrace::rt {

/// An entry's place in that list. It lies `place` bytes into the entry, and is zeros while it is in none.
struct [[gnu::packed]] Age {
  int64_t writtenAt;
  Offset older;
  Offset newer;
  uint32_t hash;
};

inline Age& ageOf(KeyGroup& group, Offset entry, uint32_t place) {
  return *reinterpret_cast<Age*>(group.heap.write(entry) + place);
}

/// The oldest entry if it was last written `ttl` or more ago, or zero.
HEADRACE_INTRINSIC inline Offset expiredEntry(KeyGroup& group, const HashIndex& table, uint32_t place,
                                              int64_t now, int64_t ttl) {
  return table.oldest != 0 && now - ageOf(group, table.oldest, place).writtenAt >= ttl ? table.oldest : 0;
}
HEADRACE_INTRINSIC inline uint64_t hashOfAged(const Age& age) { return age.hash; }

/// Makes an entry the newest.
HEADRACE_INTRINSIC void noteWrite(KeyGroup& group, HashIndex& table, uint32_t place, Offset entry,
                                  uint64_t hash, int64_t now);
HEADRACE_INTRINSIC void forgetAge(KeyGroup& group, HashIndex& table, uint32_t place, Offset entry);

}  // namespace headrace::rt
