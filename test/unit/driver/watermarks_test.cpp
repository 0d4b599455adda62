// Live sources, on a clock that the test sets.
#include <gmock/gmock.h>

#include "test/unit/driver/compiled_query.h"
#include "test/unit/driver/scripted_source.h"

namespace headrace::driver {
namespace {

using Events = std::vector<ScriptedSource::Event>;
using testing::HasSubstr;

/// A last row that cannot be read ends the job as a stop would: with its open windows unfired.
const ScriptedSource::Event kStop{100'000, 0, "stop\n"};

CompiledQuery::Outcome run(const std::string& query, uint32_t splits, const Events& events,
                           int idleMillis = 0) {
  const CompiledQuery compiled(
      "CREATE TABLE e (s INT, ts AS TO_TIMESTAMP_LTZ(s, 0), pt AS PROCTIME(), WATERMARK FOR ts AS ts) "
      "WITH ('connector' = 'filesystem', 'path' = 'p', 'format' = 'csv');\n" +
          query,
      codegen::Effort::Low);
  CompiledQuery::Run how{.session = {*rt::TimeZone::find("UTC"), ScriptedSource::clock, std::nullopt},
                         .idleTimeout = std::chrono::milliseconds(idleMillis),
                         .open = [&](const rt::TableSpec& table) {
                           return std::make_unique<ScriptedSource>(table, splits, events);
                         }};
  const CompiledQuery::Outcome outcome = compiled.run(how);
  how.parallelism = 3;
  EXPECT_EQ(compiled.run(how).rows, outcome.rows);
  return outcome;
}

std::string counts(const std::string& windows) {
  return "SELECT SECOND(window_start), SECOND(window_end), COUNT(*) FROM " + windows +
         " GROUP BY window_start, window_end HAVING MAX(s) > 0";
}

const std::string kTumbling = counts("TUMBLE(TABLE e, DESCRIPTOR(ts), INTERVAL '10' SECOND)");

TEST(Watermarks, WaitForAnEmptyPartitionAndSaySo) {
  const Events events = {{0, 0, "1\n12\n50\n"}, {0, 1, "3\n"}, {1'000}, {5'000}, {6'000}, kStop};
  const CompiledQuery::Outcome outcome = run(kTumbling, 3, events);
  EXPECT_EQ(outcome.rows, "");
  EXPECT_EQ(
      outcome.notes,
      "headrace: note: event time waits for table 'e', partition 1, which is 47 s behind; and for table 'e', "
      "partition 2, which has had no row. To go on without an input that is silent, set "
      "'table.exec.source.idle-timeout'\n");
}

TEST(Watermarks, GoOnWithoutAnIdlePartition) {
  const Events first = {{0, 0, "1\n12\n"}, {900, 1, "3\n"}, {950, 0, "25\n"}, {1'100}};
  const auto rows = [&](const Events& more) {
    Events events = first;
    events.insert(events.end(), more.begin(), more.end());
    events.push_back(kStop);
    return run(kTumbling, 3, events, 1'000).rows;
  };
  EXPECT_EQ(rows({}), "");
  EXPECT_EQ(rows({{1'200, 1, "11\n"}}), "+I\t0\t10\t2\n");
  EXPECT_EQ(rows({{2'000}}), "+I\t0\t10\t2\n+I\t10\t20\t1\n");
  // One that comes back is waited for again.
  EXPECT_EQ(rows({{2'000}, {2'100, 2, "26\n"}, {2'200, 0, "55\n"}}), "+I\t0\t10\t2\n+I\t10\t20\t1\n");
}

TEST(Watermarks, DoNotTakeABacklogForSilence) {
  EXPECT_EQ(run(kTumbling, 2,
                {{0}, {9'000}, {9'100, 0, "25\n"}, {20'000, 0, "35\n"}, {20'001, 1, "1\n11\n"}, kStop}, 1'000)
                .rows,
            "+I\t0\t10\t1\n");
}

TEST(Watermarks, CountLateRows) {
  const CompiledQuery::Outcome outcome = run(kTumbling, 1, {{0, 0, "1\n85\n3\n14\n81\n"}});
  EXPECT_EQ(outcome.rows, "+I\t0\t10\t1\n+I\t20\t30\t2\n");
  EXPECT_THAT(outcome.notes, HasSubstr("test.sql:2:"));
  EXPECT_THAT(
      outcome.notes,
      HasSubstr("dropped 2 late rows; 1 min 15.002 s more delay in the WATERMARK would have kept them"));
}

TEST(Watermarks, CountRowsThatMissSomeWindows) {
  const std::string hopping =
      counts("HOP(TABLE e, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '20' SECOND)");
  EXPECT_THAT(run(hopping, 1, {{0, 0, "11\n25\n12\n"}}).notes,
              HasSubstr("1 late row missed windows that had closed; 5.002 s more delay"));
}

TEST(Watermarks, CountRowsThatMissPartners) {
  const auto notes = [](const std::string& query) {
    return run(query, 1, {{0, 0, "11\n25\n40\n5\n"}}).notes;
  };
  EXPECT_THAT(notes("SELECT a.s FROM e a LEFT JOIN e b ON b.ts BETWEEN a.ts AND a.ts + INTERVAL '1' SECOND"),
              HasSubstr("2 late rows may have missed partners that had been freed; 35 s more delay"));
  EXPECT_THAT(
      notes("CREATE VIEW v AS SELECT k, s, ts FROM (SELECT *, ROW_NUMBER() OVER "
            "(PARTITION BY k ORDER BY ts DESC) AS n FROM (SELECT s / 100 AS k, * FROM e)) WHERE n = 1;"
            "SELECT e.s FROM e JOIN v FOR SYSTEM_TIME AS OF e.ts ON v.k = e.s / 100"),
      HasSubstr("1 late row may have missed partners"));
}

TEST(Watermarks, CanBeRead) {
  EXPECT_EQ(
      run("SELECT s, SECOND(CURRENT_WATERMARK(ts)) FROM e", 1, {{0, 0, "5\n9\n2\n"}, {0, 0, "10\n"}}).rows,
      "+I\t5\t\\N\n+I\t9\t5\n+I\t2\t9\n+I\t10\t9\n");
}

const Events kArrivals = {
    {1'000, 0, "1\n2\n"}, {9'999, 0, "3\n"}, {14'000, 0, "4\n"}, {21'000}, {21'500, 0, "5\n"}};

std::string untilStopped(const std::string& query, int64_t stop) {
  Events events = kArrivals;
  events.insert(events.end(), {{stop}, {stop, 0, "stop\n"}});
  return run(query, 1, events).rows;
}

TEST(ProcessingTime, ClosesWindowsWithoutRows) {
  const std::string tumbling = counts("TUMBLE(TABLE e, DESCRIPTOR(pt), INTERVAL '10' SECOND)");
  EXPECT_EQ(untilStopped(tumbling, 29'999), "+I\t0\t10\t3\n+I\t10\t20\t1\n");
  EXPECT_EQ(untilStopped(tumbling, 30'000), "+I\t0\t10\t3\n+I\t10\t20\t1\n+I\t20\t30\t1\n");
  EXPECT_EQ(run(tumbling, 1, kArrivals).rows, untilStopped(tumbling, 30'000));
}

TEST(ProcessingTime, HopsCumulatesAndHasSessions) {
  EXPECT_EQ(untilStopped(counts("HOP(TABLE e, DESCRIPTOR(pt), INTERVAL '10' SECOND, INTERVAL '20' SECOND)"),
                         30'000),
            "+I\t50\t10\t3\n+I\t0\t20\t4\n+I\t10\t30\t2\n");
  EXPECT_EQ(
      untilStopped(counts("CUMULATE(TABLE e, DESCRIPTOR(pt), INTERVAL '10' SECOND, INTERVAL '20' SECOND)"),
                   30'000),
      "+I\t0\t10\t3\n+I\t0\t20\t4\n+I\t20\t30\t1\n");
  EXPECT_EQ(untilStopped(counts("SESSION(TABLE e, DESCRIPTOR(pt), INTERVAL '5' SECOND)"), 25'000),
            "+I\t1\t6\t2\n+I\t9\t19\t2\n");
}

TEST(ProcessingTime, ClosesEachStageAfterTheOneBefore) {
  EXPECT_EQ(
      untilStopped(
          "SELECT SECOND(window_end), s FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, "
          "window_end ORDER BY s DESC) AS n FROM (SELECT window_start, window_end, s FROM TUMBLE(TABLE e, "
          "DESCRIPTOR(pt), INTERVAL '10' SECOND) GROUP BY window_start, window_end, s)) WHERE n = 1",
          22'000),
      "+I\t10\t3\n+I\t20\t4\n");
}

}  // namespace
}  // namespace headrace::driver
