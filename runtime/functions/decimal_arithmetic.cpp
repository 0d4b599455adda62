#include "runtime/functions/decimal_arithmetic.h"

#include <fmt/core.h>

namespace headrace::rt {
namespace {

/// Holds 115 digits: a dividend of 38, moved by the scales of its divisor and its quotient.
using Wide = _BitInt(384);

[[gnu::noinline]] Wide shifted(Wide value, int32_t digits) {
  for (; digits > 0; digits -= kMaxDigits) value *= kPowersOfTen[std::min(digits, kMaxDigits)];
  return value;
}

[[gnu::noinline]] Wide quotientOf(Wide dividend, Wide divisor) { return dividend / divisor; }

Wide absolute(Wide value) { return value < 0 ? -value : value; }

/// An exact result: numerator / denominator * 10^-scale.
struct Fraction {
  Wide numerator;
  Wide denominator;
  int32_t scale;
};

Fraction calculate(DecimalOperator operation, Decimal left, Decimal right) {
  if (operation == DecimalOperator::Multiply)
    return {Wide{left.unscaled} * right.unscaled, 1, left.scale + right.scale};
  if (operation == DecimalOperator::Divide) return {left.unscaled, right.unscaled, left.scale - right.scale};
  const int32_t scale = std::max(left.scale, right.scale);
  const Wide first = shifted(left.unscaled, scale - left.scale);
  const Wide second = shifted(right.unscaled, scale - right.scale);
  if (operation == DecimalOperator::Modulo) return {first - quotientOf(first, second) * second, 1, scale};
  return {operation == DecimalOperator::Add ? first + second : first - second, 1, scale};
}

/// Flink rounds a quotient to 38 digits before it rounds it to its type, so a rest that is a little short of
/// half the divisor can be rounded up to a tie first.
bool becomesTie(Wide quotient, Wide rest, Wide divisor) {
  int32_t digits = 0;
  while (digits < kMaxDigits && quotient >= kPowersOfTen[digits]) ++digits;
  return digits < kMaxDigits && shifted(divisor - 2 * rest, kMaxDigits - digits) <= divisor;
}

}  // namespace

Fallible<Int128> calculateWide(Context& context, DecimalOperator operation, Int128 left, int32_t leftScale,
                               Int128 right, int32_t rightScale, ResultType type) {
  const bool divides = operation == DecimalOperator::Divide;
  if (right == 0 && (divides || operation == DecimalOperator::Modulo))
    return failDivisionByZero(context, left, leftScale);
  const Decimal first{left, kMaxDigits, leftScale};
  const Decimal second{right, kMaxDigits, rightScale};
  const Fraction exact = calculate(operation, first, second);

  const Wide dividend = shifted(absolute(exact.numerator), type.scale - exact.scale);
  const Wide divisor = shifted(absolute(exact.denominator), exact.scale - type.scale);
  Wide size = quotientOf(dividend, divisor);
  const Wide rest = dividend - size * divisor;
  if (2 * rest >= divisor || (divides && becomesTie(size, rest, divisor))) ++size;

  if (size >= kPowersOfTen[type.precision]) {
    return failOverflow(
        context, fmt::format("{} {} {}", toString(first), static_cast<char>(operation), toString(second)),
        type);
  }
  return withSign(static_cast<UInt128>(size), (exact.numerator < 0) != (exact.denominator < 0));
}

}  // namespace headrace::rt
