#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "runtime/declare.h"
#include "runtime/values/digits.h"

// These append to a key, so that the order of the bytes is the order of the values, and no key is the start
// of another. Each gives the key's new end.
namespace headrace::rt {

/// The low `bytes` of the value. `flip` has the bits to invert, such as the sign.
inline char* appendNumberKey(char* out, uint64_t value, uint64_t flip, uint32_t bytes) {
  value = __builtin_bswap64((value ^ flip) << (64 - 8 * bytes));
  std::memcpy(out, &value, sizeof value);
  return out + bytes;
}

/// The same, where the key's last `used` bytes, up to seven, begin a word. It writes that word anew, since a
/// load that spans two stores has to wait until all stores before them have reached the cache.
HEADRACE_INTRINSIC inline char* mergeNumberKey(char* out, uint32_t used, uint64_t value, uint64_t flip,
                                               uint32_t bytes) {
  value = __builtin_bswap64((value ^ flip) << (64 - 8 * bytes));
  storeWord(out - used, (loadWord(out - used) & firstBytes(used)) | value << 8 * used);
  if (used + bytes > 8) storeWord(out - used + 8, value >> (64 - 8 * used));
  return out + bytes;
}

/// A signed number in the order of Java's Double.compare: -0.0 before 0.0, and NaN last.
HEADRACE_INTRINSIC inline int64_t orderOfDouble(int64_t bits) {
  if (__builtin_isnan(std::bit_cast<double>(bits))) return INT64_MAX;
  return bits < 0 ? bits ^ INT64_MAX : bits;
}

/// Writes at most twice the size, and two more bytes.
HEADRACE_INTRINSIC char* appendTextKey(char* out, const char* data, size_t size, bool descending);

HEADRACE_INTRINSIC inline bool keyPrecedes(const char* key, size_t size, const char* other,
                                           size_t otherSize) {
  return String{key, size}.view() < String{other, otherSize}.view();
}

/// Of an encoded ARRAY whose TypeInfo is at `type`: by its first difference, in which NULL is least. Within
/// the same room as a text of that size.
HEADRACE_INTRINSIC char* appendListKey(char* out, const char* data, size_t size, const char* type,
                                       bool descending);

/// Eight bytes of a key, as a number of the same order. Zeros follow its end.
inline uint64_t wordOfKey(std::string_view key, size_t at) {
  return __builtin_bswap64(loadWord(key.data() + at) & firstBytes(std::clamp(key.size(), at, at + 8) - at));
}

/// Negative if the left key comes first.
HEADRACE_INTRINSIC inline int32_t compareKeys(const char* left, size_t leftSize, const char* right,
                                              size_t rightSize) {
  const size_t shared = std::min(leftSize, rightSize);
  for (size_t at = 0; at < shared; at += 8) {
    const uint64_t mask = firstBytes(std::min<size_t>(shared - at, 8));
    const uint64_t one = loadWord(left + at) & mask, other = loadWord(right + at) & mask;
    if (one != other) return __builtin_bswap64(one) < __builtin_bswap64(other) ? -1 : 1;
  }
  return (leftSize > rightSize) - (leftSize < rightSize);
}

}  // namespace headrace::rt
