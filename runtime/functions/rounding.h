// Family: Mathematics
#pragma once

#include <algorithm>

#include "runtime/declare.h"
#include "runtime/functions/failures.h"
#include "runtime/values/decimal.h"

namespace headrace::rt {

/// The greatest whole number that is not above `value`.
template <Number T>
HEADRACE_SCALAR(Names("FLOOR"), Returns::DecimalWhole, Example("FLOOR(-2.5)", "-3"))
T roundDown(T value) {
  if constexpr (OneOf<T, Decimal>) {
    const Int128 bias = narrowed(value) < 0 ? kPowersOfTen[value.scale] - 1 : 0;
    return {dropDigits(value, value.scale, bias), value.precision, 0};
  } else if constexpr (Floating<T>) {
    return __builtin_elementwise_floor(value);
  } else {
    return value;
  }
}

/// The least whole number that is not below `value`.
template <Number T>
HEADRACE_SCALAR(Names("CEIL", "CEILING"), Returns::DecimalWhole, Example("CEIL(-2.5)", "-2"))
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
  const int32_t scale = std::max(places, value.scale - kMaxDigits - 1);
  return *rescale(value, {std::clamp(value.precision - (value.scale - scale) + 1, 1, kMaxDigits), scale});
}

double roundPrintedDigits(double value, int32_t places);

/// Rounds to `places` after the point, or before it if that is negative. A tie goes away from zero, and is
/// judged by the digits that the number prints.
template <Machine T>
HEADRACE_SCALAR(Names("ROUND"), Example("ROUND(1.005e0, 2)", "1.01"))
T roundTo(T value, int32_t places) {
  if constexpr (Floating<T>) {
    if (const auto units = nearestUnits(value, places); units && !units->isNearTie()) [[likely]] {
      return static_cast<T>(static_cast<double>(units->count) / kDoublePowersOfTen[places]);
    }
    return static_cast<T>(roundPrintedDigits(value, places));
  } else {
    return static_cast<T>(rescale(roundToPlaces(toDecimal(value), places), {kMaxDigits, 0})->unscaled);
  }
}

/// Rounds to `places` after the point, or before it if that is negative. A DECIMAL keeps its scale unless
/// `places` is a literal.
HEADRACE_SCALAR(Names("ROUND"), Returns::DecimalRounded, Example("ROUND(-1.25, 1)", "-1.3"))
inline Fallible<Decimal> roundTo(Context& context, Decimal value, int32_t places, ResultType type) {
  if (const auto rounded = rescale(roundToPlaces(value, places), type)) return *rounded;
  return failRounding(context, value.unscaled, value.scale, places, type);
}

/// Rounds to a whole number.
template <Number T>
HEADRACE_SCALAR(Names("ROUND"), Returns::DecimalRounded, Example("ROUND(2.5)", "3"))
T roundToWhole(T value) {
  if constexpr (OneOf<T, Decimal>) {
    return roundToPlaces(value, 0);
  } else {
    return roundTo(value, 0);
  }
}

/// `value` without the digits past `places`. Its scale may then be negative.
inline Decimal truncateToPlaces(Decimal value, int32_t places) {
  if (places >= value.scale) return value;
  const auto dropped = static_cast<int32_t>(std::min<int64_t>(int64_t{value.scale} - places, kMaxDigits));
  return {dropDigits(value, dropped, 0), value.precision - dropped, value.scale - dropped};
}

double truncatePrintedDigits(double value, int32_t places);

/// Drops the digits past `places` after the point, or before it if that is negative. A FLOAT or DOUBLE goes
/// by the digits that it prints as a DOUBLE, rounded to 18 places.
template <Number T>
HEADRACE_SCALAR(Names("TRUNCATE"), Returns::DecimalRounded, Example("TRUNCATE(-1.279, 2)", "-1.27"))
T truncateTo(T value, int32_t places, ResultType type) {
  if constexpr (Floating<T>) {
    return static_cast<T>(truncatePrintedDigits(value, places));
  } else if constexpr (Integer<T>) {
    return static_cast<T>(truncateTo(toDecimal(value), places, {kMaxDigits, 0}).unscaled);
  } else {
    const Decimal kept = truncateToPlaces(value, places);
    return {kept.unscaled * kPowersOfTen[type.scale - kept.scale], type.precision, type.scale};
  }
}

/// Drops the fraction.
template <Number T>
HEADRACE_SCALAR(Names("TRUNCATE"), Returns::DecimalRounded)
T truncateToWhole(T value, ResultType type) { return truncateTo(value, 0, type); }

}  // namespace headrace::rt
