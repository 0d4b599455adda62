#include <iterator>

#include "runtime/values/calendar.h"
#include "runtime/values/format.h"

namespace headrace::rt {
namespace {

/// Three numbers below 100, as in "09:30:00".
uint64_t spellThreePairs(uint64_t first, uint64_t second, uint64_t third, const char (&zeros)[9]) {
  return splitPairs(first | second << 24 | third << 48, 0x000F'0000'0F00'000F) | loadWord(zeros);
}

[[gnu::noinline]] char* formatAnyDay(char* out, int64_t days) {
  const CivilDate date = civilFromDays(days);
  const uint32_t year = date.year < 0 ? -date.year : date.year;
  out = formatShort(formatSign(out, date.year < 0), year / 10'000) - (year < 10'000);
  storeWord(out, splitPairs(year / 100 % 100, 0x0F) | kZeros);
  storeWord(out + 2, spellThreePairs(year % 100, date.month, date.day, "00-00-00"));
  return out + 10;
}

/// Most rows have a day that a recent row had.
[[gnu::always_inline]] inline char* formatDay(char* out, int64_t days) {
  struct Known {
    uint32_t dayAfter;  // zero for none
    uint32_t century;
    uint64_t rest;
  };
  constinit thread_local Known recent[64] = {};
  if (static_cast<uint64_t>(days) >= kEndOfYear9999 / kMillisPerDay) [[unlikely]] {
    return formatAnyDay(out, days);
  }
  Known& known = recent[static_cast<uint64_t>(days) % std::size(recent)];
  if (known.dayAfter != days + 1) {
    const CivilDate date = civilFromDays(days);
    const uint32_t year = date.year;
    known = {static_cast<uint32_t>(days + 1), static_cast<uint32_t>(splitPairs(year / 100, 0x0F) | kZeros),
             spellThreePairs(year % 100, date.month, date.day, "00-00-00")};
  }
  storeWord(out, known.century);
  storeWord(out + 2, known.rest);
  return out + 10;
}

/// Writes "09:30:00.000000000" and returns the end of the seconds, for the caller to keep what it wants.
[[gnu::always_inline]] inline char* formatClock(char* out, uint32_t millisOfDay, uint32_t nanos) {
  const uint32_t seconds = millisOfDay / 1000;
  const uint32_t minutes = millisOfDay / kMillisPerMinute;
  const uint32_t hours = millisOfDay / kMillisPerHour;
  storeWord(out, spellThreePairs(hours, minutes - 60 * hours, seconds - 60 * minutes, "00:00:00"));
  const uint32_t millis = millisOfDay - 1000 * seconds;
  const uint32_t tenths = millis / 100;
  storeWord(out + 8, loadWord(".0000000") | tenths << 8);
  const uint32_t rest = millis - 100 * tenths;
  storeWord(out + 10,
            kZeros | (nanos == 0 ? splitPairs(rest, 0x0F) : splitDigits(rest * kNanosPerMilli + nanos)));
  return out + 8;
}

[[gnu::always_inline]] inline char* formatDayAndClock(char* out, Timestamp value, char separator) {
  const int64_t days = value.millis >= 0
                           ? static_cast<int64_t>(static_cast<uint64_t>(value.millis) / kMillisPerDay)
                           : floorDivide(value.millis, kMillisPerDay);
  out = formatDay(out, days);
  *out++ = separator;
  return formatClock(out, value.millis - static_cast<uint64_t>(days) * kMillisPerDay, value.nanos);
}

char* keepFraction(char* point, int32_t digits) { return point + digits + (digits > 0); }

/// How many digits of the fraction at `point` come before the zeros at its end.
int32_t neededDigits(const char* point) {
  const int32_t afterFirst = 8 - std::countl_zero(loadWord(point + 2) ^ kZeros) / 8;
  return afterFirst + ((afterFirst > 0) | (point[1] != '0'));
}

char* formatIsoWithSeconds(char* out, Timestamp value) {
  if (value.millis >= kEndOfYear9999) *out++ = '+';
  char* point = formatDayAndClock(out, value, 'T');
  return keepFraction(point, (neededDigits(point) + 2) / 3 * 3);
}

}  // namespace

char* formatTemporal(char* out, Date value) { return formatDay(out, value.days); }

char* formatTemporal(char* out, Time value) {
  return keepFraction(formatClock(out, value.millis, 0), value.precision);
}

char* formatTemporal(char* out, Timestamp value) {
  return keepFraction(formatDayAndClock(out, value, ' '), value.precision);
}

char* formatTimestampTrimmed(char* out, Timestamp value) {
  char* point = formatDayAndClock(out, value, ' ');
  return keepFraction(point, neededDigits(point));
}

char* formatTimestampIso(char* out, Timestamp value) {
  char* end = formatIsoWithSeconds(out, value);
  return value.millis % 60'000 == 0 && value.nanos == 0 ? end - 3 : end;
}

char* formatInstantIso(char* out, Instant value) {
  out = formatIsoWithSeconds(out, {value.millis, value.nanos, value.precision});
  *out = 'Z';
  return out + 1;
}

char* formatInterval(char* out, Months value) {
  const uint32_t months = value.count < 0 ? -static_cast<uint32_t>(value.count) : value.count;
  *out++ = value.count < 0 ? '-' : '+';
  out = formatInteger(out, months / 12);
  *out++ = '-';
  storeWord(out, splitPairs(months % 12, 0x0F) | kZeros);
  return out + 2;
}

char* formatInterval(char* out, Millis value) {
  const uint64_t millis = value.count < 0 ? -static_cast<uint64_t>(value.count) : value.count;
  *out++ = value.count < 0 ? '-' : '+';
  out = formatInteger(out, static_cast<int64_t>(millis / kMillisPerDay));
  *out++ = ' ';
  return keepFraction(formatClock(out, millis % kMillisPerDay, 0), 3);
}

}  // namespace headrace::rt
