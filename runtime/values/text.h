#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "runtime/values/byte_vector.h"
#include "runtime/values/digits.h"
#include "runtime/values/values.h"

// UTF-8 text. A character is a code point. Everything here reads or writes into kSlack.
namespace headrace::rt {

constexpr bool continuesCharacter(char byte) { return (byte & 0xC0) == 0x80; }

/// How many bytes of a word continue a character.
constexpr size_t continuations(uint64_t word) {
  return ((word & ~(word << 1) & kHighBits) >> 7) * eachByte(1) >> 56;
}

/// The rest of `text` from a place in it, and what comes before that place.
inline String textFrom(const char* place, String text) {
  return {place, static_cast<size_t>(text.end() - place)};
}
inline String textBefore(const char* place, String text) {
  return {text.data, static_cast<size_t>(place - text.data)};
}

inline size_t countCharacters(String text) {
  size_t count = text.size;
  for (; text.size > 8; text = {text.data + 8, text.size - 8}) count -= continuations(loadWord(text.data));
  return count - continuations(loadWord(text.data) & firstBytes(text.size));
}

/// The first `count` characters, or all that there are.
String firstCharacters(String text, size_t count);

/// The last `count` characters, or all that there are.
inline String lastCharacters(String text, size_t count) {
  const char* start = text.end();
  while (count > 0 && start != text.data) count -= !continuesCharacter(*--start);
  return {start, static_cast<size_t>(text.end() - start)};
}

inline String withoutFirstCharacters(String text, size_t count) {
  const size_t skipped = firstCharacters(text, count).size;
  return {text.data + skipped, text.size - skipped};
}

inline char* copyText(char* out, String text) {
  constexpr size_t kShort = 32;
  if (text.size <= kShort) {
    std::memmove(out, text.data, kShort);
  } else {
    std::memcpy(out, text.data, text.size);
  }
  return out + text.size;
}

/// Whether the `size` bytes at two places are the same.
inline bool sameBytes(const char* left, const char* right, size_t size) {
  if (size > 16) return std::memcmp(left, right, size) == 0;
  const size_t first = std::min<size_t>(size, 8);
  return (((loadWord(left) ^ loadWord(right)) & firstBytes(first)) |
          ((loadWord(left + 8) ^ loadWord(right + 8)) & firstBytes(size - first))) == 0;
}

/// Where `wanted` first occurs in `text`, or null. It takes linear time.
const char* findText(String text, String wanted);

/// Calls `use` with each place where `wanted`, which is not empty, occurs after the end of the one before,
/// until it gives false.
template <class Use>
void forEachOccurrence(String text, String wanted, Use use) {
  if (wanted.size > 1) {
    const char* place = findText(text, wanted);
    while (place != nullptr && use(place)) place = findText(textFrom(place + wanted.size, text), wanted);
    return;
  }
  using Vector = ByteVector<64>;
  for (const char* block = text.data; block < text.end(); block += sizeof(Vector)) {
    Vector::Mask places = Vector(block).equals(*wanted.data) & Vector::first(text.end() - block);
    for (; places != 0; places &= places - 1) {
      if (!use(block + std::countr_zero(places))) return;
    }
  }
}

}  // namespace headrace::rt
