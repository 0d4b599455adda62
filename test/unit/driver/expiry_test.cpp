#include <gtest/gtest.h>

#include <atomic>

#include "test/unit/driver/compiled_query.h"

namespace headrace::driver {
namespace {

std::atomic<int64_t> ticks;

int64_t tickingClock() { return 1'000'000 + 1000 * ticks++; }

/// Each line of `rows` is a block, and so comes a second after the one before. State lives for three.
std::string changesOf(const std::string& query, std::string_view rows, const std::string& ttl = "3 s") {
  const TemporaryFile file(rows);
  const CompiledQuery compiled("SET 'table.exec.state.ttl' = '" + ttl +
                                   "'; CREATE TABLE t (k STRING, v INT, now AS PROCTIME()) WITH ("
                                   "'connector' = 'filesystem', 'format' = 'csv', 'path' = '" +
                                   file.path() + "');" + query,
                               codegen::Effort::Low, "csv");
  ticks = 0;
  const CompiledQuery::Outcome outcome =
      compiled.run({.blockBytes = 1, .session = {{}, tickingClock, std::nullopt}});
  std::string changes = outcome.error + outcome.rows;
  std::ranges::replace(changes, '\n', ' ');
  return changes;
}

TEST(Expiry, AGroupLivesAsLongAsItIsWritten) {
  const std::string expected = "+I,a,1 +I,b,1 -U,a,1 +U,a,1 +I,c,1 -U,a,1 +U,a,3 +I,b,5 ";
  constexpr std::string_view kRows = "a,1\nb,1\na,0\nc,1\na,2\nb,5\n";
  const std::string query = "SELECT k, SUM(DISTINCT v) FROM t GROUP BY k";
  EXPECT_EQ(changesOf(query, kRows), expected);
  EXPECT_EQ(changesOf("SET 'table.exec.mini-batch.enabled' = 'true';" + query, kRows), expected);
  EXPECT_EQ(changesOf("SELECT /*+ STATE_TTL('t' = '3s') */ k, SUM(v) FROM t GROUP BY k", kRows, "0"),
            expected);
  EXPECT_EQ(changesOf("SELECT /*+ STATE_TTL('x' = '0') */ k, SUM(v) FROM t x GROUP BY k", kRows),
            "+I,a,1 +I,b,1 +I,c,1 -U,a,1 +U,a,3 -U,b,1 +U,b,6 ");
}

TEST(Expiry, ADuplicateDoesNotKeepTheFirstRowAlive) {
  EXPECT_EQ(changesOf("SELECT k, v FROM t QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY now) = 1",
                      "a,1\na,2\na,3\na,4\na,5\n"),
            "a,1 a,4 ");
}

TEST(Expiry, ATopNStartsAfresh) {
  const std::string query = "SELECT k, v FROM t QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY v) = 1";
  for (const std::string setting : {"", "SET 'table.exec.mini-batch.enabled' = 'true';"})
    EXPECT_EQ(changesOf(setting + query, "a,2\na,1\na,7\na,8\na,9\n"), "+I,a,2 -U,a,2 +U,a,1 +I,a,9 ");
}

TEST(Expiry, APartitionOfOverStartsAfresh) {
  const std::string query = "SELECT k, SUM(v) OVER (PARTITION BY k ORDER BY v) FROM t";
  EXPECT_EQ(changesOf(query, "a,1\na,2\nb,0\nc,0\nd,0\na,4\n"), "+I,a,1 +I,a,3 +I,b,0 +I,c,0 +I,d,0 +I,a,4 ");
  const std::string timed = "SELECT k, SUM(v) OVER (PARTITION BY k ORDER BY now) FROM t WHERE k = 'a'";
  EXPECT_EQ(changesOf(timed, "a,1\na,2\n", "1 h"), "a,1 a,3 ");
  EXPECT_EQ(changesOf(timed, "a,1\na,2\n", "1 ms"), "a,1 a,2 ");
}

TEST(Expiry, EachRowOfAJoinHasItsOwnAge) {
  const std::string join =
      " l.v, r.v FROM (SELECT k, v FROM t WHERE v < 10) l JOIN "
      "(SELECT k, v FROM t WHERE v >= 10) r ON l.k = r.k";
  constexpr std::string_view kRows = "a,1\na,2\na,10\na,11\na,12\na,3\n";
  EXPECT_EQ(changesOf("SELECT" + join, kRows), "1,10 2,10 2,11 3,11 3,12 ");
  EXPECT_EQ(changesOf("SELECT /*+ STATE_TTL('l' = '1 d', 'r' = '2 s') */" + join, kRows),
            "1,10 2,10 1,11 2,11 1,12 2,12 3,12 ");
}

}  // namespace
}  // namespace headrace::driver
