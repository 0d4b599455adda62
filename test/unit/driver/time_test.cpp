#include <absl/time/time.h>
#include <gtest/gtest.h>

#include <atomic>
#include <random>

#include "runtime/functions/time_fields.h"
#include "test/unit/driver/compiled_query.h"

namespace headrace::rt {
namespace {

using driver::CompiledQuery;

std::atomic<int64_t> ticks;

/// A second later at each reading, from 2001-09-09 01:46:40 UTC.
int64_t tickingClock() { return 1'000'000'000'000 + 1000 * ticks++; }

TEST(Clock, IsReadOnceForARowOrForABatchQuery) {
  const CompiledQuery query(
      "CREATE TABLE t (seen AS PROCTIME(), n INT) WITH ('connector' = 'datagen', 'number-of-rows' = '2');"
      "SELECT LOCALTIMESTAMP, CURRENT_DATE, LOCALTIME, SECOND(NOW()), SECOND(seen), UNIX_TIMESTAMP() FROM t",
      codegen::Effort::High);
  CompiledQuery::Run how{.session = {*TimeZone::find("GMT-02:00"), tickingClock, std::nullopt}};
  ticks = 0;
  EXPECT_EQ(query.run(how).rows,
            "+I\t2001-09-08 23:46:40.000\t2001-09-08\t23:46:40\t40\t40\t1000000000\n"
            "+I\t2001-09-08 23:46:41.000\t2001-09-08\t23:46:41\t41\t41\t1000000001\n");
  how.session.queryTime = 5000;
  EXPECT_EQ(query.run(how).rows,
            "+I\t1969-12-31 22:00:05.000\t1969-12-31\t22:00:05\t5\t42\t1000000002\n"
            "+I\t1969-12-31 22:00:05.000\t1969-12-31\t22:00:05\t5\t43\t1000000003\n");
}

TEST(Clock, GivesATwoDigitYearItsCentury) {
  const CompiledQuery query("SELECT TO_DATE('21-09-08', 'yy-MM-dd'), TO_DATE('21-09-10', 'yy-MM-dd')",
                            codegen::Effort::Low);
  ticks = 0;
  EXPECT_EQ(query.run({.session = {{}, tickingClock, std::nullopt}}).rows, "+I\t2021-09-08\t1921-09-10\n");
}

TEST(TimeZones, AgreeWithAbseilAroundEveryKindOfChange) {
  std::mt19937_64 random(1);
  for (const char* name :
       {"Europe/Oslo", "America/Sao_Paulo", "Australia/Lord_Howe", "Pacific/Apia", "UTC"}) {
    const TimeZone zone = *TimeZone::find(name);
    absl::TimeZone reference;
    ASSERT_TRUE(absl::LoadTimeZone(name, &reference));
    for (int round = 0; round < 3000; ++round) {
      const auto years = static_cast<int64_t>(random() % (round % 4 == 0 ? 9000 : 200)) - 120;
      absl::TimeZone::CivilTransition change{.from = absl::CivilSecond(1970 + years, 3, 26, 2)};
      reference.NextTransition(absl::FromCivil(change.from, reference), &change);
      const absl::CivilSecond civil = change.from + (static_cast<int64_t>(random() % 121) - 60) * 1800;
      const int64_t local = (civil - absl::CivilSecond(1970)) * 1000;
      ASSERT_EQ(zone.offsetAt(local), reference.At(absl::FromUnixMillis(local)).offset * 1000)
          << name << civil;
      const absl::TimeZone::TimeInfo meant = reference.At(civil);
      ASSERT_EQ(local - zone.offsetOfLocal(local), absl::ToUnixMillis(meant.pre)) << name << civil;
      ASSERT_EQ(local - zone.offsetOfLocal(local, Overlap::Later),
                absl::ToUnixMillis(std::max(meant.pre, meant.post)));
    }
    EXPECT_LT(std::abs(zone.offsetAt(INT64_MIN)) + std::abs(zone.offsetAt(INT64_MAX)), 2 * kMillisPerDay);
  }
}

TEST(TimeZones, AreNamesOrOffsetsAndNeverPaths) {
  for (const char* name : {"+05:30", "+0530", "GMT+5:30", "UTC+05:30:00", "IST", "Asia/Kolkata"})
    EXPECT_EQ(TimeZone::find(name)->offsetAt(0), 330 * kMillisPerMinute) << name;
  for (const char* name : {"", "+", "GMT+19", "+05:60", "+5:3", "Europe", "localtime", "Europe/../UTC"})
    EXPECT_FALSE(TimeZone::find(name)) << name;
}

TEST(Calendar, FloorAndCeilEncloseATime) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 20'000; ++round) {
    const Timestamp time{static_cast<int64_t>(random()) >> 16,
                         static_cast<int32_t>(random() % kNanosPerMilli), 9};
    const auto unit = static_cast<TimeUnit>(random() % (static_cast<int>(TimeUnit::Nanosecond) + 1));
    const auto key = [](Timestamp value) { return std::pair(value.millis, value.nanos); };
    const Timestamp floor = floorTime(time, unit);
    const Timestamp ceil = ceilTime(time, unit);
    ASSERT_LE(key(floor), key(time));
    ASSERT_GE(key(ceil), key(time));
    ASSERT_EQ(key(ceilTime(floor, unit)), key(floor));
    ASSERT_EQ(key(floorTime(ceil, unit)), key(ceil));
  }
}

}  // namespace
}  // namespace headrace::rt
