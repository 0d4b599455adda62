#pragma once

#include <cstdint>

#include "runtime/declare.h"
#include "runtime/state/key_group.h"

// A hash table that belongs to one entry, with linear probing. Unlike a HashIndex it holds its keys in its
// slots, so a search touches one place in memory, and slots move. `slotBytes` is a multiple of eight.
namespace headrace::rt {

/// All zeros is an empty one.
struct [[gnu::packed]] SlotTable {
  Offset slots;
  uint32_t size;
  uint32_t capacity;
};

/// A slot begins with its key's tag. An empty slot is all zeros.
using SlotTag = uint32_t;
HEADRACE_INTRINSIC inline SlotTag slotTag(uint64_t hash) { return static_cast<SlotTag>(hash) | 1U << 31; }

HEADRACE_INTRINSIC inline size_t filledSlots(const SlotTable& table) { return table.size; }
HEADRACE_INTRINSIC inline size_t slotCapacity(const SlotTable& table) { return table.capacity; }

/// The index wraps around. A search starts at the tag.
HEADRACE_INTRINSIC inline char* slotAt(KeyGroup& group, const SlotTable& table, size_t index,
                                       size_t slotBytes) {
  return group.heap.write(table.slots, (index & (table.capacity - 1)) * slotBytes, slotBytes);
}

HEADRACE_INTRINSIC inline void prefetchSlot(const KeyGroup& group, const SlotTable& table, SlotTag tag,
                                            size_t slotBytes) {
  if (table.capacity != 0)
    prefetchBytes(group.heap.read(table.slots + (tag & (table.capacity - 1)) * (slotBytes / 8)),
                  3 * slotBytes);
}

[[clang::preserve_most]] void growSlots(KeyGroup& group, SlotTable& table, size_t keys, size_t slotBytes);

/// Makes room for this many keys in all.
HEADRACE_INTRINSIC inline void reserveSlots(KeyGroup& group, SlotTable& table, size_t keys,
                                            size_t slotBytes) {
  if (keys * 4 > size_t{table.capacity} * 3) [[unlikely]] {
    growSlots(group, table, keys, slotBytes);
  }
}

HEADRACE_INTRINSIC inline void fillSlot(SlotTable& table, char* slot, SlotTag tag) {
  __builtin_memcpy(slot, &tag, sizeof tag);
  ++table.size;
}

HEADRACE_INTRINSIC void eraseSlot(KeyGroup& group, SlotTable& table, size_t index, size_t slotBytes);
HEADRACE_INTRINSIC void releaseSlots(KeyGroup& group, SlotTable& table, size_t slotBytes);

}  // namespace headrace::rt
