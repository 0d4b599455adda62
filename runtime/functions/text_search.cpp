#include "runtime/functions/text_search.h"

#include <fmt/core.h>

#include "runtime/functions/text_edit.h"
#include "runtime/values/collection_builder.h"
#include "runtime/values/text.h"
#include "runtime/values/unicode.h"

namespace headrace::rt {
namespace {

int32_t placeOf(const char* found, String text) {
  return found == nullptr ? 0 : static_cast<int32_t>(countCharacters(textBefore(found, text))) + 1;
}

/// Occurrences may overlap.
int32_t findForwards(String text, String wanted, uint64_t skipped, int64_t nth) {
  if (wanted.size == 0) return 1;
  const char* found = findText(withoutFirstCharacters(text, skipped), wanted);
  // Once two overlap by half, `wanted` repeats with that period, and only its end needs comparing.
  size_t period = wanted.size;
  for (; found != nullptr && nth > 1; --nth) {
    if (period <= wanted.size / 2 &&
        textFrom(found + wanted.size, text).view().starts_with(wanted.view().substr(wanted.size - period))) {
      found += period;
    } else {
      const char* next = findText(textFrom(found + 1, text), wanted);
      if (next != nullptr) period = next - found;
      found = next;
    }
  }
  return placeOf(found, text);
}

/// As Java has it, without the spaces that forbid a line break.
bool isWhiteSpace(char32_t code) {
  return (code >= '\t' && code <= '\r') || (code >= 0x1C && code <= ' ') || code == 0x1680 ||
         (code >= 0x2000 && code <= 0x200A && code != 0x2007) || code == 0x2028 || code == 0x2029 ||
         code == 0x205F || code == 0x3000;
}

std::optional<String> splitAtWhiteSpace(String text, int64_t index) {
  for (const char* at = text.data; at < text.end();) {
    const char* place = at;
    if (!isWhiteSpace(takeCharacter(at))) continue;
    if (index-- == 0) return textBefore(place, text);
    text = textFrom(at, text);
  }
  return index == 0 ? std::optional(text) : std::nullopt;
}

}  // namespace

int32_t locate(String wanted, String text, int64_t start) {
  if (wanted.size == 0) return 1;
  return placeOf(findText(start > 1 ? withoutFirstCharacters(text, start - 1) : text, wanted), text);
}

Fallible<int32_t> findNth(Context& context, String text, String wanted, int64_t start, int64_t nth) {
  if (nth <= 0)
    return context.fail(fmt::format("INSTR counts occurrences from 1, so there is no number {}", nth));
  if (start >= 0) return start == 0 ? 0 : findForwards(text, wanted, start - 1, nth);
  const int32_t fromEnd =
      findForwards(reverseText(context, text), reverseText(context, wanted), -(start + 1), nth);
  return fromEnd == 0 ? 0
                      : static_cast<int32_t>(countCharacters(text) - countCharacters(wanted)) + 2 - fromEnd;
}

std::optional<String> splitIndex(String text, String separator, int64_t index) {
  if (index < 0 || text.size == 0) return std::nullopt;
  if (separator.size == 0) return splitAtWhiteSpace(text, index);
  String piece = text;
  forEachOccurrence(text, separator, [&](const char* place) {
    if (index == 0) {
      piece = textBefore(place, piece);
      return false;
    }
    piece = textFrom(place + separator.size, text);
    --index;
    return true;
  });
  return index == 0 ? std::optional(piece) : std::nullopt;
}

std::optional<String> splitIndex(String text, int64_t code, int64_t index) {
  if (code < 1 || code > 255) return std::nullopt;
  char separator[2 + kSlack] = {};
  return splitIndex(text, {separator, static_cast<size_t>(putCharacter(separator, code) - separator)}, index);
}

Array split(Context& context, String text, String separator, const TypeInfo& type) {
  ListBuilder pieces(context.arena);
  if (separator.size == 0) {
    for (const char* at = text.data; at < text.end(); at += characterSize(*at))
      pieces.add(String{at, characterSize(*at)});
  } else if (text.size > 0) {
    String rest = text;
    forEachOccurrence(text, separator, [&](const char* place) {
      pieces.add(textBefore(place, rest));
      rest = textFrom(place + separator.size, text);
      return true;
    });
    pieces.add(rest);
  }
  return pieces.finish<Array>(type);
}

}  // namespace headrace::rt
