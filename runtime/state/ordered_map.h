#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/declare.h"
#include "runtime/state/key_group.h"

// Items in the order of their keys' bytes (runtime/state/sort_key.h). Each has a payload, which starts as
// zeros and never moves.
namespace headrace::rt {

/// A map within one entry, which holds only this. All zeros is an empty one. An item's rank is the number of
/// items before it. Every operation takes logarithmic time.
struct [[gnu::packed]] OrderedMap {
  Offset root;
  uint32_t size;
};

HEADRACE_INTRINSIC inline size_t orderedSize(const OrderedMap& map) { return map.size; }
HEADRACE_INTRINSIC inline void prefetchOrdered(const KeyGroup& group, const OrderedMap& map) {
  if (map.root != 0) prefetchBytes(group.heap.read(map.root), 192);
}
/// How many keys are less than this one.
HEADRACE_INTRINSIC size_t orderedRank(const KeyGroup& group, const OrderedMap& map, const char* key,
                                      size_t keyBytes);
HEADRACE_INTRINSIC char* orderedAt(KeyGroup& group, const OrderedMap& map, size_t rank);
/// For itemPayload.
HEADRACE_INTRINSIC Offset orderedItem(const KeyGroup& group, const OrderedMap& map, size_t rank);
/// See wordOfKey.
HEADRACE_INTRINSIC uint64_t orderedKeyBeginning(const KeyGroup& group, const OrderedMap& map, size_t rank);
/// Whether there is an item at `rank`, and its key begins with these bytes.
HEADRACE_INTRINSIC bool orderedStartsWith(const KeyGroup& group, const OrderedMap& map, size_t rank,
                                          const char* key, size_t keyBytes);
/// `rank` must be the key's own.
HEADRACE_INTRINSIC char* orderedInsert(KeyGroup& group, OrderedMap& map, size_t rank, const char* key,
                                       size_t keyBytes, uint32_t payloadBytes);
HEADRACE_INTRINSIC void orderedErase(KeyGroup& group, OrderedMap& map, size_t rank);

/// An item that is one of the group's arrivals, to be sorted all at once by sortItems. That is several times
/// quicker.
HEADRACE_INTRINSIC char* appendItem(KeyGroup& group, const char* key, size_t keyBytes, uint32_t payloadBytes);
HEADRACE_INTRINSIC char* itemPayload(KeyGroup& group, Offset item);
std::string_view itemKey(const KeyGroup& group, Offset item);

}  // namespace headrace::rt
