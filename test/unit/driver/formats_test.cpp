#include <gmock/gmock.h>

#include <array>

#include "connectors/csv/csv_scan.h"
#include "test/unit/driver/compiled_query.h"
#include "test/unit/driver/random_files.h"

namespace headrace::driver {
namespace {

using codegen::Effort;
using testing::HasSubstr;
using Outcome = CompiledQuery::Outcome;

constexpr uint32_t kSmallFiles = 16;
constexpr uint32_t kLargeFiles = 8;
constexpr size_t kSmallRows = 6;
constexpr size_t kLargeRows = 2000;  // several of the CSV scan's stretches

std::string table(const std::string& columns, const std::string& format) {
  return fmt::format("CREATE TABLE t ({}) WITH ('connector' = 'filesystem', 'path' = 'p', 'format' = '{}');",
                     columns, format);
}

struct Csv {
  using Maker = CsvMaker;
  static inline const std::string kFormat = "csv";
  static inline const std::string kTable = table("`first` STRING, n BIGINT, `last` STRING", kFormat);
  static inline const std::string kQuery = kTable + "SELECT * FROM t";
};

struct Json {
  using Maker = JsonMaker;
  static inline const std::string kFormat = "json";
  static inline const std::string kTable =
      table("`first` STRING, n BIGINT, `inner` ROW<`last` STRING>", kFormat);
  static inline const std::string kQuery = kTable + "SELECT `first`, n, `inner`.`last` FROM t";
};

template <class Format>
class Formats : public testing::Test {
 protected:
  static const CompiledQuery& reader(Effort effort) {
    static const CompiledQuery kLow(Format::kQuery, Effort::Low), kHigh(Format::kQuery, Effort::High);
    return effort == Effort::Low ? kLow : kHigh;
  }

  // Efforts and thread counts take turns, so that over the seeds each meets every block size.
  static void read(const Sample& sample, uint32_t seed, const std::vector<size_t>& blockSizes,
                   const std::function<void(const Outcome&)>& check) {
    const TemporaryFile file(sample.bytes);
    CompiledQuery::Run how{.source = sample.options};
    how.source["path"] = file.path();
    for (const size_t size : blockSizes) {
      const size_t turn = seed / 4 + size;
      how.blockBytes = size;
      how.parallelism = turn % 2 == 0 ? 1 : 4;
      check(reader(turn / 2 % 2 == 0 ? Effort::Low : Effort::High).run(how));
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", blocks of " << size << ":\n"
                                 << sample.bytes.substr(0, 2000);
    }
  }

  static std::vector<size_t> everySize(const Sample& sample) {
    std::vector<size_t> sizes;
    for (size_t size = 1; size <= sample.bytes.size(); ++size) sizes.push_back(size);
    return sizes;
  }

