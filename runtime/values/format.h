#pragma once

#include <bit>
#include <cstddef>
#include <limits>

#include "runtime/values/decimal.h"
#include "runtime/values/digits.h"
#include "runtime/values/values.h"

// Values as text. Each function writes at `out` and returns the end of the text. There must be room for
// kMaxFormattedBytes and kSlack more; bytes after the end may be overwritten.
namespace headrace::rt {

constexpr size_t kMaxFormattedBytes = 64;

/// The text of CAST(value AS STRING).
template <Formattable T>
char* formatValue(char* out, T value);

/// As Flink's formats write a DECIMAL: 12.50 is "12.5", and 1200 is "1.2E+3".
char* formatDecimalStripped(char* out, Decimal value);
/// "2020-07-04 09:30:00", with as much of a fraction as it takes.
char* formatTimestampTrimmed(char* out, Timestamp value);
/// As Java's LocalDateTime prints: "2020-07-04T09:30", then seconds and 3, 6 or 9 digits where needed.
char* formatTimestampIso(char* out, Timestamp value);
/// As Java's Instant prints: the same in UTC, but always with seconds, and with a "Z". CAST and a result show
/// an Instant as the Timestamp that the session's zone makes of it.
char* formatInstantIso(char* out, Instant value);
/// The text of CAST(value AS STRING): "+1-02" and "-3 04:05:06.789".
char* formatInterval(char* out, Months value);
char* formatInterval(char* out, Millis value);

// The parts of formatValue. Generated code holds a copy of the inline ones for every column, so they do only
// what is common, and have no branch on a sign or on the count of digits within a word.

char* formatAnyMagnitude(char* out, UInt128 magnitude);
char* formatAnyFloating(char* out, double value);
char* formatAnyFloating(char* out, float value);
char* formatAnyDecimal(char* out, Int128 unscaled, int32_t scale);
char* formatTemporal(char* out, Date value);
char* formatTemporal(char* out, Time value);
char* formatTemporal(char* out, Timestamp value);

inline char* formatSign(char* out, bool negative) {
  *out = '-';
  return out + negative;
}

/// A number below kEightDigits.
inline char* formatShort(char* out, uint32_t number) {
  const uint64_t digits = splitDigits(number);
  const int zeros = std::countr_zero(digits | uint64_t{1} << 56) / 8;
  storeWord(out, (digits | kZeros) >> (8 * zeros));
  return out + 8 - zeros;
}

inline char* formatEightDigits(char* out, uint32_t number) {
  storeWord(out, splitDigits(number) | kZeros);
  return out + 8;
}

inline char* formatInteger(char* out, int64_t value) {
  out = formatSign(out, value < 0);
  const uint64_t size = value < 0 ? -static_cast<uint64_t>(value) : value;
  if (size < kEightDigits) return formatShort(out, size);
  return formatAnyMagnitude(out, size);
}

template <Floating T>
char* formatFloating(char* out, T value) {
  // Two decimals of up to digits10 digits never round to the same T. So one that gives `value` back is,
  // without the zeros at its end, the shortest that does.
  constexpr int kPlaces = OneOf<T, double> ? 8 : 3;
  constexpr auto kUnit = static_cast<int64_t>(kPowersOfTen[kPlaces]);
  const T size = __builtin_elementwise_abs(value);
  if (size < kDoublePowersOfTen[std::numeric_limits<T>::digits10 - kPlaces]) [[likely]] {
    const auto units = static_cast<int64_t>((static_cast<double>(size) * (2 * kUnit) + 1) / 2);
    const bool needsExponent = static_cast<uint64_t>(units - 1) < kUnit / 1000 - 1;
    if (static_cast<T>(units) / kUnit == size && !needsExponent) [[likely]] {
      out = formatShort(formatSign(out, __builtin_signbit(value)), static_cast<uint64_t>(units) / kUnit);
      const uint64_t fraction = splitDigits(static_cast<uint64_t>(units) % kUnit * (kEightDigits / kUnit));
      *out++ = '.';
      storeWord(out, fraction | kZeros);
      return out + 8 - std::countl_zero(fraction | 1) / 8;
    }
  }
  return formatAnyFloating(out, value);
}

inline char* formatDecimal(char* out, Decimal value) {
  if (value.scale > 8 || !fitsDigits(value, value.scale + 8)) {
    return formatAnyDecimal(out, value.unscaled, value.scale);
  }
  const auto size = static_cast<uint64_t>(magnitude(value.unscaled));
  const auto unit = static_cast<uint64_t>(kPowersOfTen[value.scale]);
  out = formatShort(formatSign(out, value.unscaled < 0), size / unit);
  if (value.scale == 0) return out;
  *out++ = '.';
  formatEightDigits(out, size % unit * static_cast<uint64_t>(kPowersOfTen[8 - value.scale]));
  return out + value.scale;
}

template <Formattable T>
char* formatValue(char* out, T value) {
  if constexpr (OneOf<T, bool>) {
    storeWord(out, value ? loadWord("TRUE    ") : loadWord("FALSE   "));
    return out + 5 - value;
  } else if constexpr (Integer<T>) {
    return formatInteger(out, value);
  } else if constexpr (Floating<T>) {
    return formatFloating(out, value);
  } else if constexpr (OneOf<T, Decimal>) {
    return formatDecimal(out, value);
  } else {
    return formatTemporal(out, value);
  }
}

}  // namespace headrace::rt
