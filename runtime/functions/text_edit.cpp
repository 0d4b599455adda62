#include "runtime/functions/text_edit.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "runtime/functions/text_limit.h"
#include "runtime/prepared.h"
#include "runtime/values/text.h"
#include "runtime/values/unicode.h"

namespace headrace::rt {
namespace {

/// Writes `size` bytes of `unit`, over and over.
char* fill(char* out, String unit, size_t size) {
  if (unit.size == 1) return std::fill_n(out, size, *unit.data);
  size_t done = copyText(out, {unit.data, std::min(unit.size, size)}) - out;
  while (done < size) done = copyText(out + done, {out, std::min(done, size - done)}) - out;
  return out + size;
}

enum class Side : uint8_t { Start, End };

Fallible<std::optional<String>> pad(Context& context, String text, int64_t length, String filler, Side side) {
  if (length < 0 || filler.size == 0) return std::nullopt;
  const int64_t missing = length - static_cast<int64_t>(countCharacters(text));
  if (missing <= 0) return firstCharacters(text, length);
  size_t size = std::min<size_t>(missing, kMaxTextBytes + 1);
  if (const size_t characters = countCharacters(filler); characters != filler.size)
    size = size / characters * filler.size + firstCharacters(filler, size % characters).size;
  if (text.size + size > kMaxTextBytes) return failTooLong(context, text.view());
  char* out = context.arena.reserve(text.size + size);
  return context.arena.keep(side == Side::Start ? copyText(fill(out, filler, size), text)
                                                : fill(copyText(out, text), filler, size));
}

Fallible<String> surroundCharacters(Context& context, String text, String around) {
  const size_t size = text.size + (countCharacters(text) + 1) * around.size;
  if (size > kMaxTextBytes) return failTooLong(context, text.view());
  char* out = copyText(context.arena.reserve(size), around);
  for (const char* at = text.data; at < text.end(); at += characterSize(*at))
    out = copyText(copyText(out, {at, characterSize(*at)}), around);
  return context.arena.keep(out);
}

}  // namespace

Failure failTooLong(Context& context, std::string_view argument) {
  return context.fail(fmt::format("the result for {} would be longer than {} MiB, which is the limit",
                                  quoteForMessage(argument), kMaxTextBytes >> 20));
}

Fallible<std::optional<String>> padStart(Context& context, String text, int64_t length, String filler) {
  return pad(context, text, length, filler, Side::Start);
}

Fallible<std::optional<String>> padEnd(Context& context, String text, int64_t length, String filler) {
  return pad(context, text, length, filler, Side::End);
}

Fallible<String> repeat(Context& context, String text, int64_t count) {
  const size_t size = text.size * std::clamp<int64_t>(count, 0, kMaxTextBytes + 1);
  if (size > kMaxTextBytes) return failTooLong(context, text.view());
  return context.arena.keep(fill(context.arena.reserve(size), text, size));
}

String reverseText(Context& context, String text) {
  char* const out = context.arena.reserve(text.size);
  if (isAscii(text)) {
    size_t at = 0;
    for (; at + 8 <= text.size; at += 8)
      storeWord(out + at, __builtin_bswap64(loadWord(text.end() - at - 8)));
    if (at < text.size)
      storeWord(out + at, __builtin_bswap64(loadWord(text.data) << (64 - 8 * (text.size - at))));
  } else {
    char* place = out + text.size;
    for (const char* at = text.data; at < text.end();) {
      const size_t size = characterSize(*at);
      place -= size;
      for (size_t i = 0; i < size; ++i) place[i] = *at++;
    }
  }
  return context.arena.keep(out + text.size);
}

Fallible<String> replace(Context& context, String text, String old, String replacement) {
  if (old.size == 0) return surroundCharacters(context, text, replacement);
  size_t size = text.size;
  if (replacement.size > old.size) {
    forEachOccurrence(text, old, [&](const char* /*place*/) {
      return (size += replacement.size - old.size) <= kMaxTextBytes;
    });
    if (size > kMaxTextBytes) return failTooLong(context, text.view());
  }
  char* out = context.arena.reserve(size);
  String rest = text;
  forEachOccurrence(text, old, [&](const char* place) {
    out = copyText(copyText(out, textBefore(place, rest)), replacement);
    rest = textFrom(place + old.size, text);
    return true;
  });
  return rest.data == text.data ? text : context.arena.keep(copyText(out, rest));
}

Fallible<String> overlay(Context& context, String text, String replacement, int64_t start, int64_t length) {
  if (start <= 0) return text;
  const String before = firstCharacters(text, start - 1);
  if (before.size == text.size) return text;
  const String after = withoutFirstCharacters(textFrom(before.end(), text), length > 0 ? length : text.size);
  const size_t size = before.size + replacement.size + after.size;
  if (size > kMaxTextBytes) return failTooLong(context, text.view());
  return context.arena.keep(
      copyText(copyText(copyText(context.arena.reserve(size), before), replacement), after));
}

Fallible<String> overlay(Context& context, String text, String replacement, int64_t start) {
  return overlay(context, text, replacement, start, static_cast<int64_t>(countCharacters(replacement)));
}

template const CharacterMap& prepare<CharacterMap>(Context&, int32_t, String, String);

CharacterMap::CharacterMap(std::string_view from, std::string_view to) {
  for (size_t byte = 0; byte < ofByte_.size(); ++byte) ofByte_[byte] = {{static_cast<char>(byte)}, 1};
  std::map<char32_t, Spelling> spellings;
  for (const char* at = from.begin(); at < from.end();) {
    Spelling spelling{};
    if (!to.empty()) spelling.size = to.copy(spelling.bytes, characterSize(to.front()));
    to.remove_prefix(spelling.size);
    spellings.emplace(takeCharacter(at), spelling);  // the first place of a repeated character counts
  }
  for (const auto& [code, spelling] : spellings) {
    if (code < 0x80) {
      ofByte_[code] = spelling;
    } else {
      beyondAscii_.push_back({code, spelling});
    }
  }
}

Fallible<String> CharacterMap::apply(Context& context, String text) const {
  char* out = context.arena.reserve(4 * text.size);
  const auto put = [&](const Spelling& spelling) {
    const uint32_t size = spelling.size;
    std::memcpy(out, spelling.bytes, 4);
    out += size;
  };
  if (beyondAscii_.empty() || isAscii(text)) {
    for (const uint8_t byte : text.view()) put(ofByte_[byte]);
  } else {
    for (const char* at = text.data; at < text.end();) {
      const char32_t code = takeCharacter(at);
      if (code < 0x80) {
        put(ofByte_[code]);
      } else if (const auto entry = std::ranges::lower_bound(beyondAscii_, code, {}, &Entry::code);
                 entry != beyondAscii_.end() && entry->code == code) {
        put(entry->spelling);
      } else {
        out = putCharacter(out, code);
      }
    }
  }
  const String result = context.arena.keep(out);
  if (result.size > kMaxTextBytes) return failTooLong(context, text.view());
  return result;
}

Fallible<String> translateText(Context& context, String text, Prepared<CharacterMap, 2> fromAndTo) {
  return fromAndTo->apply(context, text);
}

}  // namespace headrace::rt