  static void expectRows(const Sample& sample, uint32_t seed, const std::vector<size_t>& blockSizes) {
    read(sample, seed, blockSizes, [&](const Outcome& outcome) {
      EXPECT_EQ(outcome.error, "");
      EXPECT_EQ(outcome.rows, sample.rows);
    });
  }
};

using BothFormats = testing::Types<Csv, Json>;
TYPED_TEST_SUITE(Formats, BothFormats);

TYPED_TEST(Formats, GiveTheSameRowsAtEveryBlockSize) {
  for (uint32_t seed = 0; seed < kSmallFiles && !this->HasFailure(); ++seed) {
    const Sample sample = typename TypeParam::Maker(seed).make(kSmallRows);
    this->expectRows(sample, seed, this->everySize(sample));
  }
}

TYPED_TEST(Formats, GiveTheRowsOfLargeFiles) {
  for (uint32_t seed = 0; seed < kLargeFiles && !this->HasFailure(); ++seed)
    this->expectRows(typename TypeParam::Maker(seed).make(kLargeRows), seed, {501, 20'002, 65'535, 1 << 20});
}

TYPED_TEST(Formats, PlaceABadValueAlikeAtEveryBlockSize) {
  for (uint32_t seed = 0; seed < kSmallFiles / 2 && !this->HasFailure(); ++seed) {
    Sample sample = typename TypeParam::Maker(seed).make(kSmallRows, seed % kSmallRows);
    const std::string cause = "cannot read '12kg' as BIGINT for column 'n'";
    this->read(sample, seed, this->everySize(sample), [&](const Outcome& outcome) {
      EXPECT_THAT(outcome.error, HasSubstr(fmt::format(":{}: error: {}", sample.badPlace, cause)));
      EXPECT_EQ(outcome.rows, sample.rowsBeforeBad);
    });
    sample.options[TypeParam::kFormat + ".ignore-parse-errors"] = "true";
    this->read(sample, seed, {1, 2, 3, 4, 50, 1000}, [&](const Outcome& outcome) {
      EXPECT_EQ(outcome.rows, sample.rows);
      EXPECT_THAT(outcome.notes, testing::Not(HasSubstr("parse errors")));
    });
  }
}

// Whatever a damaged file gives, rows or a fault, it gives at any block size.
TYPED_TEST(Formats, ReadDamagedFilesAlikeAtAnyBlockSize) {
  for (uint32_t seed = 0; seed < 400 && !this->HasFailure(); ++seed) {
    Sample sample = typename TypeParam::Maker(seed).make(kSmallRows);
    Chance chance(seed);
    for (size_t left = 1 + chance.below(3); left > 0; --left) {
      sample.bytes.replace(chance.below(sample.bytes.size()), chance.below(3),
                           chance.pick({"", "\"", "\n", "\r", ",", "\\", "{", "}", "[", "\xFF", {'\0'}}));
    }
    if (chance.oneIn(2)) sample.options[TypeParam::kFormat + ".ignore-parse-errors"] = "true";
    std::optional<Outcome> whole;
    const auto place = [](const std::string& error) { return error.substr(0, error.find(": error:")); };
    this->read(sample, seed, {1 << 20, 1, 2 + chance.below(30), 32 + chance.below(100)},
               [&](const Outcome& outcome) {
                 if (!whole) whole = outcome;
                 EXPECT_EQ(outcome.rows, whole->rows);
                 EXPECT_EQ(place(outcome.error), place(whole->error));
               });
  }
}

TYPED_TEST(Formats, ReadBackWhatTheyWrite) {
  const std::string copy = TypeParam::kTable + "SELECT * FROM t";
  const CompiledQuery low(copy, Effort::Low, TypeParam::kFormat),
      high(copy, Effort::High, TypeParam::kFormat);
  for (uint32_t seed = 0; seed < 60 && !this->HasFailure(); ++seed) {
    Sample sample = typename TypeParam::Maker(seed).make(100);
    const TemporaryFile file(sample.bytes);
    CompiledQuery::Run how{.source = sample.options, .result = sample.options};
    how.source["path"] = file.path();
    sample.bytes = (seed / 2 % 2 == 0 ? low : high).run(how).rows;
    this->expectRows(sample, seed, {100, 1 << 20});
  }
}

// Generated values of every type, with NULLs at every level, come back from a file as they were.
void expectRoundTrip(const std::string& format, const std::string& columns, const rt::Options& generator,
                     const rt::Options& dialect) {
  const std::string generate =
      fmt::format("CREATE TABLE t ({}) WITH ('connector' = 'datagen'); SELECT * FROM t", columns);
  const std::string copy = table(columns, format) + "SELECT * FROM t";
  CompiledQuery::Run how{.source = generator, .result = dialect};
  how.source.insert({{"number-of-rows", "300"}, {"rows-per-second", "1000000"}});
  const std::string written = CompiledQuery(generate, Effort::Low, format).run(how).rows;
  ASSERT_EQ(std::ranges::count(written, '\n'), 300);
  const TemporaryFile file(written);
  how.source = dialect;
  how.source["path"] = file.path();
  for (const Effort effort : {Effort::Low, Effort::High}) {
    const Outcome copied = CompiledQuery(copy, effort, format).run(how);
    EXPECT_EQ(copied.error, "");
    EXPECT_EQ(copied.rows, written);
  }
}

TEST(EveryType, ReadsBackFromJsonAndCsv) {
  const std::string scalars =
      "ok BOOLEAN, t TINYINT, s SMALLINT, i INT, l BIGINT, f FLOAT, d DOUBLE, m DECIMAL(38, 9), c CHAR(3), b "
      "BYTES, "
      "dt DATE, tm TIME(3), ts TIMESTAMP(9), z TIMESTAMP_LTZ(3)";
  const std::string flat = fmt::format("{0}, r ROW<{0}>, a ARRAY<BIGINT>", scalars);
  rt::Options generator = {
      {"fields.b.var-len", "true"}, {"fields.z.max-past", "1000 d"}, {"fields.a.length", "100"}};
  for (const std::string field : {"r", "r.c", "r.ts", "a.element", "b", "z"})
    generator["fields." + field + ".null-rate"] = "0.2";
  expectRoundTrip("csv", flat, generator,
                  {{"csv.null-literal", "NULL"}, {"csv.array-element-delimiter", "¦"}});

  for (const std::string field :
       {"deep", "deep.value", "deep.value.element", "deep.value.element.m", "p", "p.bag"})
    generator["fields." + field + ".null-rate"] = "0.2";
  const std::string deep = fmt::format(
      "{}, deep MAP<CHAR(1), ARRAY<ROW<{}>>>, p ROW<bag MULTISET<STRING>, grid ARRAY<ARRAY<INT>>>", flat,
      scalars);
  expectRoundTrip("json", deep, generator, {{"json.encode.ignore-null-fields", "true"}});
}

TEST(JsonCollections, HoldWhatTheSameRecordsGiveAsRows) {
  const CompiledQuery query(
      table("items ARRAY<ROW<`first` STRING, n BIGINT, `inner` ROW<`last` STRING>>>", "json") +
          "SELECT * FROM t",
      Effort::Low, "json");
  const CompiledQuery flat(Json::kTable + "SELECT * FROM t", Effort::Low, "json");
  for (uint32_t seed = 0; seed < 200; ++seed) {
    const std::string array = JsonMaker(seed).make(seed % 20).bytes;
    if (!array.starts_with('[')) continue;
    const TemporaryFile records(array), wrapped("{\"items\":" + array + "}");
    std::string rows = flat.run({.source = {{"path", records.path()}}}).rows;
    std::ranges::replace(rows, '\n', ',');
    ASSERT_EQ(query.run({.source = {{"path", wrapped.path()}}}).rows,
              "{\"items\":[" + rows.substr(0, rows.size() - 1) + "]}\n")
        << "seed " << seed;
  }
}

// Arrays of plain numbers and strings have paths of their own, which must stop at anything else.
TEST(JsonCollections, CheckAndConvertEachSpellingOfAnElement) {
  const CompiledQuery query(
      table("n ARRAY<BIGINT>, d ARRAY<DOUBLE>, s ARRAY<STRING>", "json") + "SELECT * FROM t", Effort::Low);
  const auto read = [&](const std::string& element) {
    const TemporaryFile file(fmt::format(R"({{"n":[1,{0},2],"d":[{0}, 2],"s":["a",{0}]}})", element));
    return query.run({.source = {{"path", file.path()}}});
  };
  const std::string zeros(40, '0');
  const std::array<std::string, 4> valid[] = {{"0", "0", "0.0", "0"},
                                              {" -7\n", "-7", "-7.0", "-7"},
                                              {"0.50", "0", "0.5", "0.50"},
                                              {"-1.5E2", "-150", "-150.0", "-1.5E2"},
                                              {"3." + zeros, "3", "3.0", "3." + zeros},
                                              {"null", "NULL", "NULL", "NULL"},
                                              {R"("\u0034")", "4", "4.0", "4"}};
  for (const auto& [element, n, d, s] : valid)
    EXPECT_EQ(read(element).rows, fmt::format("+I\t[1, {}, 2]\t[{}, 2.0]\t[a, {}]\n", n, d, s));
  for (const char* broken : {"", "01", "-", "1.", ".5", "1.2.3", "1e", "+1", "1 2", "\"a"})
    EXPECT_THAT(read(broken).error, HasSubstr("invalid JSON")) << broken;
}

// Most records are read by a template of an earlier one. With a space before it, a record never is.
TEST(JsonTemplates, GiveWhatTheGeneralReaderDoes) {
  const CompiledQuery query(
      table("s STRING, n BIGINT, d DOUBLE, r ROW<ok BOOLEAN, s STRING>", "json") + "SELECT * FROM t",
      Effort::Low);
  for (uint32_t seed = 0; seed < 150; ++seed) {
    Chance chance(seed);
    const auto rarely = [&](const std::string& usual) {
      if (!chance.oneIn(12)) return usual;
      return chance.pick({"null", "true", "-4", "07", "1.5", "2e3", "1.", "", R"("8")", R"("a\"b")",
                          R"("\x")", "\"é\"", "[1]", "{}", "9 ", "1,\"n\":null", std::string(40, '1')});
    };
    std::vector<std::string> layouts;
    for (size_t count = 1 + chance.below(5); count > 0; --count) {
      layouts.push_back(
          chance.pick({R"({{"s":{0},"n":{1},"d":{2},"r":{{"ok":{3},"s":{0}}}}})",
                       R"({{"s":{0},"n":{1},"d":{2},"r":null}})",
                       R"({{"s":{0},"n":null,"r":{{}},"a key that is longer than a vector":{1}}})",
                       R"({{"n": {1}, "r": {{"s": {0}}}, "d": {2}}},)", R"({{"n":{1},"n":null,"s":{0}}})",
                       "{{\"r\":{{\"ok\":{3}}},\n\"n\":{1}}}\r"}));
    }
    std::string usual, spaced;
    for (int record = 0; record < 300; ++record) {
      const std::string line =
          fmt::format(fmt::runtime(layouts[chance.below(layouts.size())]),
                      rarely('"' + std::string(chance.below(70), 'x') + '"'),
                      rarely(std::to_string(chance.below(2000))), rarely("0.25"), rarely("false"));
      usual += line + '\n';
      spaced += ' ' + line + '\n';
    }
    const auto rowsOf = [&](const std::string& bytes) {
      const TemporaryFile file(bytes);
      return query.run({.source = {{"path", file.path()}, {"json.ignore-parse-errors", "true"}}}).rows;
    };
    const std::string rows = rowsOf(usual);
    ASSERT_GT(std::ranges::count(rows, '\n'), 200);
    ASSERT_EQ(rows, rowsOf(spaced)) << "seed " << seed;
  }
}

TEST(JsonRecords, MayHaveMoreKeysThanAreRemembered) {
  std::string record = "{";
  for (int key = 0; key < 50'000; ++key) record += fmt::format(R"("k{}":"v",)", key);
  const TemporaryFile file(record +
                           R"("n":1})"
                           "\n" +
                           record +
                           R"("n":2})"
                           "\n");
  EXPECT_EQ(CompiledQuery(table("n INT", "json") + "SELECT n FROM t", Effort::Low)
                .run({.source = {{"path", file.path()}}})
                .rows,
            "+I\t1\n+I\t2\n");
}

// A byte at a time, for text in which every quote is in its place.
std::vector<int32_t> separatorsOf(std::string_view text) {
  std::vector<int32_t> separators;
  bool inQuotes = false;
  for (size_t at = 0; at < text.size(); ++at) {
    inQuotes = inQuotes != (text[at] == '"');
    if (!inQuotes && (text[at] == ',' || text[at] == '\n')) separators.push_back(static_cast<int32_t>(at));
  }
  return separators;
}

TEST(CsvScan, CountsNoReturnWhoseLineFeedIsBeyondTheText) {
  for (size_t size = 4; size < 200; ++size) {
    const std::string text = "a\n" + std::string(size - 3, 'b') + "\r\n" + std::string(2 * rt::kSlack, ' ');
    std::vector<int32_t> ends(text.size());
    EXPECT_EQ(connectors::scanCsv({text.data(), size}, ',', '"', ends.data()).returns, 0) << size;
    EXPECT_EQ(connectors::scanCsv({text.data(), size + 1}, ',', '"', ends.data()).returns, 1) << size;
  }
}

TEST(CsvScan, EachKernelFindsTheSeparatorsUpToTheFirstStrayQuote) {
  for (uint32_t seed = 0; seed < 2000; ++seed) {
    Chance chance(seed);
    const bool plain = seed % 3 == 0;
    std::string text;
    for (size_t fields = chance.below(150); fields > 0; --fields) {
      if (seed % 5 != 0)
        text += plain || chance.oneIn(2) ? std::string(chance.below(9), 'a')
                                         : chance.pick({"\"\"", "\"a,\n\"", "\"\"\",\r\"", "é"});
      text += chance.pick({",", ",", plain ? "\n" : "\r\n"});
    }
    const std::vector<int32_t> expected = separatorsOf(text);
    const bool stray = chance.oneIn(4);
    if (stray) text += chance.pick({"a\"b,c\n", "\"a\"b,c\n", "a\rb,c\n"});
    const size_t size = text.size();
    text.append(2 * rt::kSlack, ',');
    for (const auto kernel : {connectors::scanCsv, connectors::scanCsvPortably}) {
      std::vector<int32_t> ends(size + rt::kSlack);
      const connectors::CsvScan scan = kernel({text.data(), size}, ',', '"', ends.data());
      ends.resize(scan.separators);
      ASSERT_EQ(ends, expected) << "seed " << seed;
      ASSERT_EQ(scan.lines, std::ranges::count_if(ends, [&](int32_t at) { return text[at] == '\n'; }));
      ASSERT_EQ(scan.stopped, stray) << "seed " << seed;
      ASSERT_EQ(scan.isAscii, text.find('\xC3') == std::string::npos) << "seed " << seed;
      ASSERT_EQ(scan.doublesQuotes, text.find(R"(""")") != std::string::npos) << "seed " << seed;
      ASSERT_EQ(scan.returns, plain ? 0 : scan.lines) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace headrace::driver
