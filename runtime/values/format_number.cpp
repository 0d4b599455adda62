#include <cmath>
#include <cstring>

#include "runtime/values/format.h"

namespace headrace::rt {
namespace {

/// Moves up to 48 bytes, more than any number has digits, without a call or a branch.
void moveDigits(char* to, const char* from) { std::memmove(to, from, 48); }

/// Opens a gap for a point after `whole` of the digits that are written.
char* insertPoint(char* digits, char* end, ptrdiff_t whole) {
  moveDigits(digits + whole + 1, digits + whole);
  digits[whole] = '.';
  return end + 1;
}

/// Makes the last `scale` of the digits that are written a fraction.
char* placePoint(char* digits, char* end, int32_t scale) {
  if (scale == 0) return end;
  const ptrdiff_t missing = scale + 1 - (end - digits);
  if (missing > 0) {
    moveDigits(digits + missing, digits);
    std::memset(digits, '0', missing);
    end += missing;
  }
  return insertPoint(digits, end, end - digits - scale);
}

template <Floating T>
char* formatLikeJava(char* out, T value) {
  if (std::isnan(value)) return std::copy_n("NaN", 3, out);
  out = formatSign(out, std::signbit(value));
  if (std::isinf(value)) return std::copy_n("Infinity", 8, out);

  const Decimal digits = printedDigits(std::abs(value));
  char* end = formatAnyMagnitude(out, digits.unscaled);
  const auto exponent = static_cast<int32_t>(end - out - 1 - digits.scale);
  if (exponent < -3 || exponent >= 7) {
    if (end - out == 1) *end++ = '0';
    end = insertPoint(out, end, 1);
    *end++ = 'E';
    return formatInteger(end, exponent);
  }
  if (digits.scale > 0) return placePoint(out, end, digits.scale);
  storeWord(end, kZeros);
  return std::copy_n(".0", 2, end - digits.scale);
}

}  // namespace

char* formatAnyMagnitude(char* out, UInt128 magnitude) {
  constexpr uint64_t kSixteenDigits = kEightDigits * kEightDigits;
  if (magnitude >> 64 != 0) [[unlikely]] {
    const UInt128 high = magnitude / kEightDigits;
    return formatEightDigits(formatAnyMagnitude(out, high), magnitude - high * kEightDigits);
  }
  const auto number = static_cast<uint64_t>(magnitude);
  if (number < kEightDigits) return formatShort(out, number);
  const uint64_t high = number / kEightDigits;
  out = number < kSixteenDigits
            ? formatShort(out, high)
            : formatEightDigits(formatShort(out, high / kEightDigits), high % kEightDigits);
  return formatEightDigits(out, number % kEightDigits);
}

char* formatAnyFloating(char* out, double value) { return formatLikeJava(out, value); }
char* formatAnyFloating(char* out, float value) { return formatLikeJava(out, value); }

char* formatAnyDecimal(char* out, Int128 unscaled, int32_t scale) {
  out = formatSign(out, unscaled < 0);
  return placePoint(out, formatAnyMagnitude(out, magnitude(unscaled)), scale);
}

char* formatDecimalStripped(char* out, Decimal value) {
  if (value.unscaled == 0) return formatShort(out, 0);
  out = formatSign(out, value.unscaled < 0);
  char* end = formatAnyMagnitude(out, magnitude(value.unscaled));
  int32_t scale = value.scale;
  for (; end[-1] == '0'; --end) --scale;

  const auto exponent = static_cast<int32_t>(end - out - 1 - scale);
  if (scale >= 0 && exponent >= -6) return placePoint(out, end, scale);
  if (end - out > 1) end = insertPoint(out, end, 1);
  *end++ = 'E';
  if (exponent > 0) *end++ = '+';
  return formatInteger(end, exponent);
}

}  // namespace headrace::rt
