#pragma once

#include "runtime/declare.h"
#include "runtime/values/calendar.h"
#include "runtime/values/decimal.h"

// Family: Dates and times
namespace headrace::rt {

[[gnu::cold]] Failure failEpochPrecision(Context& context, int32_t precision);

/// `count` times `unit` milliseconds after 1970-01-01 UTC, within the years 0 to 9999.
template <OneOf<int64_t, double, Decimal> T>
std::optional<Instant> instantAfter(T count, int32_t unit) {
  constexpr int64_t kFirst = daysFromCivil({0, 1, 1}) * kMillisPerDay;
  if constexpr (OneOf<T, Decimal>) {
    if (!fitsDigits(count, std::min(count.scale + 15, kMaxDigits))) return std::nullopt;
    const int32_t shift = (unit == 1 ? 0 : 3) - count.scale;
    const Int128 millis = shift >= 0 ? count.unscaled * kPowersOfTen[shift]
                                     : divideTowardZero(count.unscaled, kPowersOfTen[-shift]);
    return instantAfter(static_cast<int64_t>(millis), 1);
  } else {
    const bool inRange =
        count >= static_cast<T>(kFirst / unit) && count < static_cast<T>(kEndOfYear9999 / unit);
    return inRange ? std::optional(Instant{static_cast<int64_t>(count * unit), 0, 3}) : std::nullopt;
  }
}

/// The instant that is so many milliseconds after 1970-01-01 UTC. NULL outside the years 0 to 9999.
template <OneOf<int64_t, double, Decimal> T>
HEADRACE_SCALAR(Names("TO_TIMESTAMP_LTZ"), Precision(3))
std::optional<Instant> fromEpochMillis(T millis) { return instantAfter(millis, 1); }

/// The same for seconds if the precision is 0, and for milliseconds if it is 3.
template <OneOf<int64_t, double, Decimal> T>
HEADRACE_SCALAR(Names("TO_TIMESTAMP_LTZ"), Precision(3),
                Example("TO_TIMESTAMP_LTZ(1000000000, 0)", "2001-09-09 01:46:40.000"))
Fallible<std::optional<Instant>> fromEpoch(Context& context, T count, int32_t precision) {
  if (precision != 0 && precision != 3) return failEpochPrecision(context, precision);
  return instantAfter(count, precision == 0 ? 1000 : 1);
}

}  // namespace headrace::rt
