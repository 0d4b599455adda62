#pragma once

#include <optional>

#include "runtime/declare.h"
#include "runtime/values/text.h"

namespace headrace::rt {

/// Counts code points, not bytes: CHAR_LENGTH('né') is 2.
HEADRACE_SCALAR(Names("CHAR_LENGTH", "CHARACTER_LENGTH"))
inline int32_t charLength(String text) { return static_cast<int32_t>(countCharacters(text)); }

/// The characters from `start` on. The first is 1, or 0, and the last is -1: SUBSTRING('mill', -3) is 'ill'.
HEADRACE_SCALAR(Names("SUBSTRING", "SUBSTR"), Returns::PartOfFirst)
inline String substring(String text, int32_t start) {
  if (start == 0 || start == 1) return text;
  const int64_t skipped = start > 0 ? start - 1 : static_cast<int64_t>(countCharacters(text)) + start;
  return skipped < 0 ? String{text.data, 0} : withoutFirstCharacters(text, skipped);
}

/// At most `length` characters from `start` on, or NULL if `length` is negative.
HEADRACE_SCALAR(Names("SUBSTRING", "SUBSTR"), Returns::PartOfFirst)
inline std::optional<String> substring(String text, int32_t start, int32_t length) {
  if (length < 0) return std::nullopt;
  return firstCharacters(substring(text, start), length);
}

/// One text after the other.
HEADRACE_SCALAR(Names("||"), Returns::Concatenation)
inline String concatenate(Context& context, String left, String right) {
  return context.arena.keep(copyText(copyText(context.arena.reserve(left.size + right.size), left), right));
}

/// All the texts, one after the other. It is NULL if any of them is.
HEADRACE_SCALAR(Names("CONCAT"))
inline String concat(Context& context, Variadic<String> texts) {
  size_t size = 0;
  for (int32_t i = 0; i < texts.size(); ++i) size += texts[i].size;
  char* out = context.arena.reserve(size);
  for (int32_t i = 0; i < texts.size(); ++i) out = copyText(out, texts[i]);
  return context.arena.keep(out);
}

}  // namespace headrace::rt
