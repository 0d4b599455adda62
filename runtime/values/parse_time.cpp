#include <algorithm>
#include <string_view>

#include "runtime/values/calendar.h"
#include "runtime/values/parse.h"
#include "runtime/values/time_zone.h"

namespace headrace::rt {
namespace {

struct TimeOfDay {
  uint32_t hour = 0;
  uint32_t minute = 0;
  uint32_t second = 0;
  uint32_t nanos = 0;
};

bool exists(TimeOfDay clock) { return clock.hour < 24 && clock.minute < 60 && clock.second < 60; }

Timestamp toTimestamp(int64_t days, TimeOfDay clock, int32_t precision) {
  const uint32_t millis =
      ((clock.hour * 60 + clock.minute) * 60 + clock.second) * 1000 + clock.nanos / kNanosPerMilli;
  return withPrecision({days * kMillisPerDay + millis, static_cast<int32_t>(clock.nanos % kNanosPerMilli), 9},
                       precision);
}

/// Reads the usual spelling, in which every number has its fixed place. It gathers faults, for one test.
class FixedReader {
 public:
  explicit FixedReader(String text) : text_(text) {}

  bool ok() const { return faults_ == 0; }

  CivilDate date() {
    const uint64_t century = loadDigits(text_.data, 2);
    faults_ |= nonDigits(century);
    const Pairs rest = pairs(2, "00-00-00");
    return {static_cast<int32_t>(((century >> 48 & 0xFF) * 10 + (century >> 56)) * 100 + rest.first),
            rest.second, rest.third};
  }

  /// Since midnight.
  uint32_t seconds(size_t offset) {
    const Pairs time = pairs(offset, "00:00:00");
    faults_ |= ((time.first + 128 - 24) | (time.second + 128 - 60) | (time.third + 128 - 60)) & 128;
    return (time.first * 60 + time.second) * 60 + time.third;
  }

  /// The digits, up to eight, between a point at `offset` and the end of the text, which may also be there.
  uint64_t fraction(size_t offset) {
    const size_t after = text_.size - offset;
    const uint64_t digits = (loadWord(text_.data + offset + 1) ^ kZeros) & firstBytes(after - (after > 0));
    faults_ |= nonDigits(digits) | ((after > 0) & (text_.data[offset] != '.'));
    return digits;
  }

 private:
  struct Pairs {
    uint32_t first;
    uint32_t second;
    uint32_t third;
  };

  Pairs pairs(size_t offset, const char (&zeros)[9]) {
    constexpr uint64_t kSeparators = 0x0000'FF00'00FF'0000;
    const uint64_t digits = loadWord(text_.data + offset) ^ loadWord(zeros);
    faults_ |= nonDigits(digits) | (digits & kSeparators);
    const uint64_t joined = digits * 10 + (digits >> 8);
    return {static_cast<uint8_t>(joined), static_cast<uint8_t>(joined >> 24),
            static_cast<uint8_t>(joined >> 48)};
  }

