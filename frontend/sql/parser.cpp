#include "frontend/sql/parser.h"

#include <utility>

#include "frontend/sql/grammar.h"

namespace headrace::frontend::sql {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

void expectStatementEnd(Tokens& tokens) {
  if (!tokens.accept(";") && !tokens.atEnd()) tokens.fail("';' or more of the statement");
}

/// After the word INSERT.
ast::Insert parseInsert(Tokens& tokens) {
  const bool overwrite = tokens.accept("OVERWRITE");
  if (!overwrite) tokens.expect("INTO");
  ast::Insert insert{
      .table = tokens.name("a table name"), .overwrite = overwrite, .options = optionalTableHints(tokens)};
  if (tokens.accept("PARTITION (")) {
    do {
      const ast::Identifier key = tokens.identifier("a partition key");
      tokens.expect("=");
      insert.partition.push_back({parseArithmetic(tokens), key});
    } while (tokens.continuesUntil(")"));
  }
  if (!atQuery(tokens)) insert.columns = tokens.optionalColumnList();
  insert.query = parseQuery(tokens);
  return insert;
}

/// The inserts of a statement set, and its END.
ast::Inserts parseStatementSet(Tokens& tokens) {
  ast::Inserts set;
  do {
    if (!tokens.accept("INSERT")) tokens.fail(set.inserts.empty() ? "INSERT" : "INSERT or END");
    set.inserts.push_back(parseInsert(tokens));
    if (!tokens.at("END")) expectStatementEnd(tokens);
  } while (!tokens.accept("END"));
  return set;
}

/// A string, or as Flink's SQL client allows, the bare text up to '=' or ';': SET parallelism.default = 4.
std::string parseSettingText(Tokens& tokens, ir::Location& location, bool isKey) {
  location = tokens.here();
  const std::string_view expected = isKey ? "a setting's key in single quotes" : "a value in single quotes";
  const auto atEnd = [&] { return tokens.atEnd() || tokens.at(";") || (isKey && tokens.at("=")); };
  if (atString(tokens) || atEnd() || tokens.peek().kind == TokenKind::DoubleQuoted) {
    return parseString(tokens, expected);
  }
  const char* start = tokens.peek().text.data();
  const char* end = start;
  while (!atEnd() && tokens.here().line == location.line) end = tokens.next().text.end();
  location.length = static_cast<uint32_t>(end - start);
  return {start, end};
}

ast::Set parseSet(Tokens& tokens, const ir::Location& location) {
  if (tokens.at(";") || tokens.atEnd()) ir::notSupportedYet(location, "listing the settings");
  ast::Set set;
  set.key = parseSettingText(tokens, set.option.keyLocation, true);
  tokens.expect("=");
  set.option.value = parseSettingText(tokens, set.option.valueLocation, false);
  return set;
}

ast::Reset parseReset(Tokens& tokens) {
  if (tokens.at(";") || tokens.atEnd()) return {};
  ir::Location location;
  return {parseSettingText(tokens, location, true)};
}

/// After the word EXPLAIN. Every detail gives the same plan.
ast::Explain parseExplain(Tokens& tokens) {
  const auto acceptDetail = [&] {
    return tokens.accept("ESTIMATED_COST") || tokens.accept("CHANGELOG_MODE") ||
           tokens.accept("PLAN_ADVICE") || tokens.accept("JSON_EXECUTION_PLAN");
  };
  if (!tokens.accept("PLAN FOR") && acceptDetail()) {
    while (tokens.accept(",")) {
      if (!acceptDetail()) tokens.fail("ESTIMATED_COST, CHANGELOG_MODE, PLAN_ADVICE or JSON_EXECUTION_PLAN");
    }
  }
  tokens.refuse({"CREATE", "REPLACE"}, "EXPLAIN of a CREATE TABLE AS");
  tokens.accept("EXECUTE");
  if (tokens.accept("STATEMENT")) {
    tokens.expect("SET BEGIN");
    return {parseStatementSet(tokens)};
  }
  if (tokens.accept("INSERT")) return {ast::Inserts{{parseInsert(tokens)}}};
  if (!atQuery(tokens) && !tokens.at("(")) tokens.fail("a query, an INSERT or a STATEMENT SET");
  return {parseQuery(tokens)};
}

ast::Statement::Form parseStatement(Tokens& tokens) {
  const ir::Location& location = tokens.here();
  if (tokens.accept("CREATE")) return parseCreate(tokens);
  if (tokens.accept("DROP")) return parseDrop(tokens);
  if (tokens.accept("ALTER TABLE")) return parseAlterTable(tokens);
  if (tokens.accept("SET")) return parseSet(tokens, location);
  if (tokens.accept("RESET")) return parseReset(tokens);
  if (tokens.accept("EXPLAIN")) return parseExplain(tokens);
  if (tokens.accept("BEGIN")) {
    tokens.expect("STATEMENT SET ;");
    return parseStatementSet(tokens);
  }
  tokens.refuse({"ADD JAR", "ALTER", "ANALYZE", "CALL", "COMPILE", "DELETE", "DESC", "DESCRIBE",
                 "EXECUTE PLAN", "LOAD MODULE", "REMOVE JAR", "REPLACE TABLE", "SHOW", "STOP JOB", "TRUNCATE",
                 "UNLOAD MODULE", "UPDATE", "USE"});
  if (tokens.accept("EXECUTE") && tokens.accept("STATEMENT")) {
    tokens.expect("SET BEGIN");
    return parseStatementSet(tokens);
  }
  if (tokens.accept("INSERT")) return ast::Inserts{{parseInsert(tokens)}};
  if (!atQuery(tokens) && !tokens.at("(")) {
    // Looking for them in vain offers them as suggestions.
    for (const char* keyword : {"SELECT", "WITH", "VALUES"}) tokens.accept(keyword);
    tokens.fail("a statement");
  }
  return parseQuery(tokens);
}

}  // namespace

std::vector<ast::Statement> parseScript(const std::shared_ptr<const ir::SourceFile>& file) {
  // The mark is no column of the first line, so locations refer to a copy without it.
  const auto source =
      file->text.starts_with(kByteOrderMark)
          ? std::make_shared<const ir::SourceFile>(file->name, file->text.substr(kByteOrderMark.size()))
          : file;
  Tokens tokens(tokenize(source));
  std::vector<ast::Statement> statements;
  while (!tokens.atEnd()) {
    if (tokens.accept(";")) continue;
    const ir::Location& location = tokens.here();
    statements.push_back({parseStatement(tokens), location});
    expectStatementEnd(tokens);
  }
  return statements;
}

}  // namespace headrace::frontend::sql
