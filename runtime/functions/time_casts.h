#pragma once

#include "runtime/declare.h"
#include "runtime/values/calendar.h"

// Family: Casts
namespace headrace::rt {

/// A DATE stands for its midnight, and a TIME for that time on 1970-01-01. Digits of the fraction that the
/// type has no room for are dropped.
template <Temporal From>
HEADRACE_SCALAR(Names("CAST"), Returns::Given,
                Example("CAST(DATE '2024-02-29' AS TIMESTAMP(0))", "2024-02-29 00:00:00"))
Timestamp castToTimestamp(From value, ResultType type) {
  if constexpr (OneOf<From, Date>) {
    return {int64_t{value.days} * kMillisPerDay, 0, type.precision};
  } else if constexpr (OneOf<From, Time>) {
    return withPrecision({value.millis, 0, value.precision}, type.precision);
  } else {
    return withPrecision(value, type.precision);
  }
}

/// The time of day.
template <OneOf<Time, Timestamp> From>
HEADRACE_SCALAR(Names("CAST"), Returns::Given)
Time castToTime(From value, ResultType type) { return timeOfDay(value.millis, type.precision); }

/// The day.
HEADRACE_SCALAR(Names("CAST"), Returns::Given)
inline Date castToDate(Timestamp value) {
  return {static_cast<int32_t>(floorDivide(value.millis, kMillisPerDay))};
}

/// The instant at which clocks in the session's time zone show this. A time that daylight saving skips moves
/// forward by the gap, and one that it repeats is the earlier.
template <Temporal From>
HEADRACE_SCALAR(Names("CAST"), Returns::Given, Effects::Stable)
Instant castToInstant(Context& context, From value, ResultType type) {
  return context.session.zone.toInstant(castToTimestamp(value, type));
}

/// What clocks in the session's time zone show at the instant.
template <Temporal To>
HEADRACE_SCALAR(Names("CAST"), Returns::Given, Effects::Stable)
To castFromInstant(Context& context, Instant value, [[maybe_unused]] ResultType type) {
  const Timestamp local = context.session.zone.toLocal(value);
  if constexpr (OneOf<To, Date>) {
    return castToDate(local);
  } else if constexpr (OneOf<To, Time>) {
    return castToTime(local, type);
  } else {
    return castToTimestamp(local, type);
  }
}

/// The same instant with another precision.
HEADRACE_SCALAR(Names("CAST"), Returns::Given)
inline Instant castInstant(Instant value, ResultType type) { return withPrecision(value, type.precision); }

/// A literal TIMESTAMP WITH LOCAL TIME ZONE is written in UTC.
HEADRACE_SCALAR(Names("$IN_UTC"), Returns::Given)
inline Instant inUtc(Timestamp value) { return {value.millis, value.nanos, value.precision}; }

}  // namespace headrace::rt
