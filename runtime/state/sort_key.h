#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "runtime/declare.h"

// These append to a key, so that the order of the bytes is the order of the values, and no key is the start
// of another. Each gives the key's new end.
namespace headrace::rt {

/// The low `bytes` of the value. `flip` has the bits to invert, such as the sign.
HEADRACE_INTRINSIC inline char* appendNumberKey(char* out, uint64_t value, uint64_t flip, uint32_t bytes) {
  value = __builtin_bswap64((value ^ flip) << (64 - 8 * bytes));
  std::memcpy(out, &value, sizeof value);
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

/// Negative if the left key comes first.
HEADRACE_INTRINSIC inline int32_t compareKeys(const char* left, size_t leftSize, const char* right,
                                              size_t rightSize) {
  return std::string_view(left, leftSize).compare({right, rightSize});
}

}  // namespace headrace::rt
