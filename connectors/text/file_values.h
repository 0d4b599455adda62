#pragma once

#include <cstring>

#include "runtime/values/format.h"

// Values as both CSV and JSON spell them, before any quotes. Each needs room for rt::kMaxFormattedBytes.
namespace headrace::connectors {

template <class T>
concept Timelike = rt::Temporal<T> || rt::OneOf<T, rt::Instant>;
template <class T>
concept FixedWidth = rt::Formattable<T> || rt::OneOf<T, rt::Instant, rt::Months, rt::Millis>;

inline char* writeLowerCaseBoolean(char* out, bool value) {
  std::memcpy(out, value ? "true" : "false", 5);  // NOLINT(bugprone-not-null-terminated-result)
  return out + (value ? 4 : 5);
}

/// Takes the date off the front of a timestamp's text, and gives the new end.
inline char* dropDate(char* begin, char* end) {
  constexpr size_t kDateBytes = std::string_view("1970-01-01 ").size();
  std::memmove(begin, begin + kDateBytes, end - begin - kDateBytes);
  return end - kDateBytes;
}

template <FixedWidth T>
char* writeFileValue(char* out, T value) {
  if constexpr (rt::OneOf<T, bool>) {
    return writeLowerCaseBoolean(out, value);
  } else if constexpr (rt::OneOf<T, rt::Decimal>) {
    return rt::formatDecimalStripped(out, value);
  } else if constexpr (rt::OneOf<T, rt::Months, rt::Millis>) {
    return rt::formatValue(out, value.count);
  } else if constexpr (rt::OneOf<T, rt::Time>) {
    return dropDate(out, rt::formatTimestampTrimmed(out, {value.millis, 0, 3}));
  } else if constexpr (rt::OneOf<T, rt::Timestamp>) {
    return rt::formatTimestampTrimmed(out, value);
  } else if constexpr (rt::OneOf<T, rt::Instant>) {
    out = rt::formatTimestampTrimmed(out, {value.millis, value.nanos, value.precision});
    *out = 'Z';
    return out + 1;
  } else {
    return rt::formatValue(out, value);
  }
}

}  // namespace headrace::connectors
