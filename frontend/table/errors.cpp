#include "frontend/table/errors.h"

#include <utility>

#include "frontend/sql/grammar.h"
#include "frontend/sql/parser.h"

namespace headrace::table {
namespace {

namespace sql = frontend::sql;

// Its places read "main.cpp:12: <sql>:1:8".
std::shared_ptr<const ir::SourceFile> sourceOf(std::string_view text, Location where) {
  const std::string place = locate(where).toString();
  return std::make_shared<const ir::SourceFile>(place + (place.empty() ? "<sql>" : ": <sql>"),
                                                std::string(text));
}

template <class Rule>
auto parseWhole(std::string_view text, Location where, Rule rule) {
  return checked<SqlParserException>(where, [&] {
    sql::Tokens tokens(sql::tokenize(sourceOf(text, where)));
    auto parsed = rule(tokens);
    if (!tokens.atEnd()) tokens.fail("nothing more");
    return parsed;
  });
}

}  // namespace

ir::Location locate(Location where) {
  if (where.file.empty()) return {};
  return {std::make_shared<const ir::SourceFile>(std::string(where.file), ""), where.line};
}

std::string reportOf(const ir::Diagnostic& diagnostic, Location where) {
  std::string report = diagnostic.what();
  const std::string place = locate(where).toString() + ": ";
  if (!where.file.empty() && !diagnostic.location().file) report.insert(0, place);
  if (report.find(place) == std::string::npos) report += place + "note: in this call\n";
  report.pop_back();
  return report;
}

void refuse(Location where, std::string message) {
  throw ValidationException(reportOf({locate(where), std::move(message)}, where));
}

ast::Statement parseStatement(std::string_view text, Location where) {
  return checked<SqlParserException>(where, [&] {
    std::vector<ast::Statement> statements = sql::parseScript(sourceOf(text, where));
    if (statements.empty()) throw ir::Diagnostic({}, "this text holds no statement");
    if (statements.size() > 1)
      throw ir::Diagnostic(statements[1].location, "a call takes one statement, and this is a second");
    return std::move(statements.front());
  });
}

ast::ExprPtr parseExpression(std::string_view text, Location where) {
  return parseWhole(text, where, sql::parseExpression);
}

ir::Type parseType(std::string_view text, Location where) { return parseWhole(text, where, sql::parseType); }

ast::Name parsePath(std::string_view text, Location where) {
  ast::Name name = parseWhole(text, where, [](sql::Tokens& tokens) {
    ast::Name parts = {tokens.anyIdentifier("a table's name")};
    while (tokens.accept(".")) parts.push_back(tokens.anyIdentifier("a table's name"));
    return parts;
  });
  for (ast::Identifier& part : name) part.location = locate(where);
  return name;
}

}  // namespace headrace::table
