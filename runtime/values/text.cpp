#include "runtime/values/text.h"

#include <bit>

#include "runtime/values/cpu_levels.h"

namespace headrace::rt {

String firstCharacters(String text, size_t count) {
  if (count >= text.size) return text;
  size_t size = 0;
  for (; count >= 8 && size + 8 <= text.size; size += 8)
    count -= 8 - continuations(loadWord(text.data + size));
  if (count < 8 && (loadWord(text.data + size) & kHighBits & firstBytes(count + 1)) == 0) {
    return {text.data, std::min(size + count, text.size)};
  }
  for (; size < text.size; ++size) {
    if (!continuesCharacter(text.data[size]) && count-- == 0) break;
  }
  return {text.data, size};
}

namespace {

// It is compared only where its first and last bytes are both in place.
[[gnu::always_inline]] inline const char* findShortText(String text, String wanted) {
  const size_t last = wanted.size - 1;
  const char* end = text.end() - last;
  using Vector = ByteVector<64>;
  for (const char* block = text.data; block < end; block += sizeof(Vector)) {
    Vector::Mask places = Vector(block).equals(wanted.data[0]) &
                          Vector(block + last).equals(wanted.data[last]) & Vector::first(end - block);
    for (; places != 0; places &= places - 1) {
      const char* place = block + std::countr_zero(places);
      if (sameBytes(place, wanted.data, wanted.size)) return place;
    }
  }
  return nullptr;
}

}  // namespace

const char* findText(String text, String wanted) {
  if (wanted.size > text.size) return nullptr;
  if (wanted.size == 0 || wanted.size > 32) {
    return static_cast<const char*>(memmem(text.data, text.size, wanted.data, wanted.size));
  }
  return withBestVectors<findShortText>(text, wanted);
}

}  // namespace headrace::rt
