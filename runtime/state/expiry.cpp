#include "runtime/state/expiry.h"

#include <utility>

namespace headrace::rt {

void noteWrite(KeyGroup& group, HashIndex& table, uint32_t place, Offset entry, uint64_t hash, int64_t now) {
  Age& age = ageOf(group, entry, place);
  if (age.older != 0 && age.writtenAt == now) return;
  forgetAge(group, table, place, entry);
  age = {now, table.newest, 0, static_cast<uint32_t>(hash)};
  if (table.newest == 0) {
    table.oldest = entry;
  } else {
    ageOf(group, table.newest, place).newer = entry;
  }
  table.newest = entry;
}

void forgetAge(KeyGroup& group, HashIndex& table, uint32_t place, Offset entry) {
  const Age age = std::exchange(ageOf(group, entry, place), {});
  if (age.older == 0 && table.oldest != entry) return;
  if (age.older == 0) {
    table.oldest = age.newer;
  } else {
    ageOf(group, age.older, place).newer = age.newer;
  }
  if (age.newer == 0) {
    table.newest = age.older;
  } else {
    ageOf(group, age.newer, place).older = age.older;
  }
}

}  // namespace headrace::rt
