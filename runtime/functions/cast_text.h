#pragma once

#include <cstring>
#include <limits>

#include "runtime/declare.h"
#include "runtime/functions/failures.h"
#include "runtime/values/format.h"
#include "runtime/values/parse.h"
#include "runtime/values/text.h"

// Family: Casts
namespace headrace::rt {

/// Cuts a text that is longer than the VARCHAR.
HEADRACE_SCALAR(Names("CAST"), Returns::Given)
inline String castText(String text, ResultType type) {
  const bool unlimited = type.precision == std::numeric_limits<int32_t>::max();
  return unlimited || text.size <= static_cast<size_t>(type.precision)
             ? text
             : firstCharacters(text, type.precision);
}

/// The second half of a cast to CHAR: adds spaces up to its length.
HEADRACE_SCALAR(Names("$PAD"), Returns::Given)
inline String padText(Context& context, String text, ResultType type) {
  const size_t length = countCharacters(text);
  if (length >= static_cast<size_t>(type.precision)) return text;
  const size_t spaces = type.precision - length;
  char* out = copyText(context.arena.reserve(text.size + spaces), text);
  std::memset(out, ' ', spaces);
  return context.arena.keep(out + spaces);
}

/// The value as a result shows it, cut to the length of the VARCHAR.
template <Formattable From>
HEADRACE_SCALAR(Names("CAST"), Returns::Given)
String castToText(Context& context, From value, ResultType type) {
  const String text = context.arena.keep(formatValue(context.arena.reserve(kMaxFormattedBytes), value));
  return {text.data, std::min<size_t>(text.size, type.precision)};
}

/// Reads a value. A text that spells none, or one that the type cannot hold, is an error.
template <Formattable To>
HEADRACE_SCALAR(Names("CAST"), Returns::Given)
Fallible<To> castFromText(Context& context, String text, ResultType type) {
  // Only these types have a precision to be read.
  if constexpr (!OneOf<To, Decimal, Time, Timestamp>) type = {};
  if (const auto value = parseValue<To>(text, type, Spelling::Cast)) return *value;
  return failToParse(context, text, kSqlKind<To>, type);
}

/// The instant as clocks show it in the session's time zone.
HEADRACE_SCALAR(Names("CAST"), Returns::Given, Effects::Stable)
inline String castInstantToText(Context& context, Instant value, ResultType type) {
  return castToText(context, context.session.zone.toLocal(value), type);
}

/// Reads a timestamp in the session's time zone.
HEADRACE_SCALAR(Names("CAST"), Returns::Given, Effects::Stable)
inline Fallible<Instant> castTextToInstant(Context& context, String text, ResultType type) {
  const std::optional<Timestamp> local = parseTimestamp(text, type.precision, Spelling::Cast);
  if (!local) return failToParse(context, text, TypeKind::TimestampLtz, type);
  return context.session.zone.toInstant(*local);
}

/// Years and months, or days and a time.
template <OneOf<Months, Millis> From>
HEADRACE_SCALAR(Names("CAST"), Returns::Given,
                Example("CAST(INTERVAL '36' HOUR AS STRING)", "+1 12:00:00.000"))
String castIntervalToText(Context& context, From value, ResultType type) {
  const String text = context.arena.keep(formatInterval(context.arena.reserve(kMaxFormattedBytes), value));
  return {text.data, std::min<size_t>(text.size, type.precision)};
}

}  // namespace headrace::rt
