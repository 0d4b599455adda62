#pragma once

#include "runtime/declare.h"
#include "runtime/functions/arithmetic.h"
#include "runtime/functions/time_casts.h"

// Family: Dates and times
namespace headrace::rt {

/// A unit is a constant in generated code, so only its own case is left of each function here. The binder
/// checks that the value has the unit.
enum class TimeUnit : uint8_t {
  Millennium,
  Century,
  Decade,
  Year,
  Quarter,
  Month,
  Week,
  Day,
  Hour,
  Minute,
  Second,
  Millisecond,
  Microsecond,
  Nanosecond,
  // For EXTRACT only.
  Doy,
  Dow,
  Isodow,
  Isoyear,
  Epoch,
};

/// A field of the time of day, or of what an interval has beyond its days.
constexpr int64_t clockField(TimeUnit unit, int64_t millis, int32_t nanos) {
  switch (unit) {
    case TimeUnit::Hour: return millis / kMillisPerHour;
    case TimeUnit::Minute: return millis / kMillisPerMinute % 60;
    case TimeUnit::Second: return millis / 1000 % 60;
    case TimeUnit::Millisecond: return millis % 1000;
    case TimeUnit::Microsecond: return millis % 1000 * 1000 + nanos / 1000;
    default: return millis % 1000 * kNanosPerMilli + nanos;
  }
}

/// The first century has the years 1 to 100, and the one before it is number -1.
constexpr int64_t ordinalOfYears(int64_t year, int64_t years) {
  return (year > 0 ? year + years - 1 : year - years + 1) / years;
}

/// A field of a time: MILLENNIUM, CENTURY, DECADE, YEAR, QUARTER, MONTH, DAY, HOUR, MINUTE or SECOND; the
/// fraction of the second as MILLISECOND, MICROSECOND or NANOSECOND; DOY, the day of the year; DOW, from 1
/// for Sunday; by ISO 8601 WEEK, ISOYEAR and ISODOW, from 1 for Monday; or EPOCH, the seconds since 1970.
template <Temporal T>
HEADRACE_SCALAR(Names("EXTRACT"), Example("EXTRACT(DOY FROM DATE '2024-02-29')", "60"))
int64_t extract(TimeUnit unit, T value) {
  const Timestamp time = castToTimestamp(value, {9, 0});
  const int64_t days = floorDivide(time.millis, kMillisPerDay);
  const CivilDate date = civilFromDays(days);
  // A week belongs to the year of its Thursday.
  const int64_t thursday = days - daysSinceSunday(days - 1) + 3;
  switch (unit) {
    case TimeUnit::Millennium: return ordinalOfYears(date.year, 1000);
    case TimeUnit::Century: return ordinalOfYears(date.year, 100);
    case TimeUnit::Decade: return date.year / 10;
    case TimeUnit::Year: return date.year;
    case TimeUnit::Quarter: return (date.month + 2) / 3;
    case TimeUnit::Month: return date.month;
    case TimeUnit::Week: return (dayOfYear(thursday) + 6) / 7;
    case TimeUnit::Day: return date.day;
    case TimeUnit::Doy: return dayOfYear(days);
    case TimeUnit::Dow: return daysSinceSunday(days) + 1;
    case TimeUnit::Isodow: return daysSinceSunday(days - 1) + 1;
    case TimeUnit::Isoyear: return civilFromDays(thursday).year;
    case TimeUnit::Epoch: return floorDivide(time.millis, 1000);
    default:
      return clockField(unit, static_cast<uint32_t>(floorRemainder(time.millis, kMillisPerDay)), time.nanos);
  }
}

/// A field of what clocks show in the session's time zone. As in Flink, EPOCH too counts that reading.
HEADRACE_SCALAR(Names("EXTRACT"), Effects::Stable)
inline int64_t extract(Context& context, TimeUnit unit, Instant value) {
  return extract(unit, context.session.zone.toLocal(value));
}

/// A field of an interval, from MILLENNIUM to MONTH. It has the interval's sign.
HEADRACE_SCALAR(Names("EXTRACT"))
inline int64_t extract(TimeUnit unit, Months interval) {
  switch (unit) {
    case TimeUnit::Millennium: return interval.count / 12'000;
    case TimeUnit::Century: return interval.count / 1200;
    case TimeUnit::Decade: return interval.count / 120;
    case TimeUnit::Year: return interval.count / 12;
    case TimeUnit::Quarter: return (interval.count % 12 - 1) / 3 + 1;
    default: return interval.count % 12;
  }
}

/// A field of an interval, from DAY to NANOSECOND, or all of its seconds as EPOCH.
HEADRACE_SCALAR(Names("EXTRACT"), Example("EXTRACT(HOUR FROM INTERVAL '30' HOUR)", "6"))
inline int64_t extract(TimeUnit unit, Millis interval) {
  if (unit == TimeUnit::Epoch) return interval.count / 1000;
  if (unit == TimeUnit::Day) return interval.count / kMillisPerDay;
  return clockField(unit, interval.count % kMillisPerDay, 0);
}

/// The start of the unit that holds a time, or with `later` of 1, of the one after it.
constexpr Timestamp startOfUnit(TimeUnit unit, Timestamp time, int64_t later) {
  const int64_t days = floorDivide(time.millis, kMillisPerDay);
  const auto round = [&](int64_t value, int64_t size, int64_t origin = 0) {
    return static_cast<uint64_t>(value) - floorRemainder(value - origin, size) + later * size;
  };
  const auto at = [&](uint64_t millis) { return Timestamp{static_cast<int64_t>(millis), 0, time.precision}; };
  const auto months = [&](int64_t size, int64_t origin = 0) {
    const auto month = static_cast<int64_t>(round(monthOfDay(days), size, origin));
    return at(static_cast<uint64_t>(startOfMonth(month)) * kMillisPerDay);
  };
  switch (unit) {
    case TimeUnit::Millennium: return months(12'000, 12);
    case TimeUnit::Century: return months(1200, 12);
    case TimeUnit::Decade: return months(120);
    case TimeUnit::Year: return months(12);
    case TimeUnit::Quarter: return months(3);
    case TimeUnit::Month: return months(1);
    case TimeUnit::Week: return at(round(days, 7, 3) * kMillisPerDay);
    case TimeUnit::Day: return at(round(time.millis, kMillisPerDay));
    case TimeUnit::Hour: return at(round(time.millis, kMillisPerHour));
    case TimeUnit::Minute: return at(round(time.millis, kMillisPerMinute));
    case TimeUnit::Second: return at(round(time.millis, 1000));
    case TimeUnit::Millisecond: return at(round(time.millis, 1));
    default:
      const uint64_t nanos = round(time.nanos, unit == TimeUnit::Microsecond ? 1000 : 1);
      return {add<int64_t>(time.millis, nanos == kNanosPerMilli),
              static_cast<int32_t>(nanos % kNanosPerMilli), time.precision};
  }
}

template <bool Up, Temporal T>
T roundTime(T value, TimeUnit unit) {
  Timestamp time = castToTimestamp(value, {9, 0});
  if constexpr (Up) {
    // The unit after the one that holds the nanosecond before.
    time = {subtract<int64_t>(time.millis, time.nanos == 0),
            (time.nanos == 0 ? kNanosPerMilli : time.nanos) - 1, 9};
  }
  time = startOfUnit(unit, time, Up);
  if constexpr (OneOf<T, Date>) {
    return castToDate(time);
  } else if constexpr (OneOf<T, Time>) {
    return {timeOfDay(time.millis, 3).millis, value.precision};
  } else {
    return {time.millis, time.nanos, value.precision};
  }
}

template <bool Up>
Instant roundTime(const TimeZone& zone, Instant value, TimeUnit unit) {
  const Timestamp local = zone.toLocal(value);
  const Timestamp rounded = roundTime<Up>(local, unit);
  // Within a day the offset stays, so that the two hours that are both called 2 o'clock stay apart.
  if (unit <= TimeUnit::Day && rounded.millis != local.millis) return zone.toInstant(rounded);
  return {add(value.millis, subtract(rounded.millis, local.millis)), rounded.nanos, value.precision};
}

/// FLOOR(time TO unit): the start of the unit, from MILLENNIUM to NANOSECOND. A WEEK starts on Sunday.
template <Temporal T>
HEADRACE_SCALAR(Names("FLOOR"), Returns::FirstArgument,
                Example("FLOOR(DATE '2024-08-15' TO QUARTER)", "2024-07-01"))
T floorTime(T value, TimeUnit unit) { return roundTime<false>(value, unit); }

/// The same, in the session's time zone.
HEADRACE_SCALAR(Names("FLOOR"), Returns::FirstArgument, Effects::Stable)
inline Instant floorInstant(Context& context, Instant value, TimeUnit unit) {
  return roundTime<false>(context.session.zone, value, unit);
}

/// CEIL(time TO unit): the first start of a unit that is not before the time.
template <Temporal T>
HEADRACE_SCALAR(Names("CEIL", "CEILING"), Returns::FirstArgument,
                Example("CEIL(TIME '13:45:27' TO MINUTE)", "13:46:00"))
T ceilTime(T value, TimeUnit unit) { return roundTime<true>(value, unit); }

/// The same, in the session's time zone.
HEADRACE_SCALAR(Names("CEIL", "CEILING"), Returns::FirstArgument, Effects::Stable)
inline Instant ceilInstant(Context& context, Instant value, TimeUnit unit) {
  return roundTime<true>(context.session.zone, value, unit);
}

}  // namespace headrace::rt
