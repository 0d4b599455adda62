#include "runtime/values/decimal.h"

#include <fmt/format.h>

#include <cmath>

#include "runtime/values/format.h"
#include "runtime/values/parse.h"

namespace headrace::rt {
namespace {

/// Java 17 prints a whole number below 2^63 from its exact digits, less those that are worth less than a
/// quarter of its last bit. That may be more than the fewest that tell it from its neighbours.
template <Floating T>
Decimal wholeNumberDigits(T value) {
  const auto exact = static_cast<int64_t>(value);
  const uint64_t quarterBit =
      std::bit_floor<uint64_t>(std::abs(exact)) >> (std::numeric_limits<T>::digits + 1);
  int32_t dropped = 0;
  while (kPowersOfTen[dropped + 1] <= quarterBit) ++dropped;
  auto digits = static_cast<int64_t>(divideRounded(exact, kPowersOfTen[dropped]));
  for (; digits % 10 == 0; digits /= 10) ++dropped;
  return {digits, 19, -dropped};
}

template <Floating T>
Decimal digitsOf(T value) {
  const T size = std::abs(value);
  if (size == 0) return {0, 1, 0};
  if (size >= T{1} / std::numeric_limits<T>::epsilon() && size < T{0x1p63}) return wholeNumberDigits(value);
  // Java prints at least two digits, which shows in the least number of each type.
  if (size == std::numeric_limits<T>::denorm_min()) {
    return OneOf<T, double> ? Decimal{withSign(49, value < 0), 2, 325}
                            : Decimal{withSign(14, value < 0), 2, 46};
  }
  // The digits as a number, where std::to_chars would give a text to be taken apart again.
  const auto shortest = fmt::detail::dragonbox::to_decimal(size);
  return {withSign(shortest.significand, value < 0), 17, -shortest.exponent};
}

}  // namespace

UInt128 divideLarge(UInt128 dividend, UInt128 divisor) { return dividend / divisor; }

Decimal printedDigits(double value) { return digitsOf(value); }
Decimal printedDigits(float value) { return digitsOf(value); }

double nearestDouble(Int128 unscaled, int32_t scale) {
  char text[2 * kMaxFormattedBytes + kSlack];
  char* end = formatAnyDecimal(text, unscaled, 0);
  *end++ = 'e';
  end = formatValue(end, -scale);
  return *parseAnyFloating<double>({text, static_cast<size_t>(end - text)});
}

}  // namespace headrace::rt
