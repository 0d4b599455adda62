#include "runtime/date_pattern/fields.h"

#include "base/check.h"

namespace headrace::rt::dates {
namespace {

// clang-format off
constexpr Name kEras[] = {{"Before Christ", "BC", "B"}, {"Anno Domini", "AD", "A"}};
constexpr Name kQuarters[] = {
    {"1st quarter", "Q1", "1"}, {"2nd quarter", "Q2", "2"}, {"3rd quarter", "Q3", "3"}, {"4th quarter", "Q4", "4"}};
constexpr Name kMonths[] = {
    {"January", "Jan", "J"}, {"February", "Feb", "F"}, {"March", "Mar", "M"}, {"April", "Apr", "A"},
    {"May", "May", "M"}, {"June", "Jun", "J"}, {"July", "Jul", "J"}, {"August", "Aug", "A"},
    {"September", "Sep", "S"}, {"October", "Oct", "O"}, {"November", "Nov", "N"}, {"December", "Dec", "D"}};
constexpr Name kWeekdays[] = {
    {"Sunday", "Sun", "S"}, {"Monday", "Mon", "M"}, {"Tuesday", "Tue", "T"}, {"Wednesday", "Wed", "W"},
    {"Thursday", "Thu", "T"}, {"Friday", "Fri", "F"}, {"Saturday", "Sat", "S"}};
constexpr Name kHalfDays[] = {{"AM", "AM", "AM"}, {"PM", "PM", "PM"}};
constexpr Name kDayPeriods[] = {
    {"midnight", "midnight", "mi"}, {"noon", "noon", "n"}, {"at night", "at night", "at night"},
    {"in the morning", "in the morning", "in the morning"},
    {"in the afternoon", "in the afternoon", "in the afternoon"},
    {"in the evening", "in the evening", "in the evening"}};
// clang-format on

/// A place in kDayPeriods.
int64_t dayPeriod(uint32_t hour, uint32_t minute) {
  if (hour % 12 == 0 && minute == 0) return hour / 12;
  return 2 + (hour >= 21 ? 0 : hour / 6);
}

}  // namespace

int64_t Moment::rare(Field field) const {
  const uint32_t hour = millis_ / kMillisPerHour;
  const int64_t saturday = startOfWeek(days_) + 6;
  switch (field) {
    case Field::Era: return date_.year > 0;
    case Field::Year: return date_.year;
    case Field::WeekYear: return civilFromDays(saturday).year;
    case Field::Quarter: return (date_.month + 2) / 3;
    case Field::WeekOfYear: return (dayOfYear(saturday) + 6) / 7;
    case Field::WeekOfMonth: return (saturday - days_ + date_.day + 6) / 7;
    case Field::DayOfYear: return dayOfYear(days_);
    case Field::Weekday: return daysSinceSunday(days_) + 1;
    case Field::IsoWeekday: return daysSinceSunday(days_ - 1) + 1;
    case Field::WeekdayInMonth: return (date_.day + 6) / 7;
    case Field::AlignedWeekday: return (date_.day - 1) % 7 + 1;
    case Field::JulianDay: return days_ + kJulianDayOfEpoch;
    case Field::HalfDay: return hour / 12;
    case Field::DayPeriod: return dayPeriod(hour, millis_ / kMillisPerMinute % 60);
    case Field::ClockHour: return (hour + 23) % 24 + 1;
    case Field::HourOfHalfDay: return hour % 12;
    case Field::ClockHourOfHalfDay: return (hour + 11) % 12 + 1;
    case Field::Milli: return millis_ % 1000;
    case Field::MilliOfDay: return millis_;
    case Field::NanoOfDay: return int64_t{millis_ / 1000} * kNanosPerSecond + (*this)[Field::Nano];
    default: internalError("an everyday field is not rare");
  }
}

FieldNames namesOf(Field field) {
  switch (field) {
    case Field::Era: return {0, kEras};
    case Field::Quarter: return {1, kQuarters};
    case Field::Month: return {1, kMonths};
    case Field::Weekday: return {1, kWeekdays};
    case Field::HalfDay: return {0, kHalfDays};
    case Field::DayPeriod: return {0, kDayPeriods};
    default: internalError("this field has no names");
  }
}

}  // namespace headrace::rt::dates
