// Every operator over windows, against a plain recomputation. Times are whole seconds.
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <map>
#include <numeric>
#include <random>
#include <set>

#include "test/unit/driver/compiled_query.h"
#include "test/unit/driver/scripted_source.h"

namespace headrace::driver {
namespace {

using Lines = std::vector<std::string>;
using Random = std::mt19937;

constexpr int kDelay = 12;
constexpr uint32_t kSeeds = 24;

int draw(Random& random, int least, int most) {
  return least + static_cast<int>(random() % (most - least + 1));
}

struct Event {
  int id;
  int key;
  int value;
  int time;
  int watermark = INT32_MIN;  // when it came, if that can make it late

  std::string line() const { return fmt::format("{},{},{},{}\n", id, key, value, time); }
};
using Split = std::vector<Event>;

/// No event is more than `disorder` behind one before it.
Split randomSplit(Random& random, int firstId, int disorder) {
  Split events;
  int latest = draw(random, 0, 50);
  for (int count = draw(random, 0, 60); count > 0; --count) {
    latest += draw(random, 0, 15) == 0 ? draw(random, 0, 90) : draw(random, 0, 3);
    events.push_back(
        {firstId + count, draw(random, 0, 2), draw(random, 0, 9), latest - draw(random, 0, disorder)});
  }
  return events;
}

struct Shape {
  enum class Kind : uint8_t { Tumble, Hop, Cumulate, Session };

  Shape(Random& random, Kind kind) : kind(kind), step(draw(random, 1, 6)), offset(draw(random, -4, 4)) {
    size = kind == Kind::Cumulate ? step * draw(random, 1, 6) : draw(random, 1, kind == Kind::Hop ? 60 : 9);
  }

  std::string sql() const {
    const auto seconds = [](int count) { return fmt::format("INTERVAL '{}' SECOND", count); };
    if (kind == Kind::Session)
      return fmt::format("SESSION(TABLE e PARTITION BY k, DESCRIPTOR(ts), {})", seconds(size));
    if (kind == Kind::Tumble)
      return fmt::format("TUMBLE(TABLE e, DESCRIPTOR(ts), {}, {})", seconds(size), seconds(offset));
    return fmt::format("{}(TABLE e, DESCRIPTOR(ts), {}, {}, {})", kind == Kind::Hop ? "HOP" : "CUMULATE",
                       seconds(step), seconds(size), seconds(offset));
  }

  std::set<std::pair<int, int>> windowsOf(const Event& event, const Split& all) const {
    if (kind == Kind::Session) return {sessionOf(event, all)};
    std::set<std::pair<int, int>> windows;
    for (int start = event.time - size + 1; start <= event.time; ++start) {
      if ((kOrigin + start - offset) % (kind == Kind::Hop ? step : size) != 0) continue;
      for (int end = start + size; end > event.time; end -= kind == Kind::Cumulate ? step : size) {
        if (end > event.watermark) windows.emplace(start, end);
      }
    }
    return windows;
  }

  std::pair<int, int> sessionOf(const Event& event, const Split& all) const {
    std::set<int> times;
    for (const Event& other : all) {
      if (other.key == event.key) times.insert(other.time);
    }
    auto first = times.find(event.time), last = first;
    while (first != times.begin() && *first - *std::prev(first) <= size) --first;
    while (std::next(last) != times.end() && *std::next(last) - *last <= size) ++last;
    return {*first, *last + size};
  }

  static constexpr int kOrigin = 86'400;

