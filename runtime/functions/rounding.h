#pragma once

#include <algorithm>

#include "runtime/declare.h"
#include "runtime/functions/failures.h"
#include "runtime/values/decimal.h"

namespace headrace::rt {

/// The greatest whole number that is not above `value`.
template <Number T>
HEADRACE_SCALAR(Names("FLOOR"), Returns::DecimalWhole)
T roundDown(T value) {
  if constexpr (OneOf<T, Decimal>) {
    const Int128 unit = kPowersOfTen[value.scale];
    const bool negative = value.unscaled < 0;
    return {withSign(divideMagnitudes(magnitude(value.unscaled) + (negative ? unit - 1 : 0), unit), negative),
            value.precision, 0};
  } else if constexpr (Floating<T>) {
    return __builtin_elementwise_floor(value);
  } else {
    return value;
  }
}

/// The least whole number that is not below `value`.
template <Number T>
HEADRACE_SCALAR(Names("CEIL", "CEILING"), Returns::DecimalWhole)
T roundUp(T value) {
  if constexpr (OneOf<T, Decimal>) {
    return {-roundDown(Decimal{-value.unscaled, value.precision, value.scale}).unscaled, value.precision, 0};
  } else if constexpr (Floating<T>) {
    return __builtin_elementwise_ceil(value);
  } else {
    return value;
  }
}

/// `value` with at most `places` places. Its scale may then be negative.
inline Decimal roundToPlaces(Decimal value, int32_t places) {
  if (places >= value.scale) return value;
  // Rounding to any more than one digit beyond all of them gives the same zero.
  return *rescale(value, {kMaxDigits, std::max(places, value.scale - kMaxDigits - 1)});
}

double roundPrintedDigits(double value, int32_t places);

/// Rounds to `places` after the point, or before it if that is negative. A tie goes away from zero, and is
/// judged by the digits that the number prints: ROUND(1.005e0, 2) is 1.01.
template <Machine T>
HEADRACE_SCALAR(Names("ROUND"))
T roundTo(T value, int32_t places) {
  if constexpr (Floating<T>) {
    return static_cast<T>(roundPrintedDigits(value, places));
  } else {
    return static_cast<T>(rescale(roundToPlaces(toDecimal(value), places), {kMaxDigits, 0})->unscaled);
  }
}

/// Rounds to `places` after the point, or before it if that is negative: ROUND(-1.25, 1) is -1.3.
HEADRACE_SCALAR(Names("ROUND"), Returns::DecimalRounded)
inline Fallible<Decimal> roundTo(Context& context, Decimal value, int32_t places, ResultType type) {
  if (const auto rounded = rescale(roundToPlaces(value, places), type)) return *rounded;
  return failRounding(context, value.unscaled, value.scale, places, type);
}

/// Rounds to a whole number: ROUND(2.5) is 3.
template <Number T>
HEADRACE_SCALAR(Names("ROUND"), Returns::DecimalRounded)
T roundToWhole(T value) {
  if constexpr (OneOf<T, Decimal>) {
    return roundToPlaces(value, 0);
  } else {
    return roundTo(value, 0);
  }
}

}  // namespace headrace::rt
