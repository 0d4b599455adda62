#pragma once

#include <cstddef>

#include "runtime/arena.h"
#include "runtime/values/byte_vector.h"
#include "runtime/values/digits.h"
#include "runtime/values/values.h"

// Between UTF-8 and code points. Everything here reads or writes into kSlack.
namespace headrace::rt {

constexpr char32_t kReplacementCharacter = 0xFFFD;
constexpr char32_t kLastCharacter = 0x10FFFF;

constexpr bool isSurrogate(char32_t code) { return code >= 0xD800 && code <= 0xDFFF; }
constexpr bool isHighSurrogate(char32_t code) { return code >= 0xD800 && code < 0xDC00; }
constexpr bool isLowSurrogate(char32_t code) { return code >= 0xDC00 && code <= 0xDFFF; }
constexpr char32_t joinSurrogates(char32_t high, char32_t low) {
  return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
}

/// Calls `use` with the one or two units that a character has in UTF-16.
template <class Use>
void forEachUtf16Unit(char32_t code, Use use) {
  if (code > 0xFFFF) use(static_cast<char16_t>(0xD800 + ((code - 0x10000) >> 10)));
  use(static_cast<char16_t>(code > 0xFFFF ? 0xDC00 + (code & 0x3FF) : code));
}

inline bool isAscii(String text) {
  using Vector = ByteVector<32>;
  for (; text.size > sizeof(Vector); text = {text.data + sizeof(Vector), text.size - sizeof(Vector)}) {
    if (Vector(text.data).nonAscii() != 0) return false;
  }
  return (Vector(text.data).nonAscii() & ((uint64_t{1} << text.size) - 1)) == 0;
}

/// The size of the character that begins with this byte.
constexpr size_t characterSize(char first) {
  return first & 0x80 ? std::countl_one(static_cast<uint8_t>(first)) : 1;
}

/// Reads the character at `at`, and moves past it.
constexpr char32_t takeCharacter(const char*& at) {
  const size_t size = characterSize(*at);
  char32_t code = *at++ & (size == 1 ? 0x7F : 0x7F >> size);
  for (size_t i = 1; i < size; ++i) code = code << 6 | (*at++ & 0x3F);
  return code;
}

/// Writes up to four bytes, and gives their end.
constexpr char* putCharacter(char* out, char32_t code) {
  const int more = (code > 0x7F) + (code > 0x7FF) + (code > 0xFFFF);
  *out++ = static_cast<char>(more == 0 ? code : 0xFF80 >> more | code >> 6 * more);
  for (int i = more; i-- > 0;) *out++ = static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
  return out;
}

bool isUtf8(Bytes bytes);

/// The same bytes if they are UTF-8. Otherwise each faulty stretch becomes kReplacementCharacter, as in Java.
String repairUtf8(Arena& arena, Bytes bytes);

}  // namespace headrace::rt
