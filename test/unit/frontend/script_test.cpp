#include <gtest/gtest.h>

#include <algorithm>

#include "ir/text.h"
#include "ir/verifier.h"
#include "test/unit/frontend/scripts.h"

namespace headrace::frontend {
namespace {

struct Example {
  std::string written;
  std::string expected;
};

ir::Plan lastPlan(const std::string& script) {
  ir::Plan plan = bindWithTables(script).back().plan;
  ir::verify(plan);
  return plan;
}

std::string columns(const std::string& script) {
  const ir::Plan plan = lastPlan(script);
  std::string text;
  for (const ir::Field& column : plan.sinks.front()->schema) {
    text += (text.empty() ? "" : ", ") + column.name + " " + column.type.withNullable(true).toString();
  }
  return text;
}

/// All but the scans and sinks, in order.
std::string operators(const std::string& script) {
  const ir::Plan plan = lastPlan(script);
  std::string text;
  for (const ir::Node* node : ir::nodesInOrder(plan)) {
    if (!node->as<ir::Scan>() && !node->as<ir::Sink>())
      text += (text.empty() ? "" : "; ") + ir::printOperator(*node);
  }
  return text;
}

size_t nodeCount(const std::string& script) { return ir::nodesInOrder(lastPlan(script)).size(); }

TEST(Parser, ReadsExpressions) {
  const Example examples[] = {
      {"a OR b AND NOT c = 1 OR d", "(OR a (AND b (NOT (= c 1))) d)"},
      {"a - b - c * -d % 2", "(- (- a b) (% (* c (- d)) 2))"},
      {"a - -1 != +b", "(<> (- a -1) (+ b))"},
      {"a + 1 IS NOT NULL", "(NOT (IS NULL (+ a 1)))"},
      {"a = 1 IS TRUE", "(IS TRUE (= a 1))"},
      {"a IS DISTINCT FROM b AND c", "(AND (NOT (IS NOT DISTINCT FROM a b)) c)"},
      {"a NOT BETWEEN 1 AND 2 AND b", "(AND (NOT (BETWEEN a 1 2)) b)"},
      {"a || b not like 'x%' escape '!'", "(NOT (LIKE (|| a b) 'x%' '!'))"},
      {"(a, b) IN ((1, 2))", "(IN (ROW a b) (ROW 1 2))"},
      {"CASE a WHEN 1, 2 THEN b END", "(CASE a (WHEN 1 2 b) null)"},
      {"substring(a FROM 2 FOR 3)", "(SUBSTRING a 2 3)"},
      {"TRIM(a)", "(TRIM a ' ')"},
      {"TRIM(LEADING 'x' FROM a)", "(LTRIM a 'x')"},
      {"TRIM(TRAILING FROM a)", "(RTRIM a ' ')"},
      {"TRY_CAST(a AS INT ARRAY).b", "(.b (TRY_CAST:ARRAY<INT> a))"},
      {"COUNT(DISTINCT a) FILTER (WHERE b)", "(COUNT:DISTINCT:FILTER a b)"},
      {"timestamp + value + count + date - interval - 1",
       "(- (- (+ (+ (+ timestamp value) count) date) interval) 1)"},
      {"'it''s'\n 'x' /* ; */ -- ;", R"('it\'sx')"},
      {R"(U&'\00e9\+01F30A\D83C\DF0A' || U&'!00e9' UESCAPE '!')", "(|| 'é🌊🌊' 'é')"},
      {R"(E'\101\x42\u0043\'')", R"('ABC\'')"},
      {"INTERVAL '1 02:03:04.5' DAY(3) TO SECOND", "INTERVAL '93784.5' SECOND"},
      {"INTERVAL -'1-6' YEAR TO MONTH", "INTERVAL '-18' MONTH"},
      {"INTERVAL 2 MINUTES", "INTERVAL '120' SECOND"},
  };
  for (const auto& [written, expected] : examples) {
    EXPECT_EQ(printSyntaxTree(source("SELECT " + written)), "select\n  item " + expected + "\n");
  }
}

TEST(Parser, PrintsEveryStatement) {
  EXPECT_EQ(
      printSyntaxTree(source(
          "\xEF\xBB\xBFSET a.b-c = file:///x;\r\nRESET;;\r\n"
          "CREATE TEMPORARY TABLE IF NOT EXISTS t (id INT PRIMARY KEY NOT ENFORCED COMMENT 'x', ts AS f(),"
          " WATERMARK FOR ts AS ts) COMMENT 'y' WITH ('path' = 'p', 'password' = 'hush');"
          "CREATE VIEW v (a) AS WITH w AS (VALUES 1) TABLE w UNION TABLE w UNION ALL TABLE w OFFSET 1 ROW;"
          "BEGIN STATEMENT SET; INSERT INTO o (a) (SELECT DISTINCT u.* FROM t u FETCH NEXT ROW ONLY); END;"
          "DROP VIEW IF EXISTS v")),
      R"(set 'a.b-c' = 'file:///x'
reset
create temporary table if not exists t
  column id INT
  column ts as (F)
  primary key (id)
  watermark for ts as ts
  option 'password' = '******'
  option 'path' = 'p'
create view v (a)
  with
    as w
      values
        row 1
    limit all offset 1
      union all
        union
          table w
          table w
        table w
insert
  into o (a)
    limit 1
      select distinct
        item u.*
        from
          as u
            table t
drop view if exists v
)");
}

TEST(Binder, NamesAndTypesColumnsAsFlinkDoes) {
  const Example examples[] = {
      {"SELECT id + 1, id, id, name AS id0, r.x FROM t", "EXPR$0 INT, id INT, id0 INT, id00 STRING, x INT"},
      {"SELECT u.r.*, y, r.y AS Y FROM t AS u", "x INT, y STRING, y0 STRING, Y STRING"},
      {"SELECT a0 FROM (SELECT a, * FROM o)", "a0 BIGINT"},
      {"SELECT default_database.o.a, o.* FROM default_catalog.default_database.o",
       "a BIGINT, a0 BIGINT, twice BIGINT, b VARCHAR(2)"},
      {"SELECT r.id, r.x, r.r.y FROM t AS r", "id INT, x INT, y STRING"},
      {"SELECT -2147483648 a, 2147483648 b, 9223372036854775808 c, -0.050 d, .5 e, 1. f, 1e3 g",
       "a INT, b BIGINT, c DECIMAL(19, 0), d DECIMAL(4, 3), e DECIMAL(1, 1), f INT, g DOUBLE"},
      {"SELECT 'né' a, x'0A1F' b, DATE '2024-2-29' c, TIMESTAMP '2024-02-29 10:00:00.250' d, NULL e",
       "a CHAR(2), b BINARY(2), c DATE, d TIMESTAMP(3), e STRING"},
      {"VALUES (1, 'a', NULL), (2.5, 'bcd', TRUE)",
       "EXPR$0 DECIMAL(11, 1), EXPR$1 VARCHAR(3), EXPR$2 BOOLEAN"},
      {"SELECT NULL AS n, id FROM t UNION ALL SELECT fee, 3000000000 FROM t", "n DECIMAL(7, 2), id BIGINT"},
      {"SELECT SUM(id) a, AVG(id) b, SUM(fee) c, AVG(fee) d, AVG(CAST(fee AS DECIMAL(20, 10))) e,"
       " AVG(CAST(id AS FLOAT)) f, MIN(name) g, COUNT(id, name) h FROM t",
       "a INT, b INT, c DECIMAL(38, 2), d DECIMAL(38, 6), e DECIMAL(38, 10), f FLOAT, g STRING, h BIGINT"},
      {"CREATE TABLE k (a DOUBLE PRECISION, b DEC, c CHARACTER VARYING(3), d CHAR, e TIMESTAMP WITHOUT TIME "
       "ZONE,"
       " f TIMESTAMP(3) WITH LOCAL TIME ZONE, g MAP<STRING, ARRAY<INT NOT NULL>>, h ROW(i BYTES 'doc')); "
       "TABLE k",
       "a DOUBLE, b DECIMAL(10, 0), c VARCHAR(3), d CHAR(1), e TIMESTAMP(6), f TIMESTAMP_LTZ(3), "
       "g MAP<STRING, ARRAY<INT NOT NULL>>, h ROW<`i` BYTES>"},
      {"CREATE TABLE c WITH () AS SELECT id, id, fee * 2 AS f FROM t; TABLE c",
       "id INT, id0 INT, f DECIMAL(18, 2)"},
      // What a name means
      {"WITH t (n) AS (SELECT name FROM t) SELECT * FROM t", "n STRING"},
      {"CREATE VIEW v AS SELECT id FROM t; WITH t AS (SELECT 'x' AS id) SELECT * FROM v", "id INT"},
      {"CREATE TABLE IF NOT EXISTS o (z INT); SELECT a FROM o", "a BIGINT"},
      {"CREATE VIEW v AS SELECT a FROM o; TABLE v; CREATE TEMPORARY TABLE o (a DATE); TABLE v", "a DATE"},
      {"CREATE TEMPORARY VIEW o AS SELECT 1; DROP TEMPORARY VIEW o; DROP VIEW IF EXISTS o; SELECT b FROM o",
       "b VARCHAR(2)"},
      {"CREATE TABLE k (a INT); CREATE VIEW v (n) AS SELECT * FROM k; TABLE v; DROP TABLE k;"
       "CREATE TABLE k (z INT, a DATE); TABLE v",
       "n DATE"},
  };
  for (const auto& [written, expected] : examples) EXPECT_EQ(columns(written), expected) << written;
}

TEST(Binder, LowersExpressions) {
  const Example examples[] = {
      {"ok IS TRUE", "coalesce(ok, false)"},
      {"ok IS NOT FALSE", "(not coalesce(not ok, false))"},
      {"id IS NOT DISTINCT FROM 3", "coalesce(id = 3, id is null and 3 is null)"},
      {"id BETWEEN 1 AND 2", "(id >= 1 and id <= 2)"},
      {"id IN (1, NULL)", "(id = 1 or id = null)"},
      {"id IN ('1') OR name IN (2)", "(id = CAST('1' AS INT) or name = CAST(2 AS STRING))"},
      {"NULLIF(id, 0)", "case when id = 0 then null::INT else id end"},
      {"IF(ok, 'a', 'bcd')", "case when ok then 'a' else 'bcd' end"},
      {"IFNULL(id, 3000000000)", "coalesce(CAST(id AS BIGINT), 3000000000)"},
  };
  for (const auto& [written, expected] : examples) {
    EXPECT_EQ(operators("SELECT " + written + " AS v FROM t"), "project (v = " + expected + ")");
  }
}

TEST(Binder, LowersQueries) {
  const Example examples[] = {
      {"SELECT * FROM t", ""},
      // One accumulator serves COUNT(id) and AVG(id), and the results are the calls alone.
      {"SELECT name, COUNT(id) + 1 AS n, AVG(id) AS m FROM t GROUP BY name HAVING COUNT(id) > 1",
       "project (name, id, $f2 = CAST(id AS BIGINT)); aggregate changes by (name) (count = count(id), $1 = "
       "sum($f2)) giving (count, m = CAST($1 / count AS INT)) [+I -U +U]; filter (count > 1) [+I -U +U]; "
       "project (name, n = count + 1, m) [+I -U +U]"},
      {"SELECT (id + 1) * 2 AS k, COUNT(1) FILTER (WHERE ok) AS n, MAX(DISTINCT id) AS m FROM t GROUP BY id "
       "+ 1",
       "project ($f0 = id + 1, ok, id); aggregate changes by ($f0) (n = count(if ok), m = max(id)) [+I -U "
       "+U]; project (k = $f0 * 2, n, m) [+I -U +U]"},
      {"SELECT TRY_CAST(name AS INT) AS n FROM t GROUP BY name, CAST(name AS INT)",
       "project (name, $f1 = CAST(name AS INT)); aggregate changes by (name, $f1) (); project (n = "
       "try(CAST(name AS INT)))"},
      {"CREATE VIEW v AS SELECT DISTINCT id FROM t; TABLE v; SET 'execution.runtime-mode' = 'BATCH'; TABLE v",
       "project (id); aggregate final by (id) ()"},
      {"SELECT DISTINCT id, COUNT(*) AS n FROM t GROUP BY id",
       "project (id); aggregate changes by (id) (n = count()) [+I -U +U]"},
      {"SELECT DISTINCT COUNT(*) AS n FROM t GROUP BY id",
       "project (id); aggregate changes by (id) (n = count()) [+I -U +U]; project (n) [+I -U +U]; aggregate "
       "changes by (n) () [+I -D]"},
      {"SELECT id FROM t LIMIT 2 OFFSET 1", "project (id); limit 2 offset 1"},
      // The text is not cut to fit, and the NULLs are the sink's to refuse.
      {"INSERT INTO o (b, a) SELECT name, id FROM t",
       "project (name, id); project (a = CAST(id AS BIGINT), b = name)"},
      {"INSERT INTO o (a) VALUES 1",
       "values (EXPR$0: INT NOT NULL) (1); project (a = CAST(EXPR$0 AS BIGINT), b = null::VARCHAR(2))"},
  };
  for (const auto& [written, expected] : examples) EXPECT_EQ(operators(written), expected) << written;
}

TEST(Binder, MakesKeyColumnsNotNull) {
  const ir::Plan plan =
      lastPlan("CREATE TABLE k (a INT, b INT, CONSTRAINT c PRIMARY KEY (b) NOT ENFORCED); TABLE k");
  EXPECT_EQ(ir::Type::row(plan.sinks.front()->schema).toString(), "ROW<`a` INT, `b` INT NOT NULL>");
}

TEST(Binder, GivesEachJobTheSettingsBeforeIt) {
  const std::vector<BoundJob> jobs = bindWithTables(
      "SET 'a' = '2'; SET b = 10 s; TABLE t; RESET 'a'; INSERT INTO o VALUES (1, 'x'); RESET;"
      "EXECUTE STATEMENT SET BEGIN INSERT INTO o (a) VALUES 1; INSERT INTO o (a) VALUES 2; END",
      {{"a", {.value = "1"}}});
  std::string seen;
  for (const BoundJob& job : jobs) {
    seen += job.plan.name;
    for (const auto& [key, option] : job.settings) seen += " " + key + "=" + option.value;
    seen += ";";
  }
  EXPECT_EQ(seen, "query a=2 b=10 s;o a=1 b=10 s;statement_set a=1;");
}

TEST(Binder, SharesTablesViewsAndWithNames) {
  std::string views = "CREATE VIEW v0 AS TABLE t;";
  std::string with = "WITH v0 AS (TABLE t)";
  for (int i = 1; i <= 60; ++i) {
    const std::string before = "TABLE v" + std::to_string(i - 1);
    const std::string definition = "v" + std::to_string(i) + " AS (" + before + " UNION ALL " + before + ")";
    views += "CREATE VIEW " + definition + ";";
    with += ", " + definition;
  }
  EXPECT_EQ(nodeCount(views + "TABLE v60"), 62U);
  EXPECT_EQ(nodeCount(views + "SET 'execution.runtime-mode' = 'batch'; TABLE v60"), 62U);
  EXPECT_EQ(nodeCount(with + " TABLE v60"), 62U);
  EXPECT_EQ(nodeCount("EXECUTE STATEMENT SET BEGIN INSERT INTO t TABLE t; INSERT INTO t TABLE t; END"), 3U);
}

TEST(Binder, KeepsLongChainsFlat) {
  for (const std::string& script : {
           "SELECT id FROM t WHERE ok" + repeated(" OR id = 1", 10'000),
           "SELECT id IN (0" + repeated(", 1", 10'000) + ") FROM t",
           "VALUES (0, 'a')" + repeated(", (1, 'bc')", 10'000),
           "TABLE t" + repeated(" UNION ALL TABLE t UNION TABLE t", 500),
           "SELECT id" + repeated(", id", 1'000) + " FROM t",
       }) {
    EXPECT_LE(lastPlan(script).sinks.front()->depth, 4U) << script.substr(0, 50);
  }
}

}  // namespace
}  // namespace headrace::frontend
