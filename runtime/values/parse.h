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
    const size_t leading = (count - 1) % 8 + 1;
    const uint64_t first = loadDigits(digits, leading);
    uint64_t faults = nonDigits(first);
    int64_t value = joinDigits(first);
    if (count > 8) {
      const uint64_t second = loadDigits(digits + leading, 8);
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
  uint32_t digits;
  int32_t places;
  bool negative;
};

inline std::optional<ShortNumber> parseShortNumber(String text) {
  const bool negative = text.data[0] == '-';
  const size_t count = text.size - negative;
  if (count - 1 >= 8) [[unlikely]] {
    return std::nullopt;
  }
  const uint64_t word = loadDigits(text.data + negative, count);
  // The lowest bit of the first byte that is no digit, if there is one. It has to be the point.
  const uint64_t others = nonDigits(word);
  const uint64_t point = (others & -others) >> 7;
  const uint64_t digits = word ^ point * ('.' ^ '0');
  const bool hasPoint = point != 0;
  if (((others & (others - 1)) | (digits & point * 0xFF) | (count == hasPoint)) != 0) [[unlikely]] {
    return std::nullopt;
  }
  // Adding 255 times the whole part moves it up by a byte, over the point.
  const uint64_t whole = digits & (point - hasPoint);
  return ShortNumber{joinDigits(digits + whole * 0xFF), std::countl_zero(point) / 8 % 8, negative};
}

template <Floating T>
std::optional<T> parseFloating(String text) {
  // Digits and divisor are exact in a T wherever there is a fraction, so the one division rounds correctly.
  static constexpr T kDivisors[2][8] = {{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7},
                                        {-1, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7}};
  if (const auto number = parseShortNumber(text)) [[likely]] {
    return static_cast<T>(number->digits) / kDivisors[number->negative][number->places];
  }
  return parseAnyFloating<T>(text);
}

inline std::optional<Decimal> parseDecimal(String text, ResultType type) {
  const auto number = parseShortNumber(text);
  if (number && number->places <= type.scale) [[likely]] {
    const int64_t digits = number->negative ? -int64_t{number->digits} : number->digits;
    const int32_t shift = type.scale - number->places;
    if (fitsDigits({digits, 8, number->places}, type.precision - shift)) [[likely]] {
      return Decimal{digits * kPowersOfTen[shift], type.precision, type.scale};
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
