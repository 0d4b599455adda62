#include "runtime/values/unicode.h"

#include <algorithm>

#include "runtime/values/cpu_levels.h"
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

[[gnu::always_inline]] inline bool checkUtf8(Bytes text) {
  using Vector = ByteVector<64>;
  uint64_t faults = 0;
  uint64_t owed = 0;  // continuation bytes, to the characters that began in the vector before
  for (size_t at = 0; at < text.size; at += sizeof(Vector)) {
    const Vector bytes(text.data + at);
    const uint64_t counted = Vector::first(text.size - at), high = bytes.nonAscii() & counted;
    if ((high | owed) == 0) continue;
    const uint64_t two = high & ~bytes.below(0xC0), three = high & ~bytes.below(0xE0),
                   four = high & ~bytes.below(0xF0);
    faults |= (owed | two << 1 | three << 2 | four << 3) ^ (high & ~two);
    owed = two >> 63 | three >> 62 | four >> 61;
    // Too long a spelling, a surrogate, or past the last character.
    const Vector second(text.data + at + 1);
    const uint64_t belowA0 = second.below(0xA0), below90 = second.below(0x90);
    faults |= two & (bytes.below(0xC2) | ~bytes.below(0xF5) | (bytes.equals('\xE0') & belowA0) |
                     (bytes.equals('\xED') & ~belowA0) | (bytes.equals('\xF0') & below90) |
                     (bytes.equals('\xF4') & ~below90));
  }
  return (faults | owed) == 0;
}

}  // namespace

bool isUtf8(Bytes bytes) { return withBestVectors<checkUtf8>(bytes); }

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
