#include "runtime/values/unicode.h"

#include <algorithm>

#include "runtime/values/text.h"

namespace headrace::rt {
namespace {

struct Stretch {
  size_t size;
  bool valid;
};

/// The character that `bytes` begin with, or as much as could have been the start of one.
Stretch firstStretch(std::string_view bytes) {
  const uint8_t first = bytes[0];
  if (first < 0xC2 || first > 0xF4) return {1, first < 0x80};
  const uint8_t second = bytes.size() > 1 ? bytes[1] : 0;
  if ((first == 0xE0 && second < 0xA0) || (first == 0xF0 && second < 0x90) ||
      (first == 0xF4 && second > 0x8F))
    return {1, false};
  const size_t wanted = characterSize(bytes[0]);
  size_t size = 1;
  while (size < std::min(wanted, bytes.size()) && continuesCharacter(bytes[size])) ++size;
  const bool surrogate = first == 0xED && second >= 0xA0;
  return {size, size == wanted && !surrogate};
}

}  // namespace

bool isUtf8(Bytes bytes) {
  if (isAscii({bytes.data, bytes.size})) return true;
  for (std::string_view rest = bytes.view(); !rest.empty();) {
    const Stretch stretch = firstStretch(rest);
    if (!stretch.valid) return false;
    rest.remove_prefix(stretch.size);
  }
  return true;
}

String repairUtf8(Arena& arena, Bytes bytes) {
  if (isUtf8(bytes)) return {bytes.data, bytes.size};
  char* out = arena.reserve(3 * bytes.size);
  for (std::string_view rest = bytes.view(); !rest.empty();) {
    const Stretch stretch = firstStretch(rest);
    out = stretch.valid ? out + rest.copy(out, stretch.size) : putCharacter(out, kReplacementCharacter);
    rest.remove_prefix(stretch.size);
  }
  return arena.keep(out);
}

}  // namespace headrace::rt
