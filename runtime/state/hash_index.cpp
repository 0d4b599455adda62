#include "runtime/state/hash_index.h"

#include <algorithm>
#include <utility>

#include "runtime/checkpoint/format.h"

namespace headrace::rt {

void HashIndex::set(uint32_t at, Slot slot) {
  tracker_.beforeWrite(at * sizeof(Slot), sizeof(Slot));
  slots_[at] = slot;
}

void HashIndex::place(Slot slot) {
  uint32_t at = slot.hash;
  while (slots_[at & mask_].entry != 0) ++at;
  set(at & mask_, slot);
}

void HashIndex::insert(uint32_t hash, Offset entry) {
  if (size_t{++size_} * sparseness_ > slots_.size()) {
    const auto old =
        std::make_shared<Slots>(std::exchange(slots_, Slots(slots_.size() * 2, slots_.get_allocator())));
    tracker_.forget([old] {});
    mask_ = slots_.size() - 1;
    for (const Slot slot : *old) {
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
    if (((at - slots_[at].hash) & mask_) >= ((at - hole) & mask_)) set(std::exchange(hole, at), slots_[at]);
  }
  set(hole, {});
  --size_;
}

void HashIndex::clear() {
  if (std::exchange(size_, 0) != 0) std::ranges::fill(slots_, Slot{});
}

void HashIndex::giveBack() {
  tracker_.forget([old = std::make_shared<Slots>(std::move(slots_))] {});
}

void HashIndex::forEach(absl::FunctionRef<void(Offset)> visit) const {
  for (const Slot slot : slots_) {
    if (slot.entry != 0) visit(slot.entry);
  }
}

std::vector<char*> HashIndex::pages() {
  std::vector<char*> all;
  for (size_t at = 0; at < bytes(); at += kPageBytes)
    all.push_back(reinterpret_cast<char*>(slots_.data()) + at);
  return all;
}

stored::Index HashIndex::freeze(Freezer& freezer) {
  return {tracker_.freeze(*slots_.get_allocator().pool, pages(), std::min(bytes(), kPageBytes), freezer),
          mask_ + 1, size_, oldest, newest};
}

void HashIndex::restore(const stored::Index& index, Thawer& thawer) {
  slots_.resize(index.slots);
  mask_ = index.slots - 1;
  size_ = index.size;
  oldest = index.oldest;
  newest = index.newest;
  tracker_.restore(index.region, pages(), std::min(bytes(), kPageBytes), thawer);
}

}  // namespace headrace::rt
