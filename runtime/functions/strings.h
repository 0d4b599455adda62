// Family: Text
#pragma once

#include <optional>

#include "runtime/declare.h"
#include "runtime/functions/text_limit.h"
#include "runtime/values/text.h"
#include "runtime/values/unicode.h"

namespace headrace::rt {

/// Counts code points, not bytes.
HEADRACE_SCALAR(Names("CHAR_LENGTH", "CHARACTER_LENGTH"), Example("CHAR_LENGTH('né')", "2"))
inline int32_t charLength(String text) { return static_cast<int32_t>(countCharacters(text)); }

/// The characters from `start` on. The first is 1, or 0, and the last is -1.
HEADRACE_SCALAR(Names("SUBSTRING", "SUBSTR"), Returns::PartOfFirst, Example("SUBSTRING('mill', -3)", "ill"))
inline String substring(String text, int64_t start) {
  if (start == 0 || start == 1) return text;
  const int64_t skipped = start > 0 ? start - 1 : static_cast<int64_t>(countCharacters(text)) + start;
  return skipped < 0 ? String{text.data, 0} : withoutFirstCharacters(text, skipped);
}

/// At most `length` characters from `start` on, or NULL if `length` is negative.
HEADRACE_SCALAR(Names("SUBSTRING", "SUBSTR"), Returns::PartOfFirst,
                Example("SUBSTRING('headrace' FROM 5 FOR 3)", "rac"))
inline std::optional<String> substring(String text, int64_t start, int64_t length) {
  if (length < 0) return std::nullopt;
  return firstCharacters(substring(text, start), length);
}

/// The first `count` characters.
HEADRACE_SCALAR(Names("LEFT"), Returns::PartOfFirst, Example("LEFT('headrace', 4)", "head"))
inline String leftPart(String text, int64_t count) {
  return firstCharacters(text, std::max<int64_t>(count, 0));
}

/// The last `count` characters.
HEADRACE_SCALAR(Names("RIGHT"), Returns::PartOfFirst, Example("RIGHT('headrace', 4)", "race"))
inline String rightPart(String text, int64_t count) {
  return lastCharacters(text, std::max<int64_t>(count, 0));
}

/// One text after the other.
HEADRACE_SCALAR(Names("||"), Returns::Concatenation, Example("'head' || 'race'", "headrace"))
inline Fallible<String> concatenate(Context& context, String left, String right) {
  if (left.size + right.size > kMaxTextBytes) return failTooLong(context, left.view());
  return context.arena.keep(copyText(copyText(context.arena.reserve(left.size + right.size), left), right));
}

/// All the texts, one after the other. It is NULL if any of them is.
HEADRACE_SCALAR(Names("CONCAT"), Example("CONCAT('a', 'b', 'c')", "abc"))
inline Fallible<String> concat(Context& context, Variadic<String> texts) {
  size_t size = 0;
  for (int32_t i = 0; i < texts.size(); ++i) size += texts[i].size;
  if (size > kMaxTextBytes) return failTooLong(context, texts[0].view());
  char* out = context.arena.reserve(size);
  for (int32_t i = 0; i < texts.size(); ++i) out = copyText(out, texts[i]);
  return context.arena.keep(out);
}

/// The texts that are not NULL, with `separator` between them.
HEADRACE_SCALAR(Names("CONCAT_WS"), Example("CONCAT_WS('-', 'a', CAST(NULL AS STRING), 'c')", "a-c"))
inline Fallible<String> concatWith(Context& context, String separator,
                                   Variadic<std::optional<String>> texts) {
  size_t size = 0;
  for (int32_t i = 0; i < texts.size(); ++i) size += texts[i] ? texts[i]->size + separator.size : 0;
  if (size > kMaxTextBytes + separator.size) return failTooLong(context, separator.view());
  char* out = context.arena.reserve(size);
  for (int32_t i = 0; i < texts.size(); ++i) {
    if (texts[i]) out = copyText(copyText(out, *texts[i]), separator);
  }
  return context.arena.keep(size == 0 ? out : out - separator.size);
}

/// The choice at `place`, counting from 1, or NULL if there is none.
template <OneOf<String, Bytes> T>
HEADRACE_SCALAR(Names("ELT"), Example("ELT(2, 'weir', 'lock')", "lock"))
std::optional<T> choose(int64_t place, Variadic<std::optional<T>> choices) {
  if (place < 1 || place > choices.size()) return std::nullopt;
  return choices[static_cast<int32_t>(place - 1)];
}

/// Whether `text` begins with `start`.
template <OneOf<String, Bytes> T>
HEADRACE_SCALAR(Names("STARTSWITH"), Example("STARTSWITH('headrace', 'head')", "TRUE"))
bool startsWith(T text, T start) {
  return text.size >= start.size && sameBytes(text.data, start.data, start.size);
}

/// Whether `text` ends with `end`.
template <OneOf<String, Bytes> T>
HEADRACE_SCALAR(Names("ENDSWITH"), Example("ENDSWITH('headrace', 'head')", "FALSE"))
bool endsWith(T text, T end) {
  return text.size >= end.size && sameBytes(text.data + text.size - end.size, end.data, end.size);
}

/// The code point of the first character, or 0 if there is none.
HEADRACE_SCALAR(Names("ASCII"), Example("ASCII('abc')", "97"))
inline int32_t firstCode(String text) {
  return text.size == 0 ? 0 : static_cast<int32_t>(takeCharacter(text.data));
}

/// The character whose code is `code` modulo 256, or no character if `code` is negative.
HEADRACE_SCALAR(Names("CHR"), Example("CHR(97)", "a"))
inline String characterOf(Context& context, int64_t code) {
  char* out = context.arena.reserve(2);
  return context.arena.keep(code < 0 ? out : putCharacter(out, code & 0xFF));
}

}  // namespace headrace::rt
