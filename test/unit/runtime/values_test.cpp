#include <absl/time/civil_time.h>
#include <gtest/gtest.h>

#include <charconv>
#include <cmath>
#include <cstdio>

#include "runtime/functions/failures.h"
#include "runtime/values/calendar.h"
#include "runtime/values/format.h"
#include "runtime/values/parse.h"
#include "runtime/values/text.h"
#include "runtime/values/unicode.h"
#include "test/unit/runtime/samples.h"

namespace headrace::rt {
namespace {

constexpr int kRounds = 30'000;

class Values : public testing::Test, public Samples {
 protected:
  template <class T>
  std::optional<T> parse(std::string_view spelt, ResultType type = {}, Spelling spelling = Spelling::Format) {
    return parseValue<T>(text(spelt), type, spelling);
  }

  /// Checks what each text reads as. "-" stands for a refusal.
  template <class T>
  void expectRead(ResultType type, Spelling spelling,
                  std::initializer_list<std::pair<const char*, const char*>> cases) {
    for (const auto& [spelt, expected] : cases) {
      const std::optional<T> value = parse<T>(spelt, type, spelling);
      EXPECT_EQ(value ? toString(*value) : "-", expected) << "'" << spelt << "'";
    }
  }

  template <class T>
  static std::string written(char* (*format)(char*, T), T value) {
    char out[kMaxFormattedBytes + kSlack];
    return {out, format(out, value)};
  }

  template <class T>
  static std::optional<T> reference(std::string_view spelt) {
    T value{};
    const auto [end, error] = std::from_chars(spelt.begin(), spelt.end(), value);
    return error == std::errc() && end == spelt.end() ? std::optional(value) : std::nullopt;
  }

