// Family: Casts
#pragma once

#include <limits>

#include "runtime/declare.h"
#include "runtime/functions/failures.h"
#include "runtime/values/decimal.h"

namespace headrace::rt {

/// Drops the fraction, as Java does: NaN is 0, and what is out of range becomes the nearest limit.
template <Integer To, Floating From>
To saturate(From value) {
  constexpr To kLeast = std::numeric_limits<To>::min();
  if (__builtin_elementwise_abs(value) < -static_cast<From>(kLeast)) [[likely]] {
    return static_cast<To>(value);
  }
  if (value > 0) return std::numeric_limits<To>::max();
  return value < 0 ? kLeast : 0;
}

/// An integer loses a fraction, and wraps around if it is too narrow; a FLOAT or DOUBLE stops at the limits
/// of INT or BIGINT first. Zero is FALSE and every other number is TRUE, which is 1.
template <class From, class To>
  requires(Number<From> || OneOf<From, bool>) && (Machine<To> || OneOf<To, bool>) && (!OneOf<From, To>)
HEADRACE_SCALAR(Names("CAST"), Returns::Given, Example("CAST(-8.9 AS INT)", "-8"))
To castNumber(From value) {
  if constexpr (OneOf<From, Decimal>) {
    if constexpr (Floating<To>) return static_cast<To>(toDouble(value));
    if constexpr (Integer<To>)
      return static_cast<To>(divideTowardZero(value.unscaled, kPowersOfTen[value.scale]));
    if constexpr (OneOf<To, bool>) return value.unscaled != 0;
  } else if constexpr (Floating<From> && Integer<To>) {
    return static_cast<To>(saturate<std::common_type_t<To, int32_t>>(value));
  } else {
    return static_cast<To>(value);
  }
}

/// Rounds a tie away from zero. A number with too many digits before the point is an error.
template <class From>
  requires Integer<From> || OneOf<From, bool, Decimal>
HEADRACE_SCALAR(Names("CAST"), Returns::Given, Example("CAST(6.785 AS DECIMAL(3, 2))", "6.79"))
Fallible<Decimal> castToDecimal(Context& context, From value, ResultType type) {
  Decimal exact{};
  if constexpr (OneOf<From, Decimal>) {
    exact = value;
  } else {
    exact = toDecimal<std::conditional_t<Integer<From>, From, int8_t>>(value);
  }
  if (const auto result = rescale(exact, type)) return *result;
  return failOverflow(context, exact.unscaled, exact.scale, type);
}

Fallible<Int128> castPrintedDigits(Context& context, double value, ResultType type);

/// Rounds the digits that the number prints as a DOUBLE: 0.045e0 becomes 0.05, although it is a little less.
template <Floating From>
HEADRACE_SCALAR(Names("CAST"), Returns::Given)
Fallible<Decimal> castToDecimal(Context& context, From value, ResultType type) {
  if (const auto units = nearestUnits(value, type.scale); units && !units->isNearTie()) [[likely]] {
    if (const auto result = rescale({units->count, 13, type.scale}, type)) return *result;
  }
  const Fallible<Int128> unscaled = castPrintedDigits(context, value, type);
  if (!unscaled.ok()) return Failure{};
  return Decimal{*unscaled, type.precision, type.scale};
}

}  // namespace headrace::rt
