#pragma once

#include <bit>
#include <cstdint>
#include <optional>

#include "runtime/values/decimal.h"
#include "runtime/values/digits.h"
#include "runtime/values/values.h"

// Values from text. Each function gives nothing for a text that is not a valid value of its type.
namespace headrace::rt {

/// Flink's CAST and its formats agree on the usual spellings, and differ on some rare ones.
enum class Spelling : uint8_t { Cast, Format };

template <Formattable T>
std::optional<T> parseValue(String text, ResultType type, Spelling spelling);

/// As the formats spell a TIMESTAMP_LTZ: a timestamp, then "Z" or an offset such as "+05:30".
std::optional<Instant> parseInstant(String text, int32_t precision);

// The parts of parseValue. Generated code holds a copy of the inline ones for every column, so they do only
// what is common, and have no branch on a sign or on the count of digits within a word.

std::optional<bool> parseAnyBoolean(String text, Spelling spelling);
std::optional<int64_t> parseAnyInteger(String text, Spelling spelling);
template <Floating T>
std::optional<T> parseAnyFloating(String text);
std::optional<Decimal> parseAnyDecimal(String text, ResultType type);
std::optional<Date> parseDate(String text, Spelling spelling);
std::optional<Time> parseTime(String text, int32_t precision, Spelling spelling);
std::optional<Timestamp> parseTimestamp(String text, int32_t precision, Spelling spelling);

/// Without the spaces and control characters around it, as Java's String.trim.
constexpr String withoutBlanks(String text) {
  const auto isBlank = [](unsigned char byte) { return byte <= ' '; };
  while (text.size > 0 && isBlank(text.data[text.size - 1])) --text.size;
  while (text.size > 0 && isBlank(text.data[0])) text = {text.data + 1, text.size - 1};
  return text;
}

inline std::optional<bool> parseBoolean(String text, Spelling spelling) {
  const uint64_t lower = loadWord(text.data) | eachByte(0x20);
  const bool isTrue = (text.size == 4) & (((lower ^ loadWord("true    ")) & firstBytes(4)) == 0);
  const bool isFalse = (text.size == 5) & (((lower ^ loadWord("false   ")) & firstBytes(5)) == 0);
  if (isTrue != isFalse) [[likely]] {
    return isTrue;
  }
  return parseAnyBoolean(text, spelling);
}

inline std::optional<int64_t> parseInteger(String text, Spelling spelling) {
  const bool negative = text.data[0] == '-';
  const char* digits = text.data + negative;
  const size_t count = text.size - negative;
  if (count - 1 < 16) [[likely]] {
    // A shift counts modulo 64, so this takes the digits before the last eight, if there are any.
    const uint64_t first = (loadWord(digits) ^ kZeros) << (-8 * count & 63);
    uint64_t faults = nonDigits(first);
    int64_t value = joinDigits(first);
    if (count > 8) {
      const uint64_t second = loadDigits(text.end() - 8, 8);
      faults |= nonDigits(second);
      value = value * int64_t{kEightDigits} + joinDigits(second);
    }
    if (faults == 0) [[likely]] {
      return negative ? -value : value;
    }
  }
  return parseAnyInteger(text, spelling);
}

/// A number such as -12.5, with at most eight characters after its sign.
struct ShortNumber {
  /// The fraction has moved over the point, which leaves a zero after it.
  uint64_t digits;
  /// Where the point was: how many of the eight digits come before it.
  uint32_t wholeDigits;
  bool negative;
};

inline std::optional<ShortNumber> parseShortNumber(String text) {
  const bool negative = text.data[0] == '-';
  const size_t count = text.size - negative;
  if (count - 1 >= 8) [[unlikely]] {
    return std::nullopt;
  }
  const uint64_t word = loadDigits(text.data + negative, count);
  // A point has bit 4, which no digit has. The first byte with that bit, short of the last, is taken for one.
  const uint64_t candidates = word >> 4 & eachByte(1) >> 8;
  const uint64_t point = candidates & -candidates;
  // If it was one it becomes zero, and only zero is still a digit after adding 9.
  const uint64_t digits = word ^ point * ('.' ^ '0');
  if ((((digits + point * 9 + kAboveNine) | digits) & kHighBits) != 0) [[unlikely]] {
    return std::nullopt;
  }
  const uint64_t fraction = digits & -point;
  return ShortNumber{(digits ^ fraction) | fraction >> 8, std::countr_zero(point) / 8U, negative};
}

/// By a ShortNumber's sign and whole digits.
inline constexpr double kShortDivisors[2][9] = {{1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1, 1},
                                                {-1e8, -1e7, -1e6, -1e5, -1e4, -1e3, -1e2, -1e1, -1}};

template <Floating T>
std::optional<T> parseFloating(String text) {
  if (const auto number = parseShortNumber(text)) [[likely]] {
    // Both operands are exact, so the division rounds correctly. With so few digits, rounding once more to a
    // float does too.
    return static_cast<T>(joinDigits(number->digits) / kShortDivisors[number->negative][number->wholeDigits]);
  }
  return parseAnyFloating<T>(text);
}

inline std::optional<Decimal> parseDecimal(String text, ResultType type) {
  if (const auto number = parseShortNumber(text)) [[likely]] {
    const int hasPoint = number->wholeDigits < 8;
    const int64_t size = joinDigits(number->digits << (8 * hasPoint));
    const auto places = static_cast<int32_t>(8 - number->wholeDigits - hasPoint);
    const int32_t shift = type.scale - places;
    if (shift >= 0 && fitsDigits({size, 8, places}, type.precision - shift)) [[likely]] {
      return Decimal{(number->negative ? -size : size) * kPowersOfTen[shift], type.precision, type.scale};
    }
  }
  return parseAnyDecimal(text, type);
}

template <Formattable T>
std::optional<T> parseValue(String text, [[maybe_unused]] ResultType type,
                            [[maybe_unused]] Spelling spelling) {
  if constexpr (OneOf<T, bool>) {
    return parseBoolean(text, spelling);
  } else if constexpr (Integer<T>) {
    const std::optional<int64_t> value = parseInteger(text, spelling);
    if (!value || *value != static_cast<T>(*value)) return std::nullopt;
    return static_cast<T>(*value);
  } else if constexpr (Floating<T>) {
    return parseFloating<T>(text);
  } else if constexpr (OneOf<T, Decimal>) {
    return parseDecimal(text, type);
  } else if constexpr (OneOf<T, Date>) {
    return parseDate(text, spelling);
  } else if constexpr (OneOf<T, Time>) {
    return parseTime(text, type.precision, spelling);
  } else {
    return parseTimestamp(text, type.precision, spelling);
  }
}

}  // namespace headrace::rt