  Kind kind;
  int step;
  int offset;
  int size;
};

/// What one key has in one window, in the order of `id`.
using Members = std::vector<Event>;

struct Operator {
  const char* query;  // of `w`, giving the bounds `s` and `e` and the key first
  Lines (*recompute)(const Members&);
  bool dropsLateRows = true;
};

int sumOf(const Members& members) {
  return std::accumulate(members.begin(), members.end(), 0,
                         [](int sum, const Event& one) { return sum + one.value; });
}

const Operator kOperators[] = {
    {"SELECT {bounds}, k, id FROM {windows}",
     [](const Members& members) {
       Lines lines;
       for (const Event& event : members) lines.push_back(std::to_string(event.id));
       return lines;
     },
     false},
    {"SELECT {bounds}, k, COUNT(*), SUM(v), MIN(v) FROM {windows} GROUP BY window_start, window_end, k",
     [](const Members& members) {
       return Lines{fmt::format("{}\t{}\t{}", members.size(), sumOf(members),
                                std::ranges::min(members, {}, &Event::value).value)};
     }},
    {"SELECT {bounds}, k, COUNT(DISTINCT v), MAX(CAST(v AS STRING)) FROM {windows} GROUP BY k, window_end, "
     "window_start",
     [](const Members& members) {
       std::set<int> values;
       for (const Event& event : members) values.insert(event.value);
       return Lines{fmt::format("{}\t{}", values.size(), *values.rbegin())};
     }},
    // Reading a bound keeps the slices from being shared.
    {"SELECT {bounds}, k, SUM(v) FILTER (WHERE window_start <= ts) FROM {windows} GROUP BY window_start, "
     "window_end, k",
     [](const Members& members) { return Lines{std::to_string(sumOf(members))}; }},
    {"SELECT {bounds}, k, id, n FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end, k "
     "ORDER BY v DESC, id) AS n FROM {windows}) WHERE n <= 2",
     [](const Members& members) {
       Members best = members;
       std::ranges::sort(best, {}, [](const Event& one) { return std::pair(-one.value, one.id); });
       Lines lines;
       for (size_t rank = 0; rank < std::min<size_t>(2, best.size()); ++rank)
         lines.push_back(fmt::format("{}\t{}", best[rank].id, rank + 1));
       return lines;
     }},
    {"SELECT {bounds}, k, t FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end, k "
     "ORDER BY ts DESC) AS n FROM {windows}) WHERE n = 1",
     [](const Members& members) {
       return Lines{std::to_string(std::ranges::max(members, {}, &Event::time).time)};
     }},
    {"WITH w AS (SELECT * FROM {windows}) SELECT {bounds}, k, id, other FROM (SELECT a.*, b.id AS other FROM "
     "w a "
     "LEFT JOIN w b ON a.window_start = b.window_start AND a.window_end = b.window_end AND a.k = b.k AND a.v "
     "+ 7 < b.v)",
     [](const Members& members) {
       Lines lines;
       for (const Event& left : members) {
         const size_t before = lines.size();
         for (const Event& right : members) {
           if (left.value + 7 < right.value) lines.push_back(fmt::format("{}\t{}", left.id, right.id));
         }
         if (lines.size() == before) lines.push_back(fmt::format("{}\t\\N", left.id));
       }
       return lines;
     }},
};

std::string scriptOf(const Operator& op, const Shape& shape, bool batch) {
  return fmt::format(
             "SET 'execution.runtime-mode' = '{}';"
             "CREATE TABLE e (id INT, k INT, v INT, t INT, ts AS TIMESTAMPADD(SECOND, t, TIMESTAMP "
             "'1970-01-02 00:00:00'),"
             "WATERMARK FOR ts AS ts - INTERVAL '{}' SECOND) WITH ('connector' = 'filesystem', 'path' = 'p', "
             "'format' = 'csv');",
             batch ? "batch" : "streaming", kDelay) +
         fmt::format(fmt::runtime(op.query), fmt::arg("windows", shape.sql()),
                     fmt::arg("bounds",
                              "TIMESTAMPDIFF(SECOND, TIMESTAMP '1970-01-02 00:00:00', window_start),"
                              "TIMESTAMPDIFF(SECOND, TIMESTAMP '1970-01-02 00:00:00', window_end)"));
}

Lines expectedOf(const Operator& op, const Shape& shape, const std::vector<Split>& splits) {
  Split all;
  for (const Split& split : splits) all.insert(all.end(), split.begin(), split.end());
  std::map<std::array<int, 3>, Members> groups;
  for (const Event& event : all) {
    for (const auto& [start, end] : shape.windowsOf(event, all))
      groups[{start, end, event.key}].push_back(event);
  }
  Lines lines;
  for (const auto& [group, members] : groups) {
    for (const std::string& rest : op.recompute(members))
      lines.push_back(fmt::format("+I\t{}\t{}\t{}\t{}", group[0], group[1], group[2], rest));
  }
  std::ranges::sort(lines);
  return lines;
}

Lines sortedLines(const std::string& text) {
  Lines lines = absl::StrSplit(text, '\n', absl::SkipEmpty());
  std::ranges::sort(lines);
  return lines;
}

/// The splits as partitions, whose messages come in any order among each other.
CompiledQuery::Run asPartitions(const std::vector<Split>& splits, Random& random) {
  std::vector<ScriptedSource::Event> events;
  std::vector<size_t> taken(splits.size());
  for (size_t open = splits.size(); open != 0;) {
    const uint32_t split = random() % splits.size();
    ScriptedSource::Event& event = events.emplace_back(0, split);
    for (int count = draw(random, 0, 6); count > 0 && taken[split] <= splits[split].size(); --count) {
      taken[split] < splits[split].size() ? (void)(event.lines += splits[split][taken[split]].line())
                                          : (void)--open;
      ++taken[split];
    }
  }
  return {.open = [events, count = splits.size()](const rt::TableSpec& table) {
    return std::make_unique<ScriptedSource>(table, count, events);
  }};
}

class Windows : public testing::TestWithParam<size_t> {
 protected:
  void TearDown() override { std::filesystem::remove_all(folder_); }

