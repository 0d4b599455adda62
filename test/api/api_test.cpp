// The Table API as a program sees it: through the installed headers and libheadrace alone.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <headrace/headrace.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

namespace headrace {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using Lines = std::vector<std::string>;

Lines linesOf(const RowIterator& rows) {
  Lines lines;
  for (const Row& row : rows) lines.push_back(row.toString());
  return lines;
}
Lines linesOf(const Table& table) { return linesOf(table.execute().collect()); }

template <class Exception = ValidationException>
std::string failureOf(const std::function<void()>& attempt) {
  try {
    attempt();
  } catch (const Exception& failure) {
    return failure.what();
  }
  return "no failure";
}

std::string placeOf(Location here = {}) {
  return std::string(here.file) + ":" + std::to_string(here.line) + ": ";
}

class Api : public testing::Test {
 protected:
  Api() {
    std::filesystem::create_directories(folder_);
    tables_.createTemporaryView("t", readings_);
  }
  ~Api() override { std::filesystem::remove_all(folder_); }

  void createFileTable(const std::string& name, const std::string& columns) {
    tables_.executeSql("CREATE TABLE " + name + " (" + columns +
                       ") WITH ('connector' = 'filesystem', 'path' = '" + folder_ + name +
                       "', 'format' = 'csv')");
  }
  Table endless() {
    return tables_.from(TableDescriptor::forConnector("datagen")
                            .schema(Schema().column("n", "INT"))
                            .option("rows-per-second", "1000000000"));
  }

