#include "runtime/state/slot_table.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>
#include <utility>

namespace headrace::rt {
namespace {

SlotTag tagOf(const char* slot) {
  SlotTag tag = 0;
  std::memcpy(&tag, slot, sizeof tag);
  return tag;
}

}  // namespace

[[clang::preserve_most]] void growSlots(KeyGroup& group, SlotTable& table, size_t keys, size_t slotBytes) {
  constexpr size_t kLeastSlots = 4;
  const size_t capacity = std::bit_ceil(std::max((keys * 4 + 2) / 3, kLeastSlots));
  if (capacity > UINT32_MAX) throw std::bad_alloc();
  SlotTable old = std::exchange(
      table, {group.heap.allocate(capacity * slotBytes), table.size, static_cast<uint32_t>(capacity)});
  std::memset(group.heap.write(table.slots, 0, capacity * slotBytes), 0, capacity * slotBytes);
  for (size_t from = 0; from < old.capacity; ++from) {
    const char* slot = slotAt(group, old, from, slotBytes);
    size_t to = tagOf(slot);
    if (to == 0) continue;
    while (tagOf(slotAt(group, table, to, slotBytes)) != 0) ++to;
    std::memcpy(slotAt(group, table, to, slotBytes), slot, slotBytes);
  }
  releaseSlots(group, old, slotBytes);
}

void eraseSlot(KeyGroup& group, SlotTable& table, size_t index, size_t slotBytes) {
  if (--table.size == 0) return releaseSlots(group, table, slotBytes);
  const auto slot = [&](size_t at) { return slotAt(group, table, at, slotBytes); };
  size_t hole = index;
  // Later slots move back into the hole unless that would put them before their home.
  for (size_t at = hole + 1; tagOf(slot(at)) != 0; ++at) {
    if (((at - tagOf(slot(at))) & (table.capacity - 1)) >= at - hole)
      std::memcpy(slot(std::exchange(hole, at)), slot(at), slotBytes);
  }
  std::memset(slot(hole), 0, slotBytes);
}

void releaseSlots(KeyGroup& group, SlotTable& table, size_t slotBytes) {
  if (table.capacity != 0) group.heap.release(table.slots, table.capacity * slotBytes);
  table = {};
}

}  // namespace headrace::rt
