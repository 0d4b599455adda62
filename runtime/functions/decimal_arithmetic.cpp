#include "runtime/functions/decimal_arithmetic.h"

#include <fmt/core.h>

#include "runtime/values/decimal_wide.h"

namespace headrace::rt {
namespace {

/// A result at the scale of its type. It has no size if it is too large for any.
struct Rounded {
  std::optional<UInt256> size;
  bool negative;
};

UInt128 powerOfTen(ptrdiff_t digits) { return kPowersOfTen[digits]; }

UInt256 sizeAtScale(Decimal value, int32_t scale) {
  return UInt256{magnitude(value.unscaled)} * powerOfTen(scale - value.scale);
}

Rounded wideSum(Decimal left, Decimal right, int32_t scale) {
  const int32_t common = std::max(left.scale, right.scale);
  const UInt256 first = sizeAtScale(left, common);
  const UInt256 second = sizeAtScale(right, common);
  const UInt256 difference = first < second ? second - first : first - second;
  return {shiftDigits((left.unscaled ^ right.unscaled) < 0 ? difference : first + second, scale - common),
          (first < second ? right : left).unscaled < 0};
}

Rounded wideProduct(Decimal left, Decimal right, int32_t scale) {
  const UInt256 exact = UInt256{magnitude(left.unscaled)} * magnitude(right.unscaled);
  return {shiftDigits(exact, scale - left.scale - right.scale), (left.unscaled ^ right.unscaled) < 0};
}

Rounded wideRemainder(Decimal left, Decimal right, int32_t scale) {
  const int32_t common = std::max(left.scale, right.scale);
  const UInt256 dividend = sizeAtScale(left, common);
  const UInt256 divisor = sizeAtScale(right, common);
  // Only one of them has grown, so a divisor that is no larger fits in 128 bits.
  const UInt256 rest =
      divisor > dividend ? dividend : divideWide(dividend, static_cast<UInt128>(divisor)).rest;
  return {shiftDigits(rest, scale - common), left.unscaled < 0};
}

/// Flink rounds a quotient to 38 digits before it rounds it to its type, so a rest that is a little short of
/// half the divisor can be rounded up to a tie first.
bool roundsUp(const WideQuotient& division, UInt128 divisor) {
  if (2 * division.rest >= divisor) return true;
  const UInt128 shortfall = divisor - 2 * division.rest;
  if (shortfall > divisor / 8 || division.quotient >= powerOfTen(kMaxDigits - 1)) return false;
  const auto digits =
      std::ranges::upper_bound(kPowersOfTen, static_cast<Int128>(division.quotient)) - kPowersOfTen.begin();
  return UInt256{shortfall} * powerOfTen(kMaxDigits - digits) <= divisor;
}

Rounded wideQuotient(Decimal left, Decimal right, int32_t scale) {
  const bool negative = (left.unscaled ^ right.unscaled) < 0;
  const int32_t shift = scale + right.scale - left.scale;
  const UInt128 divisor = magnitude(right.unscaled);
  // Then the dividend has at most 38 digits, too few for the first rounding to show.
  if (shift < 0) return {shiftDigits(magnitude(left.unscaled) / divisor, shift), negative};
  const std::optional<UInt256> dividend = shiftDigits(magnitude(left.unscaled), shift);
  if (!dividend) return {std::nullopt, negative};
  const WideQuotient division = divideWide(*dividend, divisor);
  return {division.quotient + roundsUp(division, divisor), negative};
}

Rounded calculate(DecimalOperator operation, Decimal left, Decimal right, int32_t scale) {
  if (operation == DecimalOperator::Multiply) return wideProduct(left, right, scale);
  if (operation == DecimalOperator::Divide) return wideQuotient(left, right, scale);
  if (operation == DecimalOperator::Modulo) return wideRemainder(left, right, scale);
  return wideSum(left, operation == DecimalOperator::Add ? right : negate(right), scale);
}

}  // namespace

Fallible<Int128> calculateWide(Context& context, DecimalOperator operation, Int128 left, int32_t leftScale,
                               Int128 right, int32_t rightScale, ResultType type) {
  if (right == 0 && (operation == DecimalOperator::Divide || operation == DecimalOperator::Modulo)) {
    return failDivisionByZero(context, left, leftScale);
  }
  const Decimal first{left, kMaxDigits, leftScale};
  const Decimal second{right, kMaxDigits, rightScale};
  const auto [size, negative] = calculate(operation, first, second, type.scale);
  if (size && *size < powerOfTen(type.precision)) return withSign(static_cast<UInt128>(*size), negative);
  return failOverflow(
      context, fmt::format("{} {} {}", toString(first), static_cast<char>(operation), toString(second)),
      type);
}

}  // namespace headrace::rt
