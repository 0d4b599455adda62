#pragma once

#include <algorithm>
#include <cstdint>

#include "runtime/values/digits.h"
#include "runtime/values/values.h"

// The Gregorian calendar, extended backwards as in java.time.
namespace headrace::rt {

constexpr int32_t kMillisPerMinute = 60'000;
constexpr int32_t kMillisPerHour = 3'600'000;
constexpr int32_t kMillisPerDay = 86'400'000;
constexpr int32_t kNanosPerMilli = 1'000'000;
constexpr int32_t kNanosPerSecond = 1'000'000'000;

/// Both take a positive divisor.
constexpr int64_t floorDivide(int64_t value, int64_t divisor) {
  return value / divisor - (value % divisor < 0);
}
constexpr int64_t floorRemainder(int64_t value, int64_t divisor) {
  return value % divisor + (value % divisor < 0 ? divisor : 0);
}

struct CivilDate {
  int32_t year;
  uint32_t month;
  uint32_t day;
};

constexpr uint32_t daysInMonth(int32_t year, uint32_t month) {
  if (month != 2) return 30 + ((month + month / 8) & 1);
  return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28;
}

constexpr bool exists(CivilDate date) {
  // Nearly every day is one that every month has.
  return date.month - 1 < 12 && (date.day - 1 < 28 || date.day - 1 < daysInMonth(date.year, date.month));
}

// Both conversions count years from March, so that a leap day comes last, and from so long ago that
// nothing is negative. 400 years are always 146,097 days, and 5 months from March on are 153.
constexpr int64_t kErasBeforeYearZero = 1'000'000;
constexpr int64_t kDaysBeforeEpoch = kErasBeforeYearZero * 146'097 + 719'468;

constexpr int64_t daysFromCivil(CivilDate date) {
  const bool early = date.month <= 2;
  const uint64_t year = kErasBeforeYearZero * 400 + date.year - early;
  const uint32_t month = date.month + (early ? 9 : -3);
  const uint64_t centuries = year / 100;
  const uint32_t dayOfYear = (153 * month + 2) / 5 + date.day - 1;
  return static_cast<int64_t>(year * 365 + year / 4 - centuries + centuries / 4 + dayOfYear) -
         kDaysBeforeEpoch;
}

/// Takes the day of any Timestamp.
constexpr CivilDate civilFromDays(int64_t days) {
  const uint64_t quarterDays = 4 * (days + kDaysBeforeEpoch) + 3;
  const auto centuries = static_cast<int64_t>(quarterDays / 146'097);
  const uint32_t inCentury = quarterDays % 146'097 | 3;
  const uint32_t dayOfYear = inCentury % 1461 / 4;
  const uint32_t month = (5 * dayOfYear + 2) / 153;
  const bool early = month >= 10;
  return {static_cast<int32_t>(100 * centuries - kErasBeforeYearZero * 400 + inCentury / 1461 + early),
          month + (early ? -9 : 3), dayOfYear - (153 * month + 2) / 5 + 1};
}

constexpr int64_t kEndOfYear9999 = daysFromCivil({10'000, 1, 1}) * kMillisPerDay;

constexpr int64_t daysSinceSunday(int64_t days) { return floorRemainder(days + 4, 7); }

/// From 1.
constexpr int64_t dayOfYear(int64_t days) {
  return days - daysFromCivil({civilFromDays(days).year, 1, 1}) + 1;
}

// A month is numbered from January of the year 0.

constexpr int64_t monthOfDay(int64_t days) {
  const CivilDate date = civilFromDays(days);
  return int64_t{date.year} * 12 + date.month - 1;
}

constexpr CivilDate firstOfMonth(int64_t month) {
  return {static_cast<int32_t>(floorDivide(month, 12)), static_cast<uint32_t>(floorRemainder(month, 12) + 1),
          1};
}

constexpr int64_t startOfMonth(int64_t month) { return daysFromCivil(firstOfMonth(month)); }

/// A day that the other month lacks becomes its last.
constexpr int64_t dayPlusMonths(int64_t days, int64_t months) {
  const uint32_t day = civilFromDays(days).day;
  CivilDate date = firstOfMonth(monthOfDay(days) + months);
  date.day = day <= 28 ? day : std::min(day, daysInMonth(date.year, date.month));
  return daysFromCivil(date);
}

constexpr int64_t plusMonths(int64_t millis, int64_t months) {
  const uint64_t days = dayPlusMonths(floorDivide(millis, kMillisPerDay), months);
  return static_cast<int64_t>(days * kMillisPerDay + floorRemainder(millis, kMillisPerDay));
}

/// How many months can be added to the earlier of two times without passing the later; negative if that is
/// `to`.
int64_t monthsBetween(int64_t from, int64_t to);

/// Drops the digits of the fraction that `precision` has no room for, towards the past.
template <OneOf<Timestamp, Instant> T = Timestamp>
constexpr T withPrecision(T value, int32_t precision) {
  if (precision == 3) return {value.millis, 0, precision};
  if (precision < 3) {
    return {value.millis - floorRemainder(value.millis, static_cast<int64_t>(kPowersOfTen[3 - precision])), 0,
            precision};
  }
  return {value.millis, value.nanos - value.nanos % static_cast<int32_t>(kPowersOfTen[9 - precision]),
          precision};
}

constexpr Time timeOfDay(int64_t millis, int32_t precision) {
  const auto sinceMidnight = floorRemainder(millis, kMillisPerDay);
  return {static_cast<int32_t>(withPrecision({sinceMidnight, 0, 3}, precision).millis), precision};
}

}  // namespace headrace::rt
