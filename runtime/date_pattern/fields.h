#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/values/calendar.h"

// What the letters of a pattern stand for. Names and weeks are those of Java's locale for the United States:
// a week begins on Sunday, and the first is the one that holds the first day.
namespace headrace::rt::dates {

enum class Field : uint8_t {
  // The everyday ones, in the order of Moment::everyday_.
  YearOfEra,
  Month,
  Day,
  Hour,
  Minute,
  Second,
  Nano,

  Era,  // 0 is BC
  Year,
  WeekYear,
  Quarter,
  WeekOfYear,
  WeekOfMonth,
  DayOfYear,
  Weekday,         // Sunday is 1
  IsoWeekday,      // Monday is 1
  WeekdayInMonth,  // 2 for the second Friday
  AlignedWeekday,  // 1 for the weekday of the month's first day
  JulianDay,       // since 1858-11-17

  HalfDay,    // 0 is AM
  DayPeriod,  // "in the morning"
  ClockHour,  // 1 to 24
  HourOfHalfDay,
  ClockHourOfHalfDay,  // 1 to 12
  Milli,
  MilliOfDay,
  NanoOfDay,
};
constexpr size_t kFieldCount = static_cast<size_t>(Field::NanoOfDay) + 1;

constexpr int64_t kJulianDayOfEpoch = 40'587;

/// A reading of a wall clock, taken apart.
class Moment {
 public:
  explicit Moment(Timestamp local)
      : days_(floorDivide(local.millis, kMillisPerDay)),
        millis_(floorRemainder(local.millis, kMillisPerDay)),
        date_(civilFromDays(days_)),
        everyday_{static_cast<uint32_t>(date_.year > 0 ? date_.year : 1 - date_.year),
                  date_.month,
                  date_.day,
                  millis_ / kMillisPerHour,
                  millis_ / kMillisPerMinute % 60,
                  millis_ / 1000 % 60,
                  millis_ % 1000 * kNanosPerMilli + local.nanos} {}

  int64_t operator[](Field field) const {
    return field <= Field::Nano ? everyday_[static_cast<size_t>(field)] : rare(field);
  }

 private:
  int64_t rare(Field field) const;

  int64_t days_;
  uint32_t millis_;
  CivilDate date_;
  uint32_t everyday_[7];
};

/// In full, abbreviated, and narrow.
struct Name {
  std::string_view forms[3];
};

struct FieldNames {
  int64_t first;  // the value that the first name stands for
  std::span<const Name> names;
};
FieldNames namesOf(Field field);

/// The Sunday on or before a day.
constexpr int64_t startOfWeek(int64_t days) { return days - daysSinceSunday(days); }

}  // namespace headrace::rt::dates
