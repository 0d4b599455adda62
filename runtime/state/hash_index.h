#pragma once

#include <cstdint>
#include <vector>

#include "runtime/state/page_heap.h"

namespace headrace::rt {

namespace stored {
struct Index;
}

/// Finds entries by hash, with linear probing. It knows nothing of keys: generated code compares them.
class HashIndex {
 public:
  /// At most one slot in `sparseness` is filled. More room means fewer mispredicted probes.
  HashIndex(PagePool& pool, uint32_t sparseness)
      : slots_(kFirstSlots, PoolAllocator<Slot>{&pool}), sparseness_(sparseness) {}

  /// The next entry that has this hash, or zero. `cursor` starts as the hash.
  Offset next(uint32_t hash, uint32_t& cursor) const {
    for (;;) {
      const Slot slot = slots_[cursor++ & mask_];
      if (slot.hash == hash || slot.entry == 0) [[likely]] {
        return slot.entry;
      }
    }
  }
  const void* home(uint32_t hash) const { return &slots_[hash & mask_]; }
  /// A guess without a branch: nearly every entry is at home or next to it.
  Offset entryAtHome(uint32_t hash) const {
    return slots_[(hash + (slots_[hash & mask_].hash != hash)) & mask_].entry;
  }

  void insert(uint32_t hash, Offset entry);
  void erase(uint32_t hash, Offset entry);
  void clear();
  uint32_t size() const { return size_; }
  void forEach(absl::FunctionRef<void(Offset)> visit) const;

  size_t bytes() const { return slots_.size() * sizeof(Slot); }
  stored::Index freeze(Freezer& freezer);
  void restore(const stored::Index& index, Thawer& thawer);
  /// As PageHeap::giveBack.
  void giveBack();

  /// The ends of the list in runtime/state/expiry.h.
  Offset oldest = 0;
  Offset newest = 0;

 private:
  static constexpr uint32_t kFirstSlots = 16;

  struct Slot {
    uint32_t hash;
    Offset entry;
  };

  using Slots = std::vector<Slot, PoolAllocator<Slot>>;

  void place(Slot slot);
  void set(uint32_t at, Slot slot);
  std::vector<char*> pages();

  Slots slots_;
  uint32_t mask_ = kFirstSlots - 1;
  uint32_t size_ = 0;
  uint32_t sparseness_;
  PageTracker tracker_;
};

}  // namespace headrace::rt
