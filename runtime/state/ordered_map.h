#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "runtime/declare.h"
#include "runtime/state/key_group.h"

// A map within one entry, in the order of its keys' bytes. The entry holds only the root, zero when the
// map is empty. Each key has a payload of a fixed size. Every operation takes logarithmic time.
namespace headrace::rt {

struct [[gnu::packed]] OrderedMap {
  Offset root;
};

/// The key's payload, which is all zeros if the key is new.
HEADRACE_INTRINSIC char* orderedFindOrInsert(KeyGroup& group, OrderedMap& map, const char* key,
                                             size_t keyBytes, uint32_t payloadBytes);
HEADRACE_INTRINSIC void orderedErase(KeyGroup& group, OrderedMap& map, const char* key, size_t keyBytes,
                                     uint32_t payloadBytes);
/// The payload of the first or the last key of a map that is not empty.
HEADRACE_INTRINSIC const char* orderedEnd(const KeyGroup& group, const OrderedMap& map, bool last);

// These append to a key, so that the order of the bytes is the order of the values.

HEADRACE_INTRINSIC inline char* appendUnsignedKey(char* out, uint64_t value) {
  value = __builtin_bswap64(value);
  std::memcpy(out, &value, sizeof value);
  return out + sizeof value;
}

HEADRACE_INTRINSIC inline char* appendSignedKey(char* out, int64_t value) {
  return appendUnsignedKey(out, static_cast<uint64_t>(value) ^ (uint64_t{1} << 63));
}

/// In the order of Java's Double.compare: -0.0 before 0.0, and NaN last.
HEADRACE_INTRINSIC inline char* appendDoubleKey(char* out, int64_t bits) {
  if (__builtin_isnan(std::bit_cast<double>(bits))) bits = INT64_MAX;
  return appendSignedKey(out, bits < 0 ? bits ^ INT64_MAX : bits);
}

/// Writes at most twice the size, and two more bytes.
HEADRACE_INTRINSIC char* appendTextKey(char* out, const char* data, size_t size);

}  // namespace headrace::rt
