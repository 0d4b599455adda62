// Joins, sorts and patterns on processing time. Each block has a few rows, which share one reading of a clock
// that moves by uneven steps. The queries select that reading, so that their rows can be recomputed.
#include <gtest/gtest.h>

#include <atomic>
#include <map>
#include <random>
#include <set>
#include <sstream>

#include "test/unit/driver/compiled_query.h"

namespace headrace::driver {
namespace {

constexpr int kRows = 300;
constexpr int64_t kMissing = -1;

std::atomic<int64_t> readings;

/// In whole seconds, and the same at several readings in a row.
int64_t unevenClock() {
  const int64_t count = readings++;
  return 1000 * (count / 3 + count / 7);
}

using Numbers = std::vector<int64_t>;

class ProcessingTime : public testing::TestWithParam<uint32_t> {
 protected:
  ProcessingTime() {
    std::mt19937 random(GetParam());
    std::string lines;
    for (int id = 0; id < kRows; ++id)
      lines += std::to_string(id) + "," + std::to_string(kinds_.emplace_back(random() % 3)) + "\n";
    file_.emplace(lines);
  }

  /// The table has id, kind, pt, and `second`, which is pt as a number.
  std::vector<Numbers> run(const std::string& query) const {
    const CompiledQuery compiled(
        "CREATE TABLE t (id INT, kind INT, pt AS PROCTIME(), `second` AS UNIX_TIMESTAMP()) "
        "WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '" +
            file_->path() + "');" + query,
        codegen::Effort::Low);
    readings = 0;
    const CompiledQuery::Outcome outcome = compiled.run(
        {.blockBytes = 16, .parallelism = GetParam(), .session = {{}, unevenClock, std::nullopt}});
    EXPECT_EQ(outcome.error + outcome.notes, "");
    std::vector<Numbers> rows;
    std::istringstream words(outcome.rows);
    for (std::string word; words >> word;) {
      if (word == "+I") {
        rows.emplace_back();
      } else {
        rows.back().push_back(word == "\\N" ? kMissing : std::stoll(word));
      }
    }
    return rows;
  }

  Numbers kinds_;
  std::optional<TemporaryFile> file_;
};

TEST_P(ProcessingTime, IntervalJoinPairsTheRowsThatCameClose) {
  std::map<int64_t, int64_t> seconds;
  std::multiset<Numbers> got, expected;
  for (const Numbers& row :
       run("SELECT a.id, b.id, a.`second` FROM t a LEFT JOIN t b ON a.kind = b.kind + 1 AND "
           "b.pt BETWEEN a.pt - INTERVAL '1' SECOND AND a.pt + INTERVAL '3' SECOND")) {
    seconds[row[0]] = row[2];
    got.insert({row[0], row[1]});
  }
  ASSERT_GT(seconds[kRows - 1], 20);
  for (int a = 0; a < kRows; ++a) {
    const size_t before = expected.size();
    for (int b = 0; b < kRows; ++b) {
      if (kinds_[a] == kinds_[b] + 1 && seconds[b] >= seconds[a] - 1 && seconds[b] <= seconds[a] + 3)
        expected.insert({a, b});
    }
    if (expected.size() == before) expected.insert({a, kMissing});
  }
  EXPECT_EQ(got, expected);
}

TEST_P(ProcessingTime, SortOrdersTheRowsOfOneMoment) {
  const std::vector<Numbers> rows = run("SELECT `second`, kind, id FROM t ORDER BY pt, kind");
  EXPECT_EQ(rows.size(), kRows);
  EXPECT_TRUE(std::ranges::is_sorted(rows));
}

TEST_P(ProcessingTime, PatternExpiresByTheClock) {
  // The second branch tells the times of this run.
  std::map<int64_t, int64_t> seconds;
  std::set<Numbers> got, expected;
  for (const Numbers& row :
       run("SELECT * FROM t MATCH_RECOGNIZE (ORDER BY pt MEASURES A.id AS a, C.id AS c, 0 AS s "
           "PATTERN (A B*? C) WITHIN INTERVAL '2' SECOND DEFINE C AS kind = A.kind + 2) "
           "UNION ALL SELECT id, -1, `second` FROM t")) {
    if (row[1] == kMissing) seconds[row[0]] = row[2];
    if (row[1] != kMissing) got.insert({row[0], row[1]});
  }
  for (int a = 0; a < kRows; ++a) {
    int c = a + 1;
    while (c < kRows && kinds_[c] != kinds_[a] + 2) ++c;
    if (c < kRows && seconds[c] - seconds[a] < 2) expected.insert({a, c});
  }
  EXPECT_GT(expected.size(), 10);
  EXPECT_EQ(got, expected);
}

INSTANTIATE_TEST_SUITE_P(Threads, ProcessingTime, testing::Values(1, 4));

}  // namespace
}  // namespace headrace::driver