  /// Java's spelling, put together from the shortest digits.
  template <class T>
  static std::string javaText(T value) {
    char buffer[64];
    const bool plain = value == 0 || (std::abs(value) >= T{1e-3} && std::abs(value) < 1e7);
    const auto style = plain ? std::chars_format::fixed : std::chars_format::scientific;
    const std::string spelt(buffer, std::to_chars(buffer, std::end(buffer), value, style).ptr);
    std::string digits = spelt.substr(0, spelt.find('e'));
    if (digits.find('.') == std::string::npos) digits += ".0";
    return plain ? digits : digits + "E" + std::to_string(std::stoi(spelt.substr(spelt.find('e') + 1)));
  }
};

TEST_F(Values, NumbersAreReadAsFromCharsReadsThem) {
  for (int round = 0; round < kRounds; ++round) {
    std::string spelt =
        pick({"", "", "-"}) + joined({"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"}, pick({4, 9, 20}));
    for (int count = pick({0, 0, 1, 1, 2}); count > 0; --count) {
      spelt.insert(between(0, static_cast<int>(spelt.size())),
                   pick({".", ".", ".", "-", "/", ":", "\xC3\xA9", "\xB0"}));
    }
    ASSERT_EQ(parse<int8_t>(spelt), reference<int8_t>(spelt)) << spelt;
    ASSERT_EQ(parse<int32_t>(spelt), reference<int32_t>(spelt)) << spelt;
    ASSERT_EQ(parse<int64_t>(spelt), reference<int64_t>(spelt)) << spelt;
    ASSERT_EQ(parse<float>(spelt), reference<float>(spelt)) << spelt;
    ASSERT_EQ(parse<double>(spelt), reference<double>(spelt)) << spelt;

    const ResultType type = decimalType();
    const auto quick = parse<Decimal>(spelt, type);
    const auto general = parseAnyDecimal(text(spelt), type);
    ASSERT_EQ(quick ? toString(*quick) : "-", general ? toString(*general) : "-") << spelt;
  }
}

TEST_F(Values, NoOtherByteIsTakenForADigitOrAPoint) {
  for (int byte = '!'; byte <= 0xFF; ++byte) {
    for (size_t place = 1; place < 5; ++place) {
      std::string spelt = "123456";
      spelt[place] = static_cast<char>(byte);
      ASSERT_EQ(parse<int32_t>(spelt), reference<int32_t>(spelt)) << spelt;
      if (byte != 'e' && byte != 'E') ASSERT_EQ(parse<double>(spelt), reference<double>(spelt)) << spelt;
    }
  }
}

TEST_F(Values, RareSpellingsOfNumbers) {
  expectRead<int64_t>({}, Spelling::Format,
                      {{"-9223372036854775808", "-9223372036854775808"},
                       {"9223372036854775808", "-"},
                       {"99999999999999999999999", "-"},
                       {"0000000000000000000000012", "12"},
                       {" +5\t", "5"},
                       {"+-5", "-"},
                       {"1.5", "-"},
                       {"1 2", "-"},
                       {" ", "-"}});
  expectRead<int16_t>({}, Spelling::Cast,
                      {{"12.75", "12"}, {"-.5", "0"}, {"5.", "5"}, {".", "-"}, {"1e3", "-"}, {"32768", "-"}});
  expectRead<double>({}, Spelling::Format,
                     {{" +1e3 ", "1000.0"},
                      {"-0", "-0.0"},
                      {"1.5d", "1.5"},
                      {"NaN", "NaN"},
                      {"-Infinity", "-Infinity"},
                      {"1e400", "Infinity"},
                      {"1e-400", "0.0"},
                      {"inf", "-"},
                      {"nan", "-"},
                      {"1e", "-"},
                      {"+-1", "-"}});
  expectRead<Decimal>({5, 2}, Spelling::Format,
                      {{"-0.005", "-0.01"},
                       {"0.00499", "0.00"},
                       {"999.994", "999.99"},
                       {"999.995", "-"},
                       {"1000", "-"},
                       {"-2.5e1", "-25.00"},
                       {"5e-3", "0.01"},
                       {"5e-4", "0.00"},
                       {"0e99999999999999999999", "0.00"},
                       {"1e99999999999999999999", "-"},
                       {"1e-99999999999999999999", "0.00"},
                       {"e5", "-"},
                       {"1e", "-"}});
  expectRead<Decimal>({38, 0}, Spelling::Format,
                      {{"99999999999999999999999999999999999999.5", "-"}, {"1e38", "-"}});
  expectRead<bool>({}, Spelling::Format,
                   {{"tRuE", "TRUE"}, {" false ", "FALSE"}, {"1", "-"}, {"", "-"}, {"truer", "-"}});
  expectRead<bool>({}, Spelling::Cast, {{"Y", "TRUE"}, {"0", "FALSE"}, {"on", "-"}, {" true", "-"}});
}

TEST_F(Values, NumbersAreWrittenAsToCharsWritesThem) {
  for (int round = 0; round < kRounds; ++round) {
    const int64_t integer = static_cast<int64_t>(bits()) >> between(0, 63);
    ASSERT_EQ(toString(integer), std::to_string(integer));

    const double brief =
        static_cast<double>(integer % 1'000'000'000'000) / kDoublePowersOfTen[between(0, 12)];
    for (const double value : {brief, std::nextafter(brief, 1.0), std::bit_cast<double>(bits())}) {
      // Java 17 has its own way with large whole numbers, powers of two and the least numbers.
      const auto isUsual = [](auto number, double large) {
        const double size = std::abs(number);
        return size == 0 || (std::isnormal(number) && size != std::exp2(std::ilogb(size)) &&
                             (size < large || size >= 1e40));
      };
      const auto single = static_cast<float>(value);
      if (isUsual(value, 0x1p52)) ASSERT_EQ(toString(value), javaText(value));
      if (isUsual(single, 0x1p23)) ASSERT_EQ(toString(single), javaText(single));
    }
  }
}

TEST_F(Values, NumbersAtTheEdges) {
  EXPECT_EQ(toString(INT64_MIN), "-9223372036854775808");
  EXPECT_EQ(toString(9999999.0), "9999999.0");
  EXPECT_EQ(toString(1e7), "1.0E7");
  EXPECT_EQ(toString(0.001), "0.001");
  EXPECT_EQ(toString(0.00099), "9.9E-4");
  EXPECT_EQ(toString(-4.9e-324), "-4.9E-324");
  EXPECT_EQ(toString(0x1p53F), "9.0071993E15");
  EXPECT_EQ(toString(123456789.0F), "1.23456792E8");
  EXPECT_EQ(toString(-5e9F), "-5.0E9");
}

TEST_F(Values, DecimalsComeBackFromBothSpellings) {
  for (int round = 0; round < kRounds; ++round) {
    const Decimal value = decimal();
    std::string expected;
    for (UInt128 rest = magnitude(value.unscaled); rest > 0 || std::ssize(expected) <= value.scale;
         rest /= 10) {
      expected.insert(expected.begin(), static_cast<char>('0' + rest % 10));
    }
    if (value.scale > 0) expected.insert(expected.size() - value.scale, ".");
    if (value.unscaled < 0) expected.insert(0, "-");
    ASSERT_EQ(toString(value), expected);
    for (const std::string& spelt : {expected, written(formatDecimalStripped, value)}) {
      const auto back = parse<Decimal>(spelt, {value.precision, value.scale});
      ASSERT_TRUE(back && back->unscaled == value.unscaled) << spelt;
    }
    if (value.precision > 18) ASSERT_EQ(toDouble(value), reference<double>(expected)) << expected;
  }
}

TEST_F(Values, StrippedDecimals) {
  const auto stripped = [](int unscaled, int scale) {
    return written(formatDecimalStripped, Decimal{unscaled, 20, scale});
  };
  EXPECT_EQ(stripped(12500, 3), "12.5");
  EXPECT_EQ(stripped(1200000, 3), "1.2E+3");
  EXPECT_EQ(stripped(-10, 0), "-1E+1");
  EXPECT_EQ(stripped(7000, 3), "7");
  EXPECT_EQ(stripped(0, 9), "0");
  EXPECT_EQ(stripped(10, 7), "0.000001");
  EXPECT_EQ(stripped(25, 8), "2.5E-7");
}

TEST_F(Values, TimestampsAgreeWithAbseilsCalendar) {
  for (int round = 0; round < kRounds; ++round) {
    const int year = pick({between(0, 9999), 100 * between(0, 99), between(1960, 2040)});
    const int month = between(0, 13);
    const int day = pick({between(0, 32), between(28, 31)});
    const int hour = between(0, 24);
    const int minute = between(0, 60);
    const int second = between(0, 60);
    const int precision = between(0, 9);
    char buffer[64];
    std::snprintf(buffer, sizeof(buffer), "%04d-%02d-%02d %02d:%02d:%02d.%09d", year, month, day, hour,
                  minute, second, between(0, 999'999'999));
    const std::string spelt(buffer, precision == 0 ? 19 : 20 + precision);

    const absl::CivilDay civil(year, month, day);
    const bool dayExists = civil.month() == month && civil.day() == day;
    const auto date = parse<Date>(spelt.substr(0, 10));
    const auto timestamp = parse<Timestamp>(spelt, {precision, 0});
    ASSERT_EQ(date.has_value(), dayExists) << spelt;
    ASSERT_EQ(timestamp.has_value(), dayExists && hour < 24 && minute < 60 && second < 60) << spelt;
    if (!timestamp) continue;
    ASSERT_EQ(date->days, civil - absl::CivilDay(1970)) << spelt;
    ASSERT_EQ(floorDivide(timestamp->millis, 1000),
              absl::CivilSecond(year, month, day, hour, minute, second) - absl::CivilSecond(1970));
    ASSERT_EQ(toString(*date), spelt.substr(0, 10));
    ASSERT_EQ(toString(*timestamp), spelt);
    ASSERT_EQ(toString(*parse<Timestamp>(" " + spelt, {precision, 0})), spelt);
    ASSERT_EQ(toString(*parse<Timestamp>(buffer, {precision, 0})), spelt);

    std::string damaged = spelt;
    damaged[between(0, static_cast<int>(spelt.size()) - 1)] = pick({'/', ';', ',', 'x', '\xB0'});
    ASSERT_FALSE(parse<Timestamp>(damaged, {precision, 0})) << damaged;
  }
}

TEST_F(Values, RareSpellingsOfTimes) {
  expectRead<Date>(
      {}, Spelling::Format,
      {{" 2024-2-3 ", "2024-02-03"}, {"24-02-03", "-"}, {"2024-02-03 04:05:06", "-"}, {"", "-"}});
  expectRead<Date>({}, Spelling::Cast,
                   {{"2024", "2024-01-01"},
                    {"24-2-3", "0024-02-03"},
                    {"2024-02-03 04:05", "2024-02-03"},
                    {"2024-02-30", "-"},
                    {"20240203", "-"}});
  expectRead<Time>(
      {0, 0}, Spelling::Cast,
      {{"8:5:3", "08:05:03"}, {"12", "12:00:00"}, {"12:30:45.678", "12:30:45"}, {"24:00:00", "-"}});
  expectRead<Time>({3, 0}, Spelling::Format, {{"23:59:59.5", "23:59:59.500"}, {"12", "-"}});
  expectRead<Timestamp>({1, 0}, Spelling::Format,
                        {{"2031-07-01T02:03", "2031-07-01 02:03:00.0"},
                         {"1969-12-31T23:59:59.99", "1969-12-31 23:59:59.9"},
                         {"2031-07-01", "-"},
                         {"2031-07-01 02:03:04Z", "-"},
                         {"2031-07-01 02:03:04.1234567891", "-"}});
  expectRead<Timestamp>({0, 0}, Spelling::Cast,
                        {{"2024-6-1", "2024-06-01 00:00:00"},
                         {"2024-02-03 24:00:00", "2024-02-04 00:00:00"},
                         {"2024-02-03T04:05:06", "-"}});
}

TEST_F(Values, TimestampsOfOneMinuteAreCheckedAsAnyOthers) {
  for (int round = 0; round < kRounds; ++round) {
    std::string spelt =
        "1969-12-31 23:58:" + std::to_string(between(10, 62)) + "." + std::to_string(between(100, 999));
    if (between(0, 3) == 0) spelt[between(14, 22)] = pick({'0', '9', ':', '.', 'x', ' '});
    const ResultType type{pick({0, 3, 3, 9}), 0};
    const auto read = [&](const char* before) {
      parse<Timestamp>(before, type);
      const std::optional<Timestamp> value = parse<Timestamp>(spelt, type);
      return value ? written(formatTimestampTrimmed, *value) : "none";
    };
    ASSERT_EQ(read("1969-12-31 23:58:07.250"), read("2001-01-01 00:00:00.000")) << spelt;
  }
}

TEST_F(Values, Utf8IsWhatNeedsNoRepair) {
  Arena arena;
  for (int round = 0; round < kRounds; ++round) {
    std::string bytes(between(0, 70), 'a');
    for (int count = between(0, 40); count > 0; --count) {
      char spelt[4];
      bytes.append(
          spelt,
          putCharacter(spelt, pick({0x7F, 0x80, 0x7FF, 0x800, 0xD7FF, 0xE000, 0xFFFF, 0x10000, 0x10FFFF})));
    }
    if (!bytes.empty() && between(0, 1) == 0)
      bytes[between(0, bytes.size() - 1)] =
          static_cast<char>(pick({0x41, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xC1, 0xE0, 0xED, 0xF0, 0xF4, 0xF5}));
    const size_t size = bytes.size() - std::min<size_t>(bytes.size(), between(0, 5) / 5);
    // A last byte that is surely wrong makes the repair go through them all, one by one.
    const std::string spoilt = bytes.substr(0, size) + std::string(1 + kSlack, '\xFF');
    const bool intact =
        repairUtf8(arena, {spoilt.data(), size + 1}).view() == bytes.substr(0, size) + "\uFFFD";
    bytes.append(kSlack, '\x80');
    ASSERT_EQ(isUtf8({bytes.data(), size}), intact) << testing::PrintToString(bytes.substr(0, size));
    arena.trim();
  }
}

TEST_F(Values, TimestampsAsFormatsAndJavaSpellThem) {
  const auto both = [&](const char* spelt) {
    const Timestamp value = *parse<Timestamp>(spelt, {9, 0});
    return written(formatTimestampTrimmed, value) + " | " + written(formatTimestampIso, value);
  };
  EXPECT_EQ(both("2020-07-04 09:30:00"), "2020-07-04 09:30:00 | 2020-07-04T09:30");
  EXPECT_EQ(both("2020-07-04 09:30:05"), "2020-07-04 09:30:05 | 2020-07-04T09:30:05");
  EXPECT_EQ(both("1961-01-09 18:01:00.1"), "1961-01-09 18:01:00.1 | 1961-01-09T18:01:00.100");
  EXPECT_EQ(both("2020-07-04 09:30:00.00004"), "2020-07-04 09:30:00.00004 | 2020-07-04T09:30:00.000040");
  EXPECT_EQ(both("2020-07-04 09:30:00.000000001"),
            "2020-07-04 09:30:00.000000001 | 2020-07-04T09:30:00.000000001");
  EXPECT_EQ(written(formatTimestampIso, Timestamp{INT64_MAX, 0, 3}), "+292278994-08-17T07:12:55.807");
  EXPECT_EQ(written(formatTimestampIso, Timestamp{INT64_MIN, 0, 3}), "-292275055-05-16T16:47:04.192");
}

TEST_F(Values, TextIsCutAndSearchedByCharacters) {
  for (int round = 0; round < kRounds / 4; ++round) {
    std::string whole;
    std::vector<size_t> starts{0};
    const int rarity = pick({2, 20});
    for (int count = between(0, 50); count > 0; --count) {
      whole += between(0, rarity) == 0 ? pick({"é", "水", "🌊"}) : pick({"a", "b"});
      starts.push_back(whole.size());
    }
    const size_t length = starts.size() - 1;
    const size_t count = between(0, 52);
    ASSERT_EQ(countCharacters(text(whole)), length);
    ASSERT_EQ(firstCharacters(text(whole), count).size, starts[std::min(count, length)]) << whole << count;
    ASSERT_EQ(lastCharacters(text(whole), count).size,
              whole.size() - starts[length - std::min(count, length)]);

    const std::string wanted =
        whole.substr(count % (whole.size() + 1), between(0, 40)) + joined({"a", "b"}, 2);
    const String searched = text(whole);
    const char* found = findText(searched, text(wanted));
    ASSERT_EQ(found == nullptr ? std::string::npos : found - searched.data, whole.find(wanted));
  }
}

}  // namespace
}  // namespace headrace::rt
