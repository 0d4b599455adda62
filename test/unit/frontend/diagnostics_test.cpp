#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <span>

#include "frontend/sql/lexer.h"
#include "ir/verifier.h"
#include "test/unit/frontend/scripts.h"

namespace headrace::frontend {
namespace {

using ::testing::HasSubstr;

struct Fault {
  const char* script;  // with a ^ before the place that is blamed
  const char* message;
};

constexpr Fault kSyntax[] = {
    {"SELECT id FROM t ^WHER id > 1",
     "expected ';' or more of the statement, found 'WHER'; did you mean WHERE?"},
    {"SELECT id ^FORM t", "expected ';' or more of the statement, found 'FORM'; did you mean FROM?"},
    {"CREATE FUNCTION f AS ^'a.B'", "function 'f' is the Java class a.B, and Headrace runs no Java"},
    {"^SELEKT 1", "expected a statement, found 'SELEKT'; did you mean SELECT?"},
    {"SELECT id FROM t WHERE ok ^ADN ok",
     "expected ';' or more of the statement, found 'ADN'; did you mean AND?"},
    {"SELECT id FROM t GROUP ^id", "expected BY, found 'id'"},
    {"SELECT id, ^FROM t", "expected an expression, found 'FROM'"},
    {"SELECT (1 + 2^", "expected ',' or ')', found the end of the script"},
    {"SELECT 1 ^SELECT 2",
     "expected ';' or more of the statement, found 'SELECT'; is the ';' before it missing?"},
    {"SELECT id FROM t WHERE name = ^\"x\"",
     "expected an expression, found double quotes; write text in 'single quotes' and a name in `backticks`"},
    {"SELECT 0^x1F", "expected ';' or more of the statement, found 'x1F'"},
    {"SELECT ^‘a’", "expected an expression, found the character U+2018"},
    {"SELECT ^'open", "this text has no closing '"},
    {"SELECT ^`open", "this name has no closing `"},
    {"SELECT ^`` FROM t", "a name cannot be empty"},
    {"SELECT 1 ^/* open", "this comment has no closing */"},
    {"SELECT '^\xE9'", "the byte 0xE9 is not UTF-8; save the script as UTF-8"},
    {"SELECT id IS ^1 FROM t", "expected NULL, TRUE, FALSE, UNKNOWN or DISTINCT FROM, found '1'"},
    {"SELECT id NOT ^1 FROM t", "expected IN, BETWEEN or LIKE, found '1'"},
    {"SELECT TRIM(BOTH name^) FROM t", "expected FROM, found ')'"},
    {"SELECT id FROM t LIMIT ^-1", "expected a whole number for the number of rows, found '-'"},
    {"CREATE TABLE ^order (a INT)",
     "expected a table name, found 'order'; to use this keyword as a name, write `order`"},
    {"CREATE ^TABEL k (a INT)", "expected TABLE or VIEW, found 'TABEL'; did you mean TABLE?"},
    {"CREATE TABLE k WITH ()^", "expected a list of columns, or AS and a query, found the end of the script"},
    {"CREATE TABLE k (a INT ^b INT)", "expected ',' or ')', found 'b'"},
    {"CREATE TABLE k (a INT) WITH ('a' = ^1)", "expected an option's value in single quotes, found '1'"},
    {"CREATE TABLE k (a INT, PRIMARY KEY (a)^)", "expected NOT ENFORCED, found ')'"},
    {"EXECUTE STATEMENT SET BEGIN INSERT INTO t TABLE t;^",
     "expected INSERT or END, found the end of the script"},
};

constexpr Fault kLiteralsAndTypes[] = {
    {"SELECT ^1e999", "this number is out of range for DOUBLE"},
    {"SELECT ^1234567890123456789012345678901234567.89",
     "this number has more than 38 digits; write a DOUBLE with an exponent"},
    {"SELECT ^x'ABC'", "a binary literal holds pairs of hexadecimal digits, as in x'0A1F'"},
    {"SELECT ^U&'\\00g'", "an escape in this text needs 4 hexadecimal digits"},
    {"SELECT ^U&'\\D800'", "U+D800 in this text is not a character"},
    {"SELECT U&'a' UESCAPE ^'ab'",
     "UESCAPE takes one ASCII character that is not '+' or a hexadecimal digit"},
    {"SELECT DATE ^'2023-02-29'", "'2023-02-29' is not a valid DATE, such as '2024-02-29'"},
    {"SELECT TIME ^'24:00:00'", "'24:00:00' is not a valid TIME, such as '23:59:59'"},
    {"SELECT TIMESTAMP ^'2020-01-01 10:00'",
     "'2020-01-01 10:00' is not a valid TIMESTAMP, such as '2024-02-29 23:59:59.999'"},
    {"SELECT INTERVAL ^'1:60' HOUR TO MINUTE",
     "'1:60' is not a valid interval; with these units it looks like '1:02'"},
    {"SELECT EXTRACT(^DAYS FROM NOW())", "unknown unit of time 'DAYS'; did you mean 'DAY'?"},
    {"SELECT YEAR(^name) FROM t", "this is STRING, which has no YEAR"},
    {"SELECT FLOOR(NOW() TO ^DOW)", "FLOOR takes a unit such as DAY, not the field DOW"},
    {"SELECT TIMESTAMPADD(DAY, ^1.5, NOW())",
     "TIMESTAMPADD adds a whole number of units, but this is DECIMAL(2, 1)"},
    {"SELECT (id - ^id) DAY FROM t",
     "a difference as an interval needs a DATE, TIME or TIMESTAMP, but this is INT"},
    {"SELECT ^TIMESTAMPDIFF(DAY, LOCALTIME, CURRENT_DATE)",
     "there is no difference between TIME(0) and DATE"},
    {"SELECT NOW() ^- NOW()",
     "the difference of two times needs a unit: write TIMESTAMPDIFF(DAY, b, a) for a number, or (a - b) DAY "
     "for an interval"},
    {"SELECT ^id OVERLAPS (1, 2) FROM t",
     "OVERLAPS takes two periods, each (start, end) or (start, interval)"},
    {"SELECT INTERVAL '1' MONTH TO ^DAY", "there is no interval from MONTH to DAY"},
    {"SELECT INTERVAL ^'999999999' YEAR", "this interval is too long"},
    {"SELECT CAST(1 AS ^STIRNG)", "unknown type 'STIRNG'; did you mean 'STRING'?"},
    {"SELECT CAST(1 AS ^text)", "unknown type 'text'; did you mean 'STRING'?"},
    {"SELECT CAST(1 AS DECIMAL(5, ^6))", "the scale must be from 0 to 5"},
    {"CREATE TABLE k (r ROW<a INT, ^a INT>)", "field 'a' is declared twice"},
};

constexpr Fault kNames[] = {
    {"SELECT ^nmae FROM t", "unknown column 'nmae'; did you mean 'name'?"},
    {"SELECT ^ID FROM t", "unknown column 'ID'; names are case-sensitive: did you mean 'id'?"},
    {"SELECT ^zzz FROM o", "unknown column 'zzz'; known here: 'a', 'twice', 'b'"},
    {"SELECT ^t.id FROM t AS u",
     "unknown table or column 't'; known here: 'u', 'id', 'name', 'fee', 'ok', 'r'"},
    {"SELECT ^t.* FROM t AS u", "unknown table 't'; known here: 'u'"},
    {"SELECT r.^z FROM t", "unknown field 'z'; known here: 'x', 'y'"},
    {"SELECT id.^x FROM t", "cannot take 'x' from INT: only a ROW has fields"},
    {"SELECT ^a FROM (SELECT id AS a, name AS a FROM t)",
     "'a' is ambiguous: more than one column has that name"},
    {"SELECT ^x FROM (SELECT r, r AS s FROM t)", "'x' is ambiguous: more than one ROW has such a field"},
    {"SELECT * FROM ^T", "unknown table 'T'; names are case-sensitive: did you mean 't'?"},
    {"WITH recent AS (TABLE t) TABLE ^recnet", "unknown table 'recnet'; did you mean 'recent'?"},
    {"SELECT * FROM ^db.t", "unknown database 'db'; known here: 'default_database'"},
    {"SELECT * FROM a.b.c.^d", "a name has at most three parts: catalog.database.table"},
    {"SELECT ^uper(name) FROM t", "unknown function 'uper'; did you mean 'UPPER'?"},
    {"SELECT ^CONUT(*) FROM t", "unknown function 'CONUT'; did you mean 'COUNT'?"},
    {"SELECT ^*", "'*' needs a FROM clause"},
    {"SELECT * FROM t AS ^u (a, b)", "'u' lists 2 columns, but its query has 5"},
};

constexpr Fault kExpressions[] = {
    {"SELECT id FROM t WHERE ^id", "WHERE needs a BOOLEAN, but this is INT"},
    {"SELECT ok AND ^name FROM t", "AND needs a BOOLEAN, but this is STRING"},
    {"SELECT ^+name FROM t", "'+' needs a number, but this is STRING"},
    {"SELECT ^IF(ok, 1) FROM t", "IF takes 3 arguments, not 2"},
    {"SELECT CASE WHEN ok THEN id ELSE ^name END FROM t", "CASE mixes INT with STRING; CAST one of them"},
    {"SELECT (1, 2) = ^(1, 2, 3)", "cannot compare a row of 2 fields with a row of 3"},
    {"SELECT UPPER(^*) FROM t", "'*' can stand only in a select list or in COUNT(*)"},
    {"SELECT ^UPPER(DISTINCT name) FROM t", "UPPER is not an aggregate function, so it takes no DISTINCT"},
    {"VALUES (1, 2), (^3)", "this row has 1 column, but the first has 2"},
    {"SELECT id FROM t UNION ALL ^SELECT id, id FROM t",
     "this branch of the UNION has 2 columns, but the first has 1"},
    {"SELECT id FROM t UNION ALL ^SELECT ok FROM t",
     "column 1 of UNION mixes INT with BOOLEAN; CAST one of them"},
};

constexpr Fault kAggregates[] = {
    {"SELECT ^PERCENTILE(id) FROM t", "PERCENTILE takes at least 2 arguments, not 1"},
    {"SELECT PERCENTILE(id, ARRAY[0.5, ^1.5]) FROM t",
     "a fraction of PERCENTILE must be from 0 to 1, not 1.5"},
    {"SELECT LISTAGG(^id) FROM t", "LISTAGG needs text, but this is INT"},
    {"SELECT LISTAGG(name, ^name) FROM t", "the separator of LISTAGG must be a literal"},
    {"SELECT ^SUM(id IGNORE NULLS) FROM t", "SUM takes neither IGNORE NULLS nor RESPECT NULLS"},
    {"SELECT ^RANK() FROM t", "RANK needs an OVER clause"},
    {"SELECT ^SUM(id) OVER () FROM t",
     "in streaming mode, OVER needs an ORDER BY, because a partition never ends"},
    {"SELECT SUM(id) OVER (ORDER BY id ^ROWS 1 FOLLOWING) FROM t", "this frame ends before it starts"},
    {"SELECT SUM(id) OVER (ORDER BY id ROWS ^id PRECEDING) FROM t",
     "the distance of ROWS must be a literal whole number, and not negative"},
    {"SELECT SUM(id) OVER (ORDER BY name RANGE ^1 PRECEDING) FROM t",
     "a RANGE over STRING cannot have a distance of INT"},
    {"SELECT * FROM t, UNNEST(^1)", "UNNEST needs an ARRAY, a MAP or a MULTISET, but this is INT"},
    {"SELECT ^name, COUNT(*) FROM t", "column 'name' must be in GROUP BY or inside an aggregate function"},
    {"SELECT ^name FROM t GROUP BY 1",
     "column 'name' must be in GROUP BY or inside an aggregate function; a number in GROUP BY is a constant, "
     "not a position"},
    {"SELECT id + 1 AS k FROM t GROUP BY ^k",
     "GROUP BY cannot use the alias 'k'; repeat its expression here"},
    {"SELECT COUNT(*) AS n FROM t HAVING ^n > 1",
     "HAVING cannot use the alias 'n'; repeat its expression here"},
    {"SELECT id FROM t WHERE ^SUM(id) > 1",
     "the aggregate function SUM cannot be used in WHERE; filter groups with HAVING"},
    {"SELECT MAX(^SUM(id)) FROM t",
     "the aggregate function SUM cannot be used in another aggregate function"},
    {"SELECT SUM(^name) FROM t", "SUM needs a number, but this is STRING"},
    {"SELECT MIN(^r) FROM t", "MIN needs values that have an order, but this is ROW<`x` INT, `y` STRING>"},
    {"SELECT ^SUM(id, id) FROM t", "SUM takes 1 argument, not 2"},
};

constexpr Fault kStatements[] = {
    {"CREATE VIEW ^t AS SELECT 1", "table 't' already exists"},
    {"CREATE TABLE k (a INT, ^a INT)", "column 'a' is listed twice"},
    {"CREATE TABLE k (a INT, b AS a, PRIMARY KEY (^b) NOT ENFORCED)",
     "column 'b' is computed or VIRTUAL, so the table does not store it"},
    {"CREATE TABLE k (a INT PRIMARY KEY NOT ENFORCED, ^PRIMARY KEY (a) NOT ENFORCED)",
     "a table can have only one PRIMARY KEY"},
    {"CREATE TABLE k (a INT, WATERMARK FOR ^a AS a)",
     "the column of a WATERMARK must be a TIMESTAMP or TIMESTAMP_LTZ of precision 0 to 3, but this is INT"},
    {"CREATE TABLE k (a TIMESTAMP(3), WATERMARK FOR a AS ^1)",
     "a WATERMARK must be a TIMESTAMP or TIMESTAMP_LTZ of precision 0 to 3, but this is INT"},
    {"CREATE TABLE k (a TIMESTAMP(3), WATERMARK FOR a AS a, ^WATERMARK FOR a AS a)",
     "a table can have only one WATERMARK"},
    {"DROP VIEW ^t", "'t' is a permanent table; use DROP TABLE"},
    {"DROP TEMPORARY TABLE ^t", "'t' is a permanent table; use DROP TABLE"},
    {"CREATE VIEW v AS TABLE ^t; DROP TABLE t; TABLE v", "unknown table 't'; known here: 'o', 'v'"},
    {"CREATE VIEW v AS TABLE t; CREATE TEMPORARY VIEW t AS TABLE ^v; TABLE v", "view 'v' reads itself"},
    {"CREATE VIEW v AS TABLE t; INSERT INTO ^v TABLE t", "cannot insert into view 'v'"},
    {"INSERT INTO ^o SELECT id FROM t", "the query has 1 column, but this INSERT into 'o' takes 2"},
    {"INSERT INTO ^o SELECT name, name FROM t",
     "column 1 of the query is STRING, which needs a CAST to go into 'a' BIGINT"},
    {"INSERT INTO ^o (b) VALUES 'x'", "column 'a' is NOT NULL, so the INSERT must list it"},
    {"INSERT INTO o (^twice) VALUES 1",
     "column 'twice' is computed or VIRTUAL, so the table does not store it"},
    {"SET 'execution.runtime-mode' = ^'fast'",
     "'execution.runtime-mode' must be 'streaming' or 'batch', not 'fast'"},
};

/// The message is what comes before "is not supported yet".
constexpr Fault kNotSupportedYet[] = {
    {"SELECT * FROM t MATCH_RECOGNIZE (PATTERN (A ^| B))", "a choice in a PATTERN"},
    {"SELECT * FROM t AS u ^/*+ OPTIONS('a' = '*/') */", "a hint in this place"},
    {"CREATE TABLE k ^(b, a) AS TABLE o", "a list of columns in CREATE TABLE AS"},
    {"CREATE TEMPORARY ^FUNCTION f AS 'F' LANGUAGE PYTHON", "CREATE FUNCTION"},
    {"^SHOW TABLES", "SHOW"},
};

std::string unmarked(std::string script) {
  std::erase(script, '^');
  return script;
}

ir::Diagnostic faultIn(const std::string& script) {
  try {
    bindWithTables(script);
  } catch (const ir::Diagnostic& fault) {
    return fault;
  }
  return {{}, "no fault"};
}

void expectAll(std::span<const Fault> faults, const std::string& suffix = "") {
  for (const Fault& expected : faults) {
    SCOPED_TRACE(expected.script);
    const ir::Diagnostic fault = faultIn(unmarked(expected.script));
    EXPECT_EQ(fault.message(), expected.message + suffix);
    EXPECT_EQ(fault.location().line, 2U);
    EXPECT_EQ(fault.location().column, std::string_view(expected.script).find('^') + 1);
  }
}

TEST(Diagnostics, Syntax) { expectAll(kSyntax); }
TEST(Diagnostics, LiteralsAndTypes) { expectAll(kLiteralsAndTypes); }
TEST(Diagnostics, Names) { expectAll(kNames); }
TEST(Diagnostics, Expressions) { expectAll(kExpressions); }
TEST(Diagnostics, Aggregates) { expectAll(kAggregates); }
TEST(Diagnostics, Statements) { expectAll(kStatements); }
TEST(Diagnostics, NotSupportedYet) { expectAll(kNotSupportedYet, " is not supported yet"); }

TEST(Diagnostics, Relational) {
  constexpr std::pair<const char*, const char*> kFaults[] = {
      {"SELECT id FROM t, t AS u", "'id' is ambiguous"},
      {"SELECT 1 FROM t, t", "two tables in FROM are called 't'"},
      {"SELECT 1 FROM t JOIN o", "expected ON or USING"},
      {"SELECT id FROM t ORDER BY id", "add a LIMIT"},
      {"SELECT id FROM t ORDER BY 2 LIMIT 1", "ORDER BY 2 is out of range"},
      {"SELECT DISTINCT id FROM t ORDER BY name LIMIT 1", "only what is selected"},
      {"SELECT (SELECT id, name FROM t)", "must have 1 column, but it has 2"},
      {"SELECT id FROM t WHERE ROW_NUMBER() OVER (ORDER BY id) = 1", "QUALIFY"},
      {"SELECT GROUPING(name) FROM t GROUP BY ROLLUP (id)", "must be in GROUP BY"},
  };
  for (const auto& [script, message] : kFaults) EXPECT_THAT(faultIn(script).message(), HasSubstr(message));
}

TEST(Diagnostics, NeitherAByteOrderMarkNorACarriageReturnMovesTheCaret) {
  const auto report = [](const char* script) { return [script] { bindScript(source(script), {}); }; };
  using ::testing::StartsWith;
  using ::testing::ThrowsMessage;
  EXPECT_THAT(report("\xEF\xBB\xBFSELECT é"),
              ThrowsMessage<ir::Diagnostic>("s.sql:1:8: error: unknown column 'é'\nSELECT é\n       ^\n"));
  EXPECT_THAT(report("SELECT 'a\r\nb', -- c\r\n  x"),
              ThrowsMessage<ir::Diagnostic>(StartsWith("s.sql:3:3:")));
}

TEST(Diagnostics, ABrokenViewSaysWhereItIsRead) {
  EXPECT_THAT(faultIn("CREATE VIEW v AS TABLE t;\nDROP TABLE t;\nTABLE v").what(),
              HasSubstr("s.sql:4:7: note: view 'v' is read here"));
}

TEST(Diagnostics, DeepNestingIsRefused) {
  constexpr int kDeep = 3'000;
  std::string views = "CREATE VIEW v0 AS TABLE t;";
  for (int i = 1; i <= 600; ++i) {
    views += "CREATE VIEW v" + std::to_string(i) + " AS TABLE v" + std::to_string(i - 1) + ";";
  }
  for (const std::string& script : {
           "SELECT " + repeated("(", kDeep),
           "SELECT " + repeated("UPPER(", kDeep),
           "SELECT " + repeated("NOT - ", kDeep),
           "SELECT " + repeated("CASE ", kDeep),
           "SELECT 1" + repeated(" + 1", kDeep),
           "SELECT (r)" + repeated(".x", kDeep),
           "SELECT CAST(1 AS " + repeated("ARRAY<", kDeep),
           "SELECT CAST(1 AS INT" + repeated(" ARRAY", kDeep),
           "SELECT * FROM " + repeated("(", kDeep),
           repeated("SELECT * FROM (", kDeep),
           repeated("WITH a AS (", kDeep),
           repeated("(", kDeep),
           views + "DROP TABLE o; TABLE v600",
       }) {
    EXPECT_THAT(faultIn(script).message(), HasSubstr("levels deep")) << script.substr(0, 40);
  }
  EXPECT_EQ(faultIn("SELECT 1" + repeated(" + 1", 990) + " FROM t GROUP BY id").message(), "no fault");
  EXPECT_EQ(faultIn("SELECT " + repeated("ABS(", 490) + "1" + repeated(")", 490)).message(), "no fault");
}

/// A script that is a few tokens away from a good one gives a Diagnostic or a plan that verifies.
TEST(Diagnostics, MutatedScriptsNeverCrash) {
  const char* const seeds[] = {
      "SELECT DISTINCT name, AVG(fee) + 1, COUNT(DISTINCT id) FILTER (WHERE ok), MIN(NULL) FROM t AS u "
      "WHERE u.id IN (1, NULL, 2.5) AND r.y LIKE 'a%' GROUP BY name, ok HAVING SUM(r.x) BETWEEN 1 AND 2e0",
      "WITH w (a, b) AS (VALUES (1, NULL), (NULL, ROW(1, NULL))) SELECT a, b FROM w UNION SELECT id, r "
      "FROM t LIMIT 3",
      "CREATE TABLE k (a INT NOT NULL, ts TIMESTAMP(3), c AS a * 2, m MAP<INT, ROW<z DATE>>, "
      "WATERMARK FOR ts AS ts - INTERVAL '1' SECOND) WITH ('a' = U&'\\0041'); INSERT INTO k (a) SELECT id "
      "FROM t",
      "CREATE VIEW v AS SELECT CASE id WHEN 1 THEN NULL ELSE -fee END AS c, r.*, TRY_CAST(name AS DATE) IS "
      "NULL, "
      "COALESCE(NULL, TRIM(name)), NULLIF(id, NULL), DATE '2020-01-01' FROM t; DROP TABLE o; "
      "CREATE TABLE o AS SELECT * FROM v",
  };
  std::vector<std::vector<std::string>> scripts;
  for (const char* seed : seeds) {
    ASSERT_EQ(faultIn(seed).message(), "no fault") << seed;
    scripts.emplace_back();
    const auto file = source(seed);
    for (const sql::Token& token : sql::tokenize(file)) scripts.back().emplace_back(token.text);
  }

  std::mt19937 random(1);
  const auto pick = [&](auto& items) -> auto& { return items[random() % items.size()]; };
  int accepted = 0;
  for (int round = 0; round < 10'000; ++round) {
    std::vector<std::string> words = pick(scripts);
    for (auto edits = 1 + random() % 2; edits > 0; --edits) {
      std::string& word = pick(words);
      switch (random() % 4) {
        case 0: word.clear(); break;
        case 1: word.insert(word.size() / 2, 1, static_cast<char>(random())); break;
        case 2: word += " " + pick(pick(scripts)); break;
        default: word = pick(pick(scripts));
      }
    }
    std::string script;
    for (const std::string& word : words) script += word + " ";
    SCOPED_TRACE(script);
    std::vector<BoundJob> jobs;
    try {
      jobs = bindWithTables(script);
    } catch (const ir::Diagnostic& fault) {
      ASSERT_NE(fault.location().file, nullptr) << fault.what();
      continue;
    }
    ++accepted;
    for (const BoundJob& job : jobs) ASSERT_NO_THROW(ir::verify(job.plan));
    EXPECT_FALSE(printSyntaxTree(source(kTables + script)).empty());
  }
  EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace headrace::frontend
