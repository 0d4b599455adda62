// Family: Casts
#pragma once

#include <algorithm>
#include <cstring>

#include "runtime/declare.h"
#include "runtime/values/text.h"
#include "runtime/values/unicode.h"

namespace headrace::rt {

/// The bytes, or a text's UTF-8, cut to the length of the VARBINARY.
template <OneOf<String, Bytes> From>
HEADRACE_SCALAR(Names("CAST"), Returns::Given)
Bytes castToBytes(From value, ResultType type) {
  return {value.data, std::min<size_t>(value.size, type.precision)};
}

/// The second half of a cast to BINARY: adds zeros up to its length.
HEADRACE_SCALAR(Names("$PAD"), Returns::Given)
inline Bytes padBytes(Context& context, Bytes bytes, ResultType type) {
  const auto size = static_cast<size_t>(type.precision);
  if (bytes.size >= size) return bytes;
  char* out = context.arena.reserve(size);
  std::memset(copyText(out, {bytes.data, bytes.size}), 0, size - bytes.size);
  return {context.arena.keep(out + size).data, size};
}

/// Reads bytes as UTF-8. Those that are none become U+FFFD.
HEADRACE_SCALAR(Names("CAST"), Returns::Given)
inline String castBytesToText(Context& context, Bytes bytes, ResultType type) {
  return firstCharacters(repairUtf8(context.arena, bytes), type.precision);
}

}  // namespace headrace::rt
