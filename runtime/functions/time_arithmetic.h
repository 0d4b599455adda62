#pragma once

#include <limits>

#include "runtime/declare.h"
#include "runtime/functions/arithmetic.h"
#include "runtime/values/calendar.h"

// Family: Dates and times
namespace headrace::rt {

template <class T>
concept Interval = OneOf<T, Months, Millis>;
template <class T>
concept TimePoint = Temporal<T> || OneOf<T, Instant>;

[[gnu::cold]] Failure failInterval(Context& context, double length, const char* unit);
[[gnu::cold]] Failure failTooManyUnits(Context& context, int64_t count, int64_t most);

/// The interval in the other direction.
template <Interval T>
HEADRACE_SCALAR(Names("-"))
T negateInterval(T interval) { return {negate(interval.count)}; }

/// The two intervals together.
template <Interval T>
HEADRACE_SCALAR(Names("+"), Example("INTERVAL '1' DAY + INTERVAL '90' MINUTE", "+1 01:30:00.000"))
T addIntervals(T left, T right) { return {add(left.count, right.count)}; }

/// What the first interval is longer than the second.
template <Interval T>
HEADRACE_SCALAR(Names("-"))
T subtractIntervals(T left, T right) { return {subtract(left.count, right.count)}; }

/// An interval so many times as long.
template <Interval T>
HEADRACE_SCALAR(Names("*"), Example("INTERVAL '7' MONTH * 2", "+1-02"))
T scaleInterval(T interval, int64_t factor) {
  return {multiply(interval.count, static_cast<decltype(interval.count)>(factor))};
}

/// The same, with the factor first.
template <Interval T>
HEADRACE_SCALAR(Names("*"))
T scaleInterval(int64_t factor, T interval) { return scaleInterval(interval, factor); }

/// The interval of `length` months or milliseconds, to the nearest one.
template <Interval T>
Fallible<T> nearestInterval(Context& context, double length) {
  using Count = decltype(T::count);
  const double rounded = __builtin_round(length);
  if (!(__builtin_fabs(rounded) < static_cast<double>(std::numeric_limits<Count>::max())))
    return failInterval(context, length, OneOf<T, Months> ? "months" : "milliseconds");
  return T{static_cast<Count>(rounded)};
}

/// With a fraction, the result is rounded to a month or a millisecond.
template <Interval T>
HEADRACE_SCALAR(Names("*"))
Fallible<T> stretchInterval(Context& context, T interval, double factor) {
  return nearestInterval<T>(context, static_cast<double>(interval.count) * factor);
}

/// The same, with the factor first.
template <Interval T>
HEADRACE_SCALAR(Names("*"))
Fallible<T> stretchInterval(Context& context, double factor, T interval) {
  return stretchInterval(context, interval, factor);
}

/// A part of an interval, rounded to a month or a millisecond.
template <Interval T>
HEADRACE_SCALAR(Names("/"), Example("INTERVAL '1' DAY / 16", "+0 01:30:00.000"))
Fallible<T> divideInterval(Context& context, T interval, double divisor) {
  return nearestInterval<T>(context, static_cast<double>(interval.count) / divisor);
}

/// The time that is an interval later. A day past the end of the month becomes its last. A DATE moves by
/// whole days only, a TIME wraps around at midnight, and a TIMESTAMP_LTZ moves by the calendar of UTC.
template <TimePoint T, Interval By>
HEADRACE_SCALAR(Names("+"), Returns::FirstArgument,
                Example("DATE '2024-01-31' + INTERVAL '1' MONTH", "2024-02-29"))
T addInterval(T value, [[maybe_unused]] By interval) {
  constexpr bool kMonths = OneOf<By, Months>;
  if constexpr (OneOf<T, Date>) {
    if constexpr (kMonths) return {static_cast<int32_t>(dayPlusMonths(value.days, interval.count))};
    return {static_cast<int32_t>(value.days + interval.count / kMillisPerDay)};
  } else if constexpr (OneOf<T, Time>) {
    if constexpr (kMonths) return value;
    return {timeOfDay(value.millis + interval.count % kMillisPerDay, 3).millis, value.precision};
  } else {
    return {kMonths ? plusMonths(value.millis, interval.count) : add<int64_t>(value.millis, interval.count),
            value.nanos, value.precision};
  }
}

/// The same, with the interval first.
template <Interval By, TimePoint T>
HEADRACE_SCALAR(Names("+"), Returns::SecondArgument)
T addToInterval(By interval, T value) { return addInterval(value, interval); }

/// The time that is an interval earlier.
template <TimePoint T, Interval By>
HEADRACE_SCALAR(Names("-"), Returns::FirstArgument,
                Example("TIME '00:10:00' - INTERVAL '1' HOUR", "23:10:00"))
T subtractInterval(T value, By interval) { return addInterval(value, negateInterval(interval)); }

/// For TIMESTAMPADD: so many units, of which there may be at most `most` in either direction.
template <Interval T>
HEADRACE_SCALAR(Names("$UNITS"))
Fallible<T> intervalOfUnits(Context& context, int64_t count, T unit, int64_t most) {
  if (count < -most || count > most) return failTooManyUnits(context, count, most);
  return scaleInterval(unit, count);
}

/// For TIMESTAMPADD with a unit that no interval holds.
template <OneOf<Timestamp, Instant> T>
HEADRACE_SCALAR(Names("$ADD_NANOSECONDS"), Returns::Given)
T addNanos(T value, int64_t count, int64_t unit) {
  const int64_t perMilli = kNanosPerMilli / unit;
  const int64_t nanos = value.nanos + floorRemainder(count, perMilli) * unit;
  return {add(value.millis, floorDivide(count, perMilli) + nanos / kNanosPerMilli),
          static_cast<int32_t>(nanos % kNanosPerMilli), value.precision};
}

// These serve TIMESTAMPDIFF and `(a - b) DAY`. Each counts whole units, towards zero.

template <OneOf<Timestamp, Instant> T>
HEADRACE_SCALAR(Names("$MONTHS_BETWEEN"))
int64_t countMonths(T from, T to) { return monthsBetween(from.millis, to.millis); }

template <OneOf<Timestamp, Instant> T>
HEADRACE_SCALAR(Names("$MILLISECONDS_BETWEEN"))
int64_t countMillis(T from, T to) { return subtract(to.millis, from.millis); }

template <OneOf<Timestamp, Instant> T>
HEADRACE_SCALAR(Names("$NANOSECONDS_BETWEEN"))
int64_t countNanos(T from, T to) {
  return add<int64_t>(multiply<int64_t>(countMillis(from, to), kNanosPerMilli), to.nanos - from.nanos);
}

}  // namespace headrace::rt
