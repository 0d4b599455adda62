#pragma once

#include "runtime/declare.h"
#include "runtime/functions/arithmetic.h"
#include "runtime/values/calendar.h"

namespace headrace::rt {

/// A DATE stands for its midnight, and a TIME for that time on 1970-01-01. Digits of the fraction that the
/// type has no room for are dropped.
template <Temporal From>
HEADRACE_SCALAR(Names("CAST"), Returns::Given)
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

/// The timestamp that is an interval of days, hours, minutes and seconds later.
HEADRACE_SCALAR(Names("+"), Returns::FirstArgument)
inline Timestamp addInterval(Timestamp value, Millis interval) {
  return {add(value.millis, interval.count), value.nanos, value.precision};
}

/// The same, with the interval first.
HEADRACE_SCALAR(Names("+"), Returns::SecondArgument)
inline Timestamp addInterval(Millis interval, Timestamp value) { return addInterval(value, interval); }

/// The timestamp that is an interval of days, hours, minutes and seconds earlier.
HEADRACE_SCALAR(Names("-"), Returns::FirstArgument)
inline Timestamp subtractInterval(Timestamp value, Millis interval) {
  return {subtract(value.millis, interval.count), value.nanos, value.precision};
}

}  // namespace headrace::rt
