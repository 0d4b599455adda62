#include "runtime/date_pattern/resolve.h"

#include <algorithm>
#include <cstdlib>
#include <initializer_list>

namespace headrace::rt::dates {
namespace {

using enum Field;

/// Within these, no sum of fields overflows a Timestamp.
constexpr int64_t kFurthestYear = 200'000'000;
constexpr int64_t kNanosPerDay = int64_t{kMillisPerDay} * kNanosPerMilli;

bool isBetween(int64_t value, int64_t least, int64_t most) { return value >= least && value <= most; }

int64_t yearOf(const Fields& fields) {
  if (!fields.has(YearOfEra)) return fields.get(Year, 1970);
  return fields.get(Era, fields.get(Year, 1) > 0) == 0 ? 1 - fields.get(YearOfEra) : fields.get(YearOfEra);
}

int64_t firstDayOf(int64_t year, int64_t month) { return startOfMonth(year * 12 + month - 1); }

int64_t dayInWeek(int64_t firstDay, int64_t week, int64_t weekday) {
  return startOfWeek(firstDay) + 7 * (week - 1) + weekday - 1;
}

/// Whether the fields from `first` to `last` that the text gave are those of `moment`.
bool agree(const Fields& fields, const Moment& moment, Field first, Field last) {
  for (auto field = first; field <= last; field = static_cast<Field>(static_cast<int>(field) + 1)) {
    if (fields.has(field) && fields.get(field) != moment[field]) return false;
  }
  return true;
}

std::optional<int64_t> dayByRareFields(const Fields& fields, std::optional<int64_t> year) {
  const auto count = [&](Field field) {
    return std::clamp(fields.get(field), -kFurthestYear, kFurthestYear);
  };
  if (fields.has(JulianDay)) return count(JulianDay) - kJulianDayOfEpoch;
  if (year && fields.has(DayOfYear)) return firstDayOf(*year, 1) + count(DayOfYear) - 1;
  if (!fields.has(Weekday)) return std::nullopt;
  if (fields.has(WeekYear) && fields.has(WeekOfYear))
    return dayInWeek(firstDayOf(count(WeekYear), 1), count(WeekOfYear), count(Weekday));
  if (year && fields.has(Month) && fields.has(WeekOfMonth))
    return dayInWeek(firstDayOf(*year, count(Month)), count(WeekOfMonth), count(Weekday));
  return std::nullopt;
}

struct StrictDate {
  int64_t days;
  bool complete;
};

std::optional<StrictDate> strictDate(const Fields& fields) {
  const int64_t year = yearOf(fields);
  const int64_t month = fields.get(Month, 1);
  const int64_t day = fields.get(Day, 1);
  if (std::abs(year) > kFurthestYear || fields.get(YearOfEra, 1) < 1 || !isBetween(month, 1, 12) ||
      !isBetween(day, 1, 31)) {
    return std::nullopt;
  }
  const bool hasYear = fields.has(Year) || fields.has(YearOfEra);
  const int64_t last = daysInMonth(static_cast<int32_t>(year), month);
  const int64_t firstDay = daysFromCivil({static_cast<int32_t>(year), static_cast<uint32_t>(month), 1});
  const bool byDay = hasYear && fields.has(Month) && fields.has(Day);
  int64_t days = firstDay + std::min(day, last) - 1;
  if (byDay && fields.onlyEveryday()) return StrictDate{days, true};

  if (!byDay) {
    const std::optional<int64_t> found =
        dayByRareFields(fields, hasYear ? std::optional(year) : std::nullopt);
    if (!found) return day <= last ? std::optional(StrictDate{days, false}) : std::nullopt;
    days = *found;
  }
  const Moment moment({days * kMillisPerDay, 0, 3});
  if (!agree(fields, moment, YearOfEra, byDay ? Month : Day) || !agree(fields, moment, Era, JulianDay))
    return std::nullopt;
  return StrictDate{days, true};
}

/// Negative when a field is out of range.
int64_t strictHour(const Fields& fields) {
  if (fields.has(Hour)) return fields.get(Hour);
  if (fields.has(ClockHour)) return fields.get(ClockHour) <= 24 ? fields.get(ClockHour) % 24 : -1;
  if (!fields.has(HourOfHalfDay) && !fields.has(ClockHourOfHalfDay)) return 0;
  const int64_t hour = fields.get(HourOfHalfDay, fields.get(ClockHourOfHalfDay));
  if (!isBetween(hour, 0, fields.has(HourOfHalfDay) ? 11 : 12)) return -1;
  if (!fields.has(DayPeriod)) return fields.has(HalfDay) ? hour % 12 + 12 * fields.get(HalfDay) : 0;
  const Moment morning({hour % 12 * kMillisPerHour + fields.get(Minute) % 60 * kMillisPerMinute, 0, 3});
  return hour % 12 + (morning[DayPeriod] == fields.get(DayPeriod) ? 0 : 12);
}

/// Since midnight.
std::optional<int64_t> strictNanos(const Fields& fields) {
  if (fields.has(NanoOfDay) || fields.has(MilliOfDay)) {
    const int64_t millis = std::min<int64_t>(fields.get(MilliOfDay), kMillisPerDay);
    const int64_t nanos = fields.get(NanoOfDay, millis * kNanosPerMilli);
    return nanos < kNanosPerDay ? std::optional(nanos) : std::nullopt;
  }
  const int64_t hour = strictHour(fields);
  if (!isBetween(hour, 0, 24) || !isBetween(fields.get(Minute), 0, 59) ||
      !isBetween(fields.get(Second), 0, 59) || fields.get(Nano) >= kNanosPerSecond) {
    return std::nullopt;
  }
  const int64_t nanos =
      ((hour * 60 + fields.get(Minute)) * 60 + fields.get(Second)) * kNanosPerSecond + fields.get(Nano);
  return nanos <= kNanosPerDay ? std::optional(nanos) : std::nullopt;
}

Field latest(const Fields& fields, std::initializer_list<Field> candidates) {
  return std::ranges::max(candidates, {}, [&](Field field) { return fields.order(field); });
}

int64_t lenientDays(const Fields& fields) {
  const Field given = latest(fields, {Weekday, IsoWeekday});
  const int64_t weekday = floorRemainder(fields.get(given, 1) - (given == Weekday), 7) + 1;
  if (fields.order(WeekYear) > fields.order(YearOfEra))
    return dayInWeek(firstDayOf(fields.get(WeekYear), 1), fields.get(WeekOfYear, 1), weekday);

  const int64_t year = yearOf(fields);
  const int64_t firstDay = firstDayOf(year, fields.get(Month, 1));
  // A week counts only beside a weekday, or for lack of anything else.
  Field way = latest(fields, {Day, DayOfYear});
  if (fields.has(given) || !fields.has(way)) {
    const Field week = latest(fields, {WeekdayInMonth, WeekOfMonth, WeekOfYear});
    const uint32_t order = std::max(fields.order(week), fields.order(given));
    if ((fields.has(week) || !fields.has(way)) && order > fields.order(way)) way = week;
  }
  switch (way) {
    case DayOfYear: return firstDayOf(year, 1) + fields.get(way) - 1;
    case WeekOfYear: return dayInWeek(firstDayOf(year, 1), fields.get(way), weekday);
    case WeekOfMonth: return dayInWeek(firstDay, fields.get(way), weekday);
    case WeekdayInMonth:
      return firstDay + floorRemainder(weekday - 1 - daysSinceSunday(firstDay), 7) +
             7 * (fields.get(way, 1) - 1);
    default: return firstDay + fields.get(Day, 1) - 1;
  }
}

int64_t lenientHour(const Fields& fields) {
  const Field whole = latest(fields, {Hour, ClockHour});
  const Field half = latest(fields, {HourOfHalfDay, ClockHourOfHalfDay});
  const bool halfWins = fields.has(half) && fields.has(HalfDay) &&
                        fields.order(latest(fields, {half, HalfDay})) > fields.order(whole);
  if (fields.has(whole) && !halfWins)
    return whole == ClockHour && fields.get(whole) == 24 ? 0 : fields.get(whole);
  return (half == ClockHourOfHalfDay && fields.get(half) == 12 ? 0 : fields.get(half)) +
         12 * fields.get(HalfDay);
}

}  // namespace

std::optional<Timestamp> resolveStrictly(const Fields& fields) {
  const std::optional<StrictDate> date = strictDate(fields);
  const std::optional<int64_t> nanos = strictNanos(fields);
  if (!date || !nanos) return std::nullopt;
  const uint64_t inDay = date->complete ? *nanos : *nanos % kNanosPerDay;
  const Timestamp local{date->days * kMillisPerDay + static_cast<int64_t>(inDay / kNanosPerMilli),
                        static_cast<int32_t>(inDay % kNanosPerMilli), 9};
  const bool wholeDay = fields.get(Hour, 24) < 24 || fields.has(NanoOfDay) || fields.has(MilliOfDay);
  if (fields.onlyEveryday() || !wholeDay) return local;
  const Moment moment(local);
  const bool consistent = agree(fields, moment, Hour, Second) && agree(fields, moment, HalfDay, NanoOfDay);
  return consistent ? std::optional(local) : std::nullopt;
}

std::optional<Timestamp> resolveLeniently(const Fields& fields) {
  if (std::max(std::abs(yearOf(fields)), std::abs(fields.get(WeekYear))) > kFurthestYear / 2)
    return std::nullopt;
  const int64_t minutes = (lenientDays(fields) * 24 + lenientHour(fields)) * 60 + fields.get(Minute);
  return Timestamp{(minutes * 60 + fields.get(Second)) * 1000 + fields.get(Milli), 0, 3};
}

}  // namespace headrace::rt::dates