  CompiledQuery::Run asFiles(const std::vector<Split>& splits, Random& random) const {
    std::filesystem::remove_all(folder_);
    std::filesystem::create_directory(folder_);
    for (size_t index = 0; index < splits.size(); ++index) {
      std::ofstream file(fmt::format("{}/{}.csv", folder_, index));
      for (const Event& event : splits[index]) file << event.line();
    }
    return {.source = {{"path", folder_}}, .blockBytes = static_cast<size_t>(draw(random, 10, 200))};
  }

  /// Gives the notes.
  static std::string check(const CompiledQuery& query, CompiledQuery::Run how, const Lines& expected) {
    const CompiledQuery::Outcome alone = query.run(how);
    EXPECT_EQ(alone.error, "");
    EXPECT_EQ(sortedLines(alone.rows), expected);
    how.parallelism = 4;
    EXPECT_EQ(query.run(how).rows, alone.rows);
    return alone.notes;
  }

 private:
  std::string folder_ = fmt::format("{}headrace-windows-{}", testing::TempDir(), ::getpid());
};

TEST_P(Windows, LoseNoRowWithinTheDelay) {
  for (uint32_t seed = 0; seed < kSeeds && !HasFailure(); ++seed) {
    Random random(seed * 100 + GetParam());
    const Shape shape(random, static_cast<Shape::Kind>(seed % 4));
    const std::string script = scriptOf(kOperators[GetParam()], shape, seed % 5 == 4);
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, script));
    const CompiledQuery query(script, seed == GetParam() ? codegen::Effort::High : codegen::Effort::Low);
    std::vector<Split> splits(draw(random, 1, 4));
    for (size_t index = 0; index < splits.size(); ++index)
      splits[index] = randomSplit(random, 100 * index, kDelay - 1);
    const Lines expected = expectedOf(kOperators[GetParam()], shape, splits);
    EXPECT_EQ(check(query, asFiles(splits, random), expected), "");
    check(query, asPartitions(splits, random), expected);
  }
}

TEST_P(Windows, CountALateRowInThoseThatAreOpen) {
  const Operator& op = kOperators[GetParam()];
  for (uint32_t seed = 0; seed < kSeeds / 2 && !HasFailure(); ++seed) {
    Random random(seed * 100 + GetParam());
    const Shape shape(random, static_cast<Shape::Kind>(seed % 3));
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, shape.sql()));
    Split events = randomSplit(random, 0, 3 * kDelay);
    for (size_t index = 1; index < events.size() && op.dropsLateRows; ++index)
      events[index].watermark = std::max(events[index - 1].watermark, events[index - 1].time - kDelay);
    check(CompiledQuery(scriptOf(op, shape, false), codegen::Effort::Low), asFiles({events}, random),
          expectedOf(op, shape, {events}));
  }
}

INSTANTIATE_TEST_SUITE_P(EveryOperator, Windows, testing::Range<size_t>(0, std::size(kOperators)));

}  // namespace
}  // namespace headrace::driver