  String text_;
  uint64_t faults_ = 0;
};

/// Most rows have a day that a recent row had.
[[gnu::always_inline]] inline std::optional<int32_t> parseFixedDate(String text) {
  // A text is kept as its difference from "1970-01-01", so that an entry of zeros is a true one.
  struct Known {
    uint64_t rest;
    uint16_t century;
    int32_t days;
  };
  constinit thread_local Known recent[64] = {};
  const uint64_t rest = loadWord(text.data + 2) ^ loadWord("70-01-01");
  const auto century = static_cast<uint16_t>(loadWord(text.data) ^ loadWord("1970-01-"));
  Known& known = recent[(rest >> 24) * 0x9E37'79B9'7F4A'7C15 >> 58];
  if (known.rest != rest || known.century != century) {
    FixedReader reader(text);
    const CivilDate date = reader.date();
    if (!reader.ok() || !exists(date)) return std::nullopt;
    known = {rest, century, static_cast<int32_t>(daysFromCivil(date))};
  }
  return known.days;
}

[[gnu::always_inline]] inline std::optional<Timestamp> parseFixedTimestamp(String text, int32_t precision,
                                                                           Spelling spelling) {
  if (text.size < 19 || text.size > 28) return std::nullopt;
  const std::optional<int32_t> days = parseFixedDate(text);
  const bool separated = text.data[10] == ' ' || (text.data[10] == 'T' && spelling == Spelling::Format);
  if (!days || !separated) return std::nullopt;
  FixedReader reader(text);
  const uint32_t seconds = reader.seconds(11);
  const uint64_t fraction = reader.fraction(19);
  if (!reader.ok()) return std::nullopt;
  const int64_t whole = int64_t{*days} * kMillisPerDay + seconds * 1000;
  if (precision == 3) [[likely]] {
    const uint32_t hundredths = (fraction * (10 << 8 | 1) >> 8) & 0xFF;
    return Timestamp{whole + hundredths * 10 + static_cast<uint8_t>(fraction >> 16), 0, 3};
  }
  const uint32_t nanos = joinDigits(fraction & firstBytes(std::min(precision, 8))) * 10;
  return Timestamp{whole + nanos / kNanosPerMilli, static_cast<int32_t>(nanos % kNanosPerMilli), precision};
}

/// Reads any spelling, from left to right.
class LooseReader {
 public:
  explicit LooseReader(String text) : rest_(text.view()) {}

  bool ok() const { return ok_; }
  bool finished() const { return ok_ && rest_.empty(); }

  bool take(char wanted) {
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  /// Both take up to three numbers, of which the first `required` must be there.
  CivilDate date(size_t yearDigits, int required) {
    CivilDate date{static_cast<int32_t>(number(yearDigits, 4)), 1, 1};
    if (next('-', date.month, required > 1)) next('-', date.day, required > 2);
    ok_ = ok_ && date.month - 1 < 12 && date.day - 1 < 31;
    return date;
  }

  TimeOfDay clock(int required) {
    TimeOfDay clock{.hour = number(1, 2)};
    if (next(':', clock.minute, required > 1) && next(':', clock.second, required > 2) && take('.')) {
      const size_t before = rest_.size();
      clock.nanos = number(0, 9);
      clock.nanos *= kPowersOfTen[9 - (before - rest_.size())];
    }
    return clock;
  }

 private:
  uint32_t number(size_t fewestDigits, size_t mostDigits) {
    uint32_t value = 0;
    size_t count = 0;
    for (; count < std::min(mostDigits, rest_.size()) && rest_[count] >= '0' && rest_[count] <= '9';
         ++count) {
      value = value * 10 + (rest_[count] - '0');
    }
    rest_.remove_prefix(count);
    ok_ = ok_ && count >= fewestDigits;
    return value;
  }

  bool next(char separator, uint32_t& value, bool required) {
    if (!take(separator)) {
      ok_ = ok_ && !required;
      return false;
    }
    value = number(1, 2);
    return true;
  }

  std::string_view rest_;
  bool ok_ = true;
};

/// CAST also takes "2024" and "2024-02", and ignores whatever follows a space, unless the text starts with
/// one.
[[gnu::noinline]] std::optional<Date> parseAnyDate(String text, Spelling spelling) {
  LooseReader reader(withoutBlanks(text));
  const bool isCast = spelling == Spelling::Cast;
  const CivilDate date = isCast ? reader.date(1, 1) : reader.date(4, 3);
  const bool ignoresRest = isCast && reader.ok() && text.data[0] != ' ' && reader.take(' ');
  if (!exists(date) || !(ignoresRest || reader.finished())) return std::nullopt;
  return Date{static_cast<int32_t>(daysFromCivil(date))};
}

/// CAST also takes a date alone, "24:00:00", and any day up to the 31st for the last of its month. Formats
/// also take ISO 8601, and no seconds: "2024-02-29T13:05".
[[gnu::noinline]] std::optional<Timestamp> parseAnyTimestamp(String text, int32_t precision,
                                                             Spelling spelling) {
  const bool isCast = spelling == Spelling::Cast;
  LooseReader reader(isCast ? text : withoutBlanks(text));
  CivilDate date = reader.date(4, 3);
  if (isCast) date.day = std::min(date.day, daysInMonth(date.year, date.month));
  TimeOfDay clock;
  if (reader.take(' ')) {
    clock = reader.clock(isCast ? 3 : 2);
  } else if (!isCast) {
    if (!reader.take('T')) return std::nullopt;
    clock = reader.clock(2);
  }
  const bool endOfDay = isCast && clock.hour == 24 && (clock.minute | clock.second | clock.nanos) == 0;
  if (!reader.finished() || !exists(date) || !(exists(clock) || endOfDay)) return std::nullopt;
  return toTimestamp(daysFromCivil(date), clock, precision);
}

/// Most rows of a stream have the minute of the row before, so that only ":ss.fff" is left to read.
struct Minute {
  uint64_t date;
  uint64_t time;
  int64_t millis;
};
constinit thread_local Minute lastMinute = {0x2D31'302D'3037'3931, 0x3030'3A30'3020'3130,
                                            0};  // 1970-01-01 00:00

[[gnu::noinline]] std::optional<Timestamp> parseNewTimestamp(String text, int32_t precision,
                                                             Spelling spelling) {
  const std::optional<Timestamp> value = parseFixedTimestamp(text, precision, spelling);
  if (!value) return parseAnyTimestamp(text, precision, spelling);
  if (text.data[10] == ' ') {  // which every Spelling takes
    lastMinute = {loadWord(text.data), loadWord(text.data + 8),
                  value->millis - floorRemainder(value->millis, kMillisPerMinute)};
  }
  return value;
}

}  // namespace

std::optional<Date> parseDate(String text, Spelling spelling) {
  if (const std::optional<int32_t> days = text.size == 10 ? parseFixedDate(text) : std::nullopt) [[likely]] {
    return Date{*days};
  }
  return parseAnyDate(text, spelling);
}

std::optional<Time> parseTime(String text, int32_t precision, Spelling spelling) {
  LooseReader reader(withoutBlanks(text));
  const TimeOfDay clock = reader.clock(spelling == Spelling::Cast ? 1 : 2);
  if (!reader.finished() || !exists(clock)) return std::nullopt;
  return Time{static_cast<int32_t>(toTimestamp(0, clock, precision).millis), precision};
}

std::optional<Timestamp> parseTimestamp(String text, int32_t precision, Spelling spelling) {
  const uint64_t digits = (loadWord(text.data + 16) ^ loadWord(":00.0000")) & firstBytes(7);
  const uint64_t pairs = digits * 10 + (digits >> 8);
  const uint64_t seconds = pairs >> 8 & 0xFF;
  const uint64_t differences = (loadWord(text.data) ^ lastMinute.date) |
                               (loadWord(text.data + 8) ^ lastMinute.time) | nonDigits(digits) |
                               (digits & 0xFF00'00FF) | (text.size ^ 23);
  if (differences != 0 || seconds >= 60 || precision < 3) return parseNewTimestamp(text, precision, spelling);
  return Timestamp{
      lastMinute.millis + static_cast<int64_t>(seconds * 1000 + (pairs >> 32 & 0xFF) * 10 + (digits >> 48)),
      0, precision};
}

std::optional<Instant> parseInstant(String text, int32_t precision) {
  text = withoutBlanks(text);
  const bool isUtc = text.view().ends_with('Z');
  const size_t end = isUtc ? text.size - 1 : text.view().find_last_of("+-");
  if (end == std::string_view::npos) return std::nullopt;
  const std::optional<int32_t> offset = isUtc ? 0 : parseOffset(text.view().substr(end));
  const std::optional<Timestamp> local = parseTimestamp({text.data, end}, precision, Spelling::Format);
  if (!offset || !local) return std::nullopt;
  return Instant{local->millis - *offset, local->nanos, precision};
}

}  // namespace headrace::rt
