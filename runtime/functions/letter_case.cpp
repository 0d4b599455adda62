#include "runtime/functions/letter_case.h"

#include <utf8proc.h>

#include <string_view>

#include "runtime/values/text.h"
#include "runtime/values/unicode.h"

namespace headrace::rt {
namespace {

/// In bytes, when the case changes: 'ΐ' has two and becomes three characters of two each.
constexpr size_t kMostGrowth = 3;

using Lanes = uint8_t __attribute__((ext_vector_type(16)));

Lanes loadLanes(const char* bytes) {
  Lanes lanes;
  std::memcpy(&lanes, bytes, sizeof(lanes));
  return lanes;
}

/// All ones where a byte is one of the `count` from `first` on.
Lanes within(Lanes bytes, uint8_t first, uint8_t count) {
  return __builtin_convertvector(bytes - first < count, Lanes);
}

/// Switches the case of the 26 letters from `first` on. Gives nothing unless all of `text` is ASCII.
std::optional<String> switchAscii(Arena& arena, String text, char first) {
  if (!isAscii(text)) return std::nullopt;
  char* out = arena.reserve(text.size);
  for (size_t at = 0; at < text.size; at += sizeof(Lanes)) {
    Lanes bytes = loadLanes(text.data + at);
    bytes ^= within(bytes, first, 26) & 0x20;
    std::memcpy(out + at, &bytes, sizeof(bytes));
  }
  return arena.keep(out + text.size);
}

int32_t decode(String character) { return static_cast<int32_t>(takeCharacter(character.data)); }

/// Calls `map(out, code, character)` for each character.
template <class Map>
String mapCharacters(Arena& arena, String text, Map map) {
  char* out = arena.reserve(kMostGrowth * text.size);
  for (const char* at = text.data; at < text.end();) {
    const String character{at, characterSize(*at)};
    out = map(out, static_cast<int32_t>(takeCharacter(at)), character);
  }
  return arena.keep(out);
}

/// Whether a letter with case comes next, in the direction that `take` goes. Marks and the punctuation that
/// may stand inside a word are passed over.
bool reachesCasedLetter(String text, String (*take)(String, size_t)) {
  while (text.size > 0) {
    const String character = take(text, 1);
    const int32_t code = decode(character);
    const utf8proc_category_t category = utf8proc_category(code);
    if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LT) return true;
    const bool passed = category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_ME ||
                        category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_LM ||
                        std::u32string_view(U".'’").find(code) != std::u32string_view::npos;
    if (!passed) break;
    text = {character.data == text.data ? character.end() : text.data, text.size - character.size};
  }
  return false;
}

}  // namespace

String upper(Context& context, String text) {
  if (const auto ascii = switchAscii(context.arena, text, 'a')) return *ascii;
  return mapCharacters(context.arena, text, [](char* out, int32_t code, String /*character*/) {
    if (code < 0x80) return putCharacter(out, code >= 'a' && code <= 'z' ? code - 0x20 : code);
    // The letters whose capital is several, such as 'ß' and 'ﬁ', are those that fold to several.
    int32_t folded[4];
    const auto count = utf8proc_decompose_char(code, folded, std::size(folded), UTF8PROC_CASEFOLD, nullptr);
    if (count <= 1 || utf8proc_category(code) == UTF8PROC_CATEGORY_LU)
      return putCharacter(out, utf8proc_toupper(code));
    for (int i = 0; i < count; ++i) out = putCharacter(out, utf8proc_toupper(folded[i]));
    return out;
  });
}

String lower(Context& context, String text) {
  if (const auto ascii = switchAscii(context.arena, text, 'A')) return *ascii;
  return mapCharacters(context.arena, text, [text](char* out, int32_t code, String character) {
    constexpr int32_t kDotAbove = 0x307;
    if (code == U'İ') return putCharacter(putCharacter(out, 'i'), kDotAbove);
    const bool finalSigma = code == U'Σ' &&
                            reachesCasedLetter(textBefore(character.data, text), lastCharacters) &&
                            !reachesCasedLetter(textFrom(character.end(), text), firstCharacters);
    return putCharacter(out, finalSigma ? U'ς' : utf8proc_tolower(code));
  });
}

String capitalize(Context& context, String text) {
  char* out = context.arena.reserve(text.size);
  Lanes earlier = 0;
  for (size_t at = 0; at < text.size; at += sizeof(Lanes)) {
    Lanes bytes = loadLanes(text.data + at);
    const Lanes letters = within(bytes | 0x20, 'a', 26);
    const Lanes words = letters | within(bytes, '0', 10);
    const Lanes afterWord = __builtin_shufflevector(earlier, words, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24,
                                                    25, 26, 27, 28, 29, 30);
    bytes = (bytes & ~(letters & 0x20)) | (letters & afterWord & 0x20);
    std::memcpy(out + at, &bytes, sizeof(bytes));
    earlier = words;
  }
  return context.arena.keep(out + text.size);
}

}  // namespace headrace::rt