  const std::string folder_ = testing::TempDir() + "headrace-api-" + std::to_string(getpid()) + "/";
  const StreamExecutionEnvironment streams_ = StreamExecutionEnvironment::getExecutionEnvironment();
  const StreamTableEnvironment tables_ = StreamTableEnvironment::create(streams_);
  const Table readings_ =
      tables_.fromValues({Row::of("a", 1, 1.5), Row::of("b", 2, nullptr), Row::of("a", 3, 2.5)})
          .as("id", "n", "x");
};

TEST_F(Api, AggregatesOverWindows) {
  const OverWindow lastTwo = Over::partitionBy(col("id")).orderBy(col("n")).preceding(rowInterval(1));
  const Expression n = col("n"), w = col("w");
  const Table sums = readings_.overWindow(lastTwo.following(CURRENT_ROW).as("w"))
                         .select(n.sum().over(w), n.lag().over(w), col("id").listAgg("+").over(w));
  EXPECT_THAT(linesOf(sums), ElementsAre("+I[1, null, a]", "+I[2, null, b]", "+I[4, 1, a+a]"));
  EXPECT_THAT(failureOf([&] { readings_.overWindow(lastTwo); }), HasSubstr("a window needs a name"));
  EXPECT_THAT(failureOf([&] { n.over(w); }), HasSubstr("over() follows an aggregate"));
}

TEST_F(Api, PrintsTheSameIrAsSql) {
  tables_.executeSql(
      "CREATE TABLE g (id STRING, n INT, x DOUBLE, ts TIMESTAMP(3), r ROW<a INT, b STRING>) WITH "
      "('connector' = 'datagen')");
  const Table g = tables_.from("g");
  const Expression id = col("id"), n = col("n");
  const Table renamed = g.select(id.as("key"));
  using namespace functions;
  const std::pair<Table, std::string> queries[] = {
      {g.filter(id == "a" && n > 1 && !col("x").isNull()).select(id, (n * 2 + 1).as("m")),
       "SELECT id, n * 2 + 1 AS m FROM g WHERE id = 'a' AND n > 1 AND x IS NOT NULL"},
      {g.groupBy(id).select(id, n.count().distinct().as("c"), col("x").avg().as("a"),
                            col("*").count().as("k")),
       "SELECT id, COUNT(DISTINCT n) AS c, AVG(x) AS a, COUNT(*) AS k FROM g GROUP BY id"},
      {g.groupBy((n % 4).as("k")).select(col("k"), n.sum().as("s")),
       "SELECT n % 4 AS k, SUM(n) AS s FROM g GROUP BY n % 4"},
      {g.select(id.upperCase().trim().as("a"), concat(id, "-", id).as("b"), (id + "!").as("c"),
                id.substring(2, 3).as("d")),
       "SELECT TRIM(UPPER(id)) AS a, CONCAT(id, '-', id) AS b, id || '!' AS c, SUBSTRING(id, 2, 3) AS d FROM "
       "g"},
      {g.select(n.in(1, 2).then("y", "n").as("a"), n.notBetween(1, 2).as("b"),
                id.tryCast(DataTypes::INT()).as("c"), col("r").get("b").as("d"), coalesce(n, 0).as("e")),
       "SELECT IF(n IN (1, 2), 'y', 'n') AS a, n NOT BETWEEN 1 AND 2 AS b, TRY_CAST(id AS INT) AS c, r.b AS "
       "d, COALESCE(n, 0) AS e FROM g"},
      {g.select((col("ts") + lit(90).minutes()).as("a"), col("ts").extract(TimeIntervalUnit::YEAR).as("b"),
                col("ts").floor(TimeIntervalUnit::HOUR).as("c"), year(col("ts")).as("d"),
                timestampDiff(TimePointUnit::DAY, col("ts"), col("ts")).as("e")),
       "SELECT ts + INTERVAL '90' MINUTE AS a, EXTRACT(YEAR FROM ts) AS b, FLOOR(ts TO HOUR) AS c, YEAR(ts) "
       "AS d, "
       "TIMESTAMPDIFF(DAY, ts, ts) AS e FROM g"},
      {g.select((n * Decimal::parse("0.908")).as("a"), callSql("n + 1").as("b")),
       "SELECT n * 0.908 AS a, n + 1 AS b FROM g"},
      {g.select(id).distinct(), "SELECT DISTINCT id FROM g"},
      {g.unionAll(g).unionAll(g), "SELECT * FROM g UNION ALL SELECT * FROM g UNION ALL SELECT * FROM g"},
      {g.leftOuterJoin(renamed, id == col("key")),
       "SELECT * FROM g LEFT JOIN (SELECT id AS key FROM g) ON id = key"},
      {g.filter(id.in(renamed)), "SELECT * FROM g WHERE id IN (SELECT id AS key FROM g)"},
      {g.select(id).minusAll(renamed).intersect(renamed),
       "WITH r AS (SELECT id AS key FROM g) (SELECT id FROM g EXCEPT ALL TABLE r) INTERSECT TABLE r"},
      {g.orderBy(n.desc(), id).offset(1).fetch(2), "SELECT * FROM g ORDER BY n DESC, id LIMIT 2 OFFSET 1"},
      {g.select(id.jsonValue("$.a", DataTypes::INT(), 0).as("a"),
                id.jsonQuery("$.a", Keyword{"CONDITIONAL"}).as("b"), jsonObject("k", n).as("c"),
                id.isJson().as("d"), array(n, 2).at(1).as("e")),
       "SELECT JSON_VALUE(id, '$.a' RETURNING INT DEFAULT 0 ON EMPTY DEFAULT 0 ON ERROR) AS a, "
       "JSON_QUERY(id, '$.a' WITH CONDITIONAL WRAPPER) AS b, JSON_OBJECT('k' VALUE n) AS c, id IS JSON AS d, "
       "ARRAY[n, 2][1] AS e FROM g"},
      {g.offset(3).fetch(2), "SELECT * FROM g LIMIT 2 OFFSET 3"}};
  for (const auto& [table, sql] : queries) {
    for (const Explain form : {Explain::Ir, Explain::Optimized})
      EXPECT_EQ(table.explain(form), tables_.explainSql(sql, form));
  }
}

TEST_F(Api, MixesWithSqlBothWays) {
  const Table doubled =
      tables_.sqlQuery("SELECT id, n * 2 AS n FROM " + readings_.where(col("n") > 1).toString());
  tables_.createTemporaryView("doubled", doubled.addColumns(col("n") + 1));
  const Table kept = tables_.sqlQuery("SELECT _c2 FROM doubled");
  EXPECT_TRUE(tables_.dropTemporaryView("doubled"));
  EXPECT_FALSE(tables_.dropTemporaryView("doubled"));
  EXPECT_THAT(linesOf(kept), ElementsAre("+I[5]", "+I[7]"));
}

TEST_F(Api, SortsABatchButNotAStream) {
  const Table stream = readings_.orderBy(col("n").desc());
  EXPECT_THAT(failureOf([&] { stream.execute(); }), HasSubstr("no end to sort"));
  EXPECT_THAT(failureOf([&] { stream.select(col("n")); }), HasSubstr("no end to sort"));
  streams_.setRuntimeMode(RuntimeExecutionMode::Batch).setParallelism(4);
  const Table pairs = readings_.join(readings_.as("key", "m", "y")).where(col("id") == col("key"));
  EXPECT_THAT(linesOf(pairs.orderBy(col("n").desc(), col("m")).select(col("n") * 10 + col("m"))),
              ElementsAre("+I[31]", "+I[33]", "+I[22]", "+I[11]", "+I[13]"));
}

TEST_F(Api, GroupsByWindows) {
  const Table timed = tables_.from(
      TableDescriptor::forConnector("datagen")
          .option("number-of-rows", "0")
          .schema(Schema().column("k", "INT").column("ts", "TIMESTAMP(3)").watermark("ts", "ts")));
  const Expression w = col("w"), ts = col("ts"), one = lit(1).minutes(), two = lit(2).minutes();
  const std::pair<WindowOfLength, std::string> windows[] = {
      {Tumble::over(one), "windows %1 tumble of ts size 60000"},
      {Slide::over(two).every(one), "hop of ts size 120000 step 60000"},
      {Session::withGap(two), "session of ts size 120000"}};
  for (const auto& [window, printed] : windows) {
    const Table counts = timed.window(window.on(ts).as("w"))
                             .groupBy(w, col("k"))
                             .select(w.start(), w.end(), w.rowtime().as("rt"), col("k").count());
    EXPECT_THAT(counts.explain(), HasSubstr(printed));
    EXPECT_THAT(counts.window(window.on(col("rt")).as("w")).groupBy(w).select(w.end()).explain(),
                testing::Not(HasSubstr("-U")));
  }
  EXPECT_THAT(failureOf([&] { timed.window(Tumble::over(one).on(ts).as("w")).groupBy(col("k")); }),
              HasSubstr("must be the window"));
  EXPECT_THAT(failureOf([&] { timed.groupBy(ts).select(ts.start()); }),
              HasSubstr("'start' needs the name of the window"));
}

TEST_F(Api, ChangesColumns) {
  const Table changed = readings_.addOrReplaceColumns(col("id").upperCase().as("id"), lit("m").as("unit"))
                            .renameColumns(col("n").as("count"))
                            .dropColumns(col("x"));
  EXPECT_EQ(changed.getResolvedSchema().toString(),
            "(\n  `id` STRING,\n  `count` INT,\n  `unit` CHAR(1) NOT NULL\n)");
  EXPECT_THAT(linesOf(changed.limit(1)), ElementsAre("+I[A, 1, m]"));
}

TEST_F(Api, CarriesEveryTypeInAndOut) {
  const std::tuple<const char*, Value, const char*> samples[] = {
      {"BOOLEAN", true, "true"},
      {"TINYINT", int8_t{-8}, "-8"},
      {"SMALLINT", int16_t{300}, "300"},
      {"INT", 7, "7"},
      {"BIGINT", int64_t{1} << 40, "1099511627776"},
      {"FLOAT", 0.1F, "0.1"},
      {"DOUBLE", 1e21, "1.0E21"},
      {"DECIMAL(38, 2)", Decimal::parse("-123456789012345678901234567890.50"),
       "-123456789012345678901234567890.50"},
      {"STRING", "né\n", "né\n"},
      {"BYTES", Bytes{"\xff\x01"}, "[-1, 1]"},
      {"DATE", Date::of(2024, 2, 29), "2024-02-29"},
      {"TIME(3)", Time::of(6, 30, 15, 250), "06:30:15.250"},
      {"TIMESTAMP(3)", Timestamp{-1}, "1969-12-31T23:59:59.999"},
      {"TIMESTAMP(9)", Timestamp{0, 1}, "1970-01-01T00:00:00.000000001"},
      {"TIMESTAMP_LTZ(6)", Instant{0, 1000}, "1970-01-01T00:00:00.000001Z"},
      {"INTERVAL MONTH", Months{14}, "P14M"},
      {"INTERVAL SECOND", Millis{61'500}, "PT1M1.5S"},
      {"ARRAY<ARRAY<INT>>", Array{Array{1, nullptr}, Array{}, nullptr}, "[[1, null], [], null]"},
      {"MAP<STRING, ROW<a INT, t TIMESTAMP(3)>>", Map{{"k", "l"}, {Row::of(1, Timestamp{}), nullptr}},
       "{k=+I[1, 1970-01-01T00:00], l=null}"},
      {"MULTISET<STRING>", Map{{"k"}, {2}}, "{k=2}"},
      {"ROW<a STRING, b ROW<c INT NOT NULL, d ARRAY<INT>>>", Row::of("s", Row::of(1, std::vector{2, 3})),
       "+I[s, +I[1, [2, 3]]]"}};
  std::vector<Field> fields;
  Expressions literals;
  Row full, empty;
  for (const auto& [type, value, printed] : samples) {
    fields.push_back({"c" + std::to_string(fields.size()), DataTypes::of(type)});
    literals.push_back(lit(value, fields.back().type));
    full.values.push_back(value);
    empty.values.emplace_back();
    EXPECT_EQ(value.toString(), printed);
  }
  const Table table = tables_.fromValues({full, empty, full}, DataTypes::ROW(fields));
  std::vector<Row> rows;
  for (const Row& row : table.execute().collect()) rows.push_back(row);
  EXPECT_THAT(rows, ElementsAre(full, empty, full));
  EXPECT_EQ(rows[0].getFieldAs<int32_t>("c3"), 7);
  EXPECT_EQ(*table.select(literals).execute().collect().next(), full);
  EXPECT_THAT(linesOf(table.select(col("c20").get("b").get("d"))),
              ElementsAre("+I[[2, 3]]", "+I[null]", "+I[[2, 3]]"));
}

TEST_F(Api, RefusesValuesThatDoNotFit) {
  const std::tuple<const char*, Value, const char*> misfits[] = {
      {"TINYINT", 128, "'128' does not fit the type TINYINT"},
      {"INT", "two", "'two' does not fit"},
      {"INT", 1.5, "'1.5' does not fit"},
      {"INT NOT NULL", nullptr, "NULL does not fit"},
      {"DECIMAL(3, 1)", 99.96, "does not fit"},
      {"STRING", "\xff", "it is not UTF-8"},
      {"ROW<a INT>", Row::of(1, 2), "does not fit"},
      {"MAP<INT, INT>", Map{{1, 1}, {2, 3}}, "it has a key twice"},
      {"TIME", Time{-1}, "not within a day"}};
  for (const auto& [type, value, message] : misfits) {
    EXPECT_THAT(
        failureOf([&] { streams_.fromCollection(std::vector<Value>(1, value), DataTypes::of(type)); }),
        AllOf(HasSubstr("element 0: "), HasSubstr(message)));
  }
}

TEST_F(Api, PointsToTheCallersLine) {
  const auto fails = [](const std::function<void()>& attempt, const std::string& text, Location here = {}) {
    EXPECT_THAT(failureOf(attempt), AllOf(StartsWith(placeOf(here)), HasSubstr(text)));
  };
  fails([&] { readings_.select(col("idd")); }, "error: unknown column 'idd'; did you mean 'id'?");
  fails([&] { readings_.groupBy(col("y")); }, "unknown column 'y'");
  fails([&] { readings_.filter(col("n")); }, "BOOLEAN");
  fails([&] { readings_.select(col("n"), col("n")); }, "two columns would be called 'n'");
  fails([&] { readings_.select(call("polish", col("n"))); }, "unknown function 'polish'");
  fails([&] { readings_.as("a", "b", "c", "d"); }, "4 names are too many");
  fails([&] { readings_.dropColumns(col("y")); }, "unknown column 'y'");
  fails([&] { readings_.insertInto("t"); }, "cannot insert into view 't'");
  fails([&] { readings_.join(readings_); }, "both sides of the join have a column 'id'");
  fails([&] { readings_.orderBy(col("y")); }, "unknown column 'y'");
  fails([&] { readings_.select(Keyword{"DAY"}); }, "the keyword DAY is not a value");
  fails([&] { readings_.select(functions::row(Keyword{"DAY"})); }, "where it is given a keyword");
  fails([&] { tables_.from("lost"); }, "unknown table 'lost'");
  fails([&] { tables_.sqlQuery("SELECT\n y FROM t"); }, "<sql>:2:2: error: unknown column 'y'");
  fails([&] { tables_.executeSql("SELECT 1; SELECT 2"); }, "one statement");
  const auto internal = TableDescriptor::forConnector("program").schema(Schema().column("a", "INT"));
  fails([&] { tables_.from(internal).execute(); }, "unknown connector");
  fails([&] { DataTypes::DECIMAL(39, 0); }, "from 1 to 38");
  fails([&] { streams_.execute(); }, "No operators defined");
  fails([&] { streams_.setParallelism(0).getParallelism(); }, "'parallelism.default'");
  EXPECT_THAT(failureOf<SqlParserException>([&] { tables_.sqlQuery("SELEC 1"); }), HasSubstr("SELECT"));
  EXPECT_THAT(failureOf([&] { tables_.from("lost", {"job.py", 7}); }), StartsWith("job.py:7: error: "));
}

TEST_F(Api, RefusesExpressionsThatDoubleWithoutEnd) {
  Expression sum = col("n");
  EXPECT_THAT(failureOf([&] {
                for (int step = 0; step < 100; ++step) sum = sum + sum;
              }),
              HasSubstr("more than"));
}

TEST_F(Api, RefusesUpdatesForWhatOnlyAppends) {
  createFileTable("out", "id STRING, n INT");
  const auto [sums, place] =
      std::pair(readings_.groupBy(col("id")).select(col("id"), col("n").sum()), placeOf());
  const auto namesTheOperator =
      AllOf(HasSubstr("can only be appended to"), HasSubstr(place + "note: rows are updated"),
            HasSubstr("the operator is: aggregate"));
  EXPECT_THAT(failureOf([&] { tables_.toAppendStream(sums); }), namesTheOperator);
  EXPECT_THAT(failureOf([&] { sums.executeInsert("out"); }), namesTheOperator);
  EXPECT_FALSE(std::filesystem::exists(folder_ + "out"));
  EXPECT_THAT(linesOf(tables_.toChangelogStream(sums).executeAndCollect()),
              ElementsAre("+I[a, 1]", "+I[b, 2]", "-U[a, 1]", "+U[a, 4]"));
  EXPECT_THAT(linesOf(tables_.toChangelogStream(sums, ChangelogMode::Upsert).executeAndCollect()),
              ElementsAre("+I[a, 1]", "+I[b, 2]", "+U[a, 4]"));
}

TEST_F(Api, TakesSettingsFromTheStreamEnvironment) {
  const Table early = tables_.sqlQuery("SELECT SUM(n) FROM t");
  streams_.setRuntimeMode(RuntimeExecutionMode::Batch)
      .getConfiguration()
      .set("table.local-time-zone", "Asia/Tokyo");
  const std::string query = "SELECT SUM(n), FROM_UNIXTIME(0) FROM t";
  EXPECT_THAT(linesOf(tables_.sqlQuery(query)), ElementsAre("+I[6, 1970-01-01 09:00:00]"));
  tables_.getConfig().setLocalTimeZone("UTC");
  EXPECT_THAT(linesOf(tables_.toDataStream(tables_.sqlQuery(query)).executeAndCollect()),
              ElementsAre("+I[6, 1970-01-01 00:00:00]"));
  EXPECT_THAT(failureOf([&] { early.execute(); }), HasSubstr("set the mode first"));
}

TEST_F(Api, NormalizesAStreamOfUpserts) {
  const DataStream stream = tables_.toChangelogStream(
      tables_.sqlQuery("SELECT k, COUNT(*) AS n FROM (VALUES 1, 1) t (k) GROUP BY k"), ChangelogMode::Upsert);
  const Table rows = tables_.fromChangelogStream(stream, Schema().primaryKey("k"), ChangelogMode::Upsert);
  EXPECT_THAT(linesOf(tables_.toChangelogStream(rows).executeAndCollect()),
              ElementsAre("+I[1, 1]", "-U[1, 1]", "+U[1, 2]"));
  EXPECT_THAT(failureOf([&] { tables_.fromChangelogStream(stream); }),
              HasSubstr("needs a Schema with a primary key"));
}

TEST_F(Api, TakesMiniBatchFromItsConfiguration) {
  tables_.getConfig().set("table.exec.mini-batch.enabled", "true");
  tables_.createTemporaryView("merged", readings_);
  EXPECT_THAT(
      linesOf(tables_.toChangelogStream(tables_.sqlQuery("SELECT COUNT(*) FROM merged")).executeAndCollect()),
      ElementsAre("+I[3]"));
}

TEST_F(Api, KeepsTheOrderOfManyRowsOnManyThreads) {
  std::vector<int64_t> numbers(300'000);
  for (size_t index = 0; index < numbers.size(); ++index) numbers[index] = static_cast<int64_t>(index);
  std::vector<int64_t> seen;
  const DataStream stream = streams_.setParallelism(4).fromCollection(numbers);
  stream.addSink([&](const Row& row) { seen.push_back(row.getFieldAs<int64_t>("f0")); });
  streams_.execute();
  EXPECT_EQ(seen, numbers);
  EXPECT_TRUE(linesOf(tables_.fromValues({}, DataTypes::INT())).empty());
}

TEST_F(Api, RunsAStatementSetAndWhatWasLeftLying) {
  for (const char* name : {"a", "b", "c"}) createFileTable(name, "n INT");
  const Table numbers = readings_.select(col("n"));
  tables_.createStatementSet()
      .addInsert("a", numbers.limit(1))
      .addInsertSql("INSERT INTO b SELECT -n FROM t WHERE n = 2")
      .execute();
  streams_.execute();
  numbers.filter(col("n") == 3).insertInto("c");
  tables_.execute("");
  EXPECT_THAT(linesOf(tables_.from("a")), ElementsAre("+I[1]"));
  EXPECT_THAT(linesOf(tables_.from("b")), ElementsAre("+I[-2]"));
  EXPECT_THAT(linesOf(tables_.from("c")), ElementsAre("+I[3]"));
}

TEST_F(Api, TurnsFailuresIntoExceptionsAndGoesOn) {
  createFileTable("out", "n INT");
  const Table bad = readings_.select(col("id").cast(DataTypes::INT()));
  EXPECT_THAT(failureOf<JobExecutionException>([&] { linesOf(bad); }),
              AllOf(HasSubstr("api_test.cpp:"), HasSubstr("'a'")));
  bad.executeInsert("out");
  EXPECT_THROW(streams_.execute(), JobExecutionException);
  EXPECT_THAT(failureOf<JobExecutionException>([&] { tables_.from("out").execute(); }),
              HasSubstr(folder_ + "out"));
  tables_.toDataStream(endless()).addSink([](const Row& /*row*/) { throw std::out_of_range("mine"); });
  EXPECT_THROW(streams_.execute(), std::out_of_range);
  EXPECT_TRUE(unfinishedJobs().empty());
  EXPECT_EQ(linesOf(readings_).size(), 3);
}

TEST_F(Api, HoldsBackAndCancelsAJobThatNeverEnds) {
  const TableResult result = endless().execute();
  const RowIterator rows = result.collect();
  ASSERT_NE(rows.next(), nullptr);
  EXPECT_EQ(std::signal(SIGINT, SIG_DFL), SIG_DFL);
  EXPECT_FALSE(result.getJobClient()->awaitFor(50));
  result.getJobClient()->cancel();
  result.getJobClient()->await();
  size_t waiting = 0;
  while (rows.next() != nullptr) ++waiting;
  EXPECT_LT(waiting, 1'000'000);
  EXPECT_NE(endless().execute().collect().next(), nullptr);
}

TEST_F(Api, CommitsNothingWhenABoundedInsertIsCancelled) {
  createFileTable("out", "n BIGINT");
  tables_.executeSql(
      "CREATE TABLE many (n BIGINT) WITH ('connector' = 'datagen', 'number-of-rows' = '1000000000000')");
  const TableResult insert = tables_.from("many").executeInsert("out");
  insert.getJobClient()->cancel();
  EXPECT_THROW(insert.await(), JobCancellationException);
  EXPECT_FALSE(std::filesystem::exists(folder_ + "out"));
}

TEST_F(Api, WaitsForInsertsWhenTheProgramEnds) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto program = [&] {
    tables_.executeSql(
        "CREATE TABLE slow (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '50', "
        "'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '9')");
    tables_.from("slow").executeInsert(
        TableDescriptor::forConnector("print").option("standard-error", "true"));
    const TableResult unread = endless().execute();
    std::filesystem::remove_all(folder_);
    std::exit(0);
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(0), HasSubstr("+I[9]"));
}

TEST_F(Api, DrawsFlinksTable) {
  std::string text;
  const auto keep = [&](std::string_view lines) { text += lines; };
  tables_.getConfig().set("table.display.max-column-width", "8");
  tables_.executeSql("SELECT id || '水位很高啊' AS id, n, x FROM t WHERE n < 3").print(keep);
  readings_.filter(false).execute().print(keep);
  EXPECT_EQ(text, R"(+----+----------+-------------+----------+
| op |       id |           n |        x |
+----+----------+-------------+----------+
| +I | a水位... |           1 |      1.5 |
| +I | b水位... |           2 |   <NULL> |
+----+----------+-------------+----------+
2 rows in set
Empty set
)");
}

TEST_F(Api, BindsOrRefusesEveryMethod) {
  for (const FunctionInfo& function : builtinFunctions()) {
    for (const Expression& operand :
         {col("n"), col("id"), Expression(TimeIntervalUnit::DAY), Expression(nullptr)}) {
      const Expressions rest(std::max<size_t>(function.fewest, 1) - 1, operand);
      const std::string failure =
          failureOf([&] { readings_.select(operand.invoke(function.name, rest)).explain(); });
      EXPECT_THAT(failure, testing::Not(HasSubstr("unknown function"))) << function.name;
    }
  }
}

}  // namespace
}  // namespace headrace
