#pragma once

#include "runtime/declare.h"
#include "runtime/values/byte_codes.h"
#include "runtime/values/parse.h"

namespace headrace::rt {

template <class T>
concept Readable = Formattable<T> || OneOf<T, Bytes, Instant, Months, Millis>;

/// A value as CSV and JSON spell it, or NULL when the text is not a valid T.
template <Readable T>
HEADRACE_SCALAR(Names("$READ_TEXT"), Returns::Given)
std::optional<T> readText([[maybe_unused]] Context& context, String text, [[maybe_unused]] ResultType type) {
  if constexpr (OneOf<T, Bytes>) {
    char* end = parseBase64(context.arena.reserve(text.size), withoutBlanks(text));
    if (end == nullptr) return std::nullopt;
    const String bytes = context.arena.keep(end);
    return Bytes{bytes.data, bytes.size};
  } else if constexpr (OneOf<T, Instant>) {
    return parseInstant(text, type.precision);
  } else if constexpr (OneOf<T, Months, Millis>) {
    const auto count = parseValue<decltype(T::count)>(text, type, Spelling::Format);
    return count ? std::optional(T{*count}) : std::nullopt;
  } else {
    return parseValue<T>(text, type, Spelling::Format);
  }
}

}  // namespace headrace::rt
