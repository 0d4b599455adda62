#include "runtime/state/hash_index.h"

#include <algorithm>
#include <utility>

namespace headrace::rt {

void HashIndex::place(Slot slot) {
  uint32_t at = slot.hash;
  while (slots_[at & mask_].entry != 0) ++at;
  slots_[at & mask_] = slot;
}

void HashIndex::insert(uint32_t hash, Offset entry) {
  if (size_t{++size_} * sparseness_ > slots_.size()) {
    const Slots old = std::exchange(slots_, Slots(slots_.size() * 2, slots_.get_allocator()));
    mask_ = slots_.size() - 1;
    for (const Slot slot : old) {
      if (slot.entry != 0) place(slot);
    }
  }
  place({hash, entry});
}

void HashIndex::erase(uint32_t hash, Offset entry) {
  uint32_t hole = hash & mask_;
  while (slots_[hole].entry != entry) hole = (hole + 1) & mask_;
  // Later slots move back into the hole unless that would put them before their home.
  for (uint32_t at = (hole + 1) & mask_; slots_[at].entry != 0; at = (at + 1) & mask_) {
    if (((at - slots_[at].hash) & mask_) >= ((at - hole) & mask_))
      slots_[std::exchange(hole, at)] = slots_[at];
  }
  slots_[hole] = {};
  --size_;
}

void HashIndex::clear() {
  if (std::exchange(size_, 0) != 0) std::ranges::fill(slots_, Slot{});
}

}  // namespace headrace::rt
