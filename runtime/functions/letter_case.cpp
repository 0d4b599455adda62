#include "runtime/functions/letter_case.h"

#include <utf8proc.h>

#include <string_view>

#include "runtime/values/text.h"

namespace headrace::rt {
namespace {

/// In bytes, when the case changes: 'ΐ' has two and becomes three characters of two each.
constexpr size_t kMostGrowth = 3;

/// Switches the case of the 26 letters from `first` on. Gives nothing unless all of `text` is ASCII.
std::optional<String> switchAscii(Arena& arena, String text, char first) {
  char* out = arena.reserve(text.size);
  uint64_t seen = 0;
  for (size_t offset = 0; offset < text.size; offset += 8) {
    const uint64_t word = loadWord(text.data + offset) & firstBytes(std::min<size_t>(text.size - offset, 8));
    const uint64_t letters =
        (word + eachByte(0x80 - first)) & ~(word + eachByte(0x80 - first - 26)) & kHighBits;
    storeWord(out + offset, word ^ letters >> 2);
    seen |= word;
  }
  if ((seen & kHighBits) != 0) return std::nullopt;
  return arena.keep(out + text.size);
}

/// The code point, or a negative number for bytes that are none.
int32_t decode(String character) {
  int32_t code = -1;
  const auto size =
      utf8proc_iterate(reinterpret_cast<const uint8_t*>(character.data), std::ssize(character.view()), &code);
  return size == std::ssize(character.view()) ? code : -1;
}

char* encode(char* out, int32_t code) {
  return out + utf8proc_encode_char(code, reinterpret_cast<uint8_t*>(out));
}

/// Calls `map(out, code, character)` for each character.
template <class Map>
String mapCharacters(Arena& arena, String text, Map map) {
  char* out = arena.reserve(kMostGrowth * text.size);
  while (text.size > 0) {
    const String character = firstCharacters(text, 1);
    const int32_t code = decode(character);
    out = code < 0 ? copyText(out, character) : map(out, code, character);
    text = {character.end(), text.size - character.size};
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
    // The letters whose capital is several, such as 'ß' and 'ﬁ', are those that fold to several.
    int32_t folded[4];
    const auto count = utf8proc_decompose_char(code, folded, std::size(folded), UTF8PROC_CASEFOLD, nullptr);
    if (count <= 1 || utf8proc_category(code) == UTF8PROC_CATEGORY_LU)
      return encode(out, utf8proc_toupper(code));
    for (int i = 0; i < count; ++i) out = encode(out, utf8proc_toupper(folded[i]));
    return out;
  });
}

String lower(Context& context, String text) {
  if (const auto ascii = switchAscii(context.arena, text, 'A')) return *ascii;
  return mapCharacters(context.arena, text, [text](char* out, int32_t code, String character) {
    constexpr int32_t kDotAbove = 0x307;
    if (code == U'İ') return encode(encode(out, 'i'), kDotAbove);
    const String before{text.data, static_cast<size_t>(character.data - text.data)};
    const String after{character.end(), static_cast<size_t>(text.end() - character.end())};
    const bool finalSigma = code == U'Σ' && reachesCasedLetter(before, lastCharacters) &&
                            !reachesCasedLetter(after, firstCharacters);
    return encode(out, finalSigma ? U'ς' : utf8proc_tolower(code));
  });
}

}  // namespace headrace::rt
