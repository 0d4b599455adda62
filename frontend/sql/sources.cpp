#include <utility>

#include "frontend/sql/grammar.h"

namespace headrace::frontend::sql {
namespace {

using Kind = ir::Join::Kind;

/// What may follow a table or a subquery in FROM.
ast::QueryPtr parseAlias(Tokens& tokens, ast::QueryPtr source) {
  const auto refuseClauses = [&] { tokens.refuse({"FOR SYSTEM_TIME", "TABLESAMPLE", "PIVOT", "UNPIVOT"}); };
  refuseClauses();
  if (ast::QueryPtr match = acceptMatch(tokens, source)) source = std::move(match);
  const std::optional<ast::Identifier> alias = tokens.optionalAlias();
  if (!alias) return source;
  ast::Identifiers columns = tokens.optionalColumnList();
  refuseClauses();
  source = ast::makeQuery(ast::Alias{std::move(source), *alias, std::move(columns)}, alias->location);
  const Tokens::Nested nested(tokens);
  return tokens.at("MATCH_RECOGNIZE") ? parseAlias(tokens, source) : source;
}

[[noreturn]] void refuseTableFunction(const Token& name) {
  ir::notSupportedYet(name.location, "a table function");
}

ast::QueryPtr parseUnnest(Tokens& tokens) {
  const ir::Location& location = tokens.here();
  tokens.expect("UNNEST (");
  ast::Unnest unnest{parseExpression(tokens)};
  if (tokens.at(",")) ir::notSupportedYet(tokens.here(), "UNNEST of several collections");
  tokens.expect(")");
  unnest.withOrdinality = tokens.accept("WITH ORDINALITY");
  return ast::makeQuery(std::move(unnest), location);
}

ast::QueryPtr parseJoins(Tokens& tokens, ast::QueryPtr first);

/// On the right of a join, `asOf` gets the time of a FOR SYSTEM_TIME.
ast::QueryPtr parseSource(Tokens& tokens, ast::ExprPtr* asOf = nullptr) {
  const Tokens::Nested nested(tokens);
  if (tokens.at("UNNEST (")) return parseAlias(tokens, parseUnnest(tokens));
  if (atWindowTable(tokens)) return parseAlias(tokens, parseWindowTable(tokens));
  if (tokens.accept("TABLE (")) refuseTableFunction(tokens.peek());
  if (!tokens.accept("(")) {
    ast::QueryPtr table = parseTableName(tokens);
    if (asOf != nullptr && tokens.accept("FOR SYSTEM_TIME AS OF")) *asOf = parseExpression(tokens);
    return parseAlias(tokens, std::move(table));
  }
  // In `((SELECT ...) AS a JOIN b ON ...)` the subquery is only the first table of a join.
  const bool isQuery = atQuery(tokens);
  const bool mayGoOn = !isQuery || tokens.at("(");
  ast::QueryPtr source = isQuery ? parseQuery(tokens) : parseSource(tokens);
  if (mayGoOn) source = parseJoins(tokens, isQuery ? parseAlias(tokens, source) : source);
  tokens.expect(")");
  return parseAlias(tokens, source);
}

std::optional<Kind> acceptJoinKind(Tokens& tokens) {
  for (const auto& [word, kind] :
       {std::pair{"LEFT", Kind::Left}, {"RIGHT", Kind::Right}, {"FULL", Kind::Full}}) {
    if (!tokens.accept(word)) continue;
    tokens.accept("OUTER");
    tokens.expect("JOIN");
    return kind;
  }
  return tokens.accept("INNER JOIN") || tokens.accept("JOIN") ? std::optional(Kind::Inner) : std::nullopt;
}

/// Joins go from left to right, and so do commas among them.
ast::QueryPtr parseJoins(Tokens& tokens, ast::QueryPtr first) {
  for (int count = 1;; ++count) {
    const ir::Location& location = tokens.here();
    if (tokens.atAny({"CROSS APPLY", "OUTER APPLY"}))
      throw ir::Diagnostic(
          location, "Flink SQL has no APPLY; write ', LATERAL (...)' or 'LEFT JOIN LATERAL (...) ON TRUE'");
    const bool cross = tokens.accept(",") || tokens.accept("CROSS JOIN");
    const bool natural = !cross && tokens.accept("NATURAL");
    const std::optional<Kind> kind = cross ? Kind::Inner : acceptJoinKind(tokens);
    if (!kind && natural) tokens.fail("JOIN");
    if (!kind) return first;
    ast::checkNesting(count, location);

    ast::Join join{.kind = *kind,
                   .left = std::move(first),
                   .lateral = tokens.accept("LATERAL") || tokens.at("UNNEST ("),
                   .natural = natural};
    join.right = parseSource(tokens, &join.asOf);
    if (!cross && !natural && tokens.accept("USING")) {
      if (!tokens.at("(")) tokens.fail("'('");
      join.shared = tokens.optionalColumnList();
    } else if (!cross && !natural) {
      if (!tokens.accept("ON")) tokens.fail("ON or USING");
      join.condition = parseExpression(tokens);
    }
    first = ast::makeQuery(std::move(join), location);
  }
}

}  // namespace

ast::QueryPtr parseTableName(Tokens& tokens) {
  const Token& first = tokens.peek();
  ast::Name name = tokens.name("a table name");
  if (tokens.at("(")) refuseTableFunction(first);
  return ast::makeQuery(ast::TableName{std::move(name), optionalTableHints(tokens)}, first.location);
}

ast::QueryPtr parseFromClause(Tokens& tokens) { return parseJoins(tokens, parseSource(tokens)); }

}  // namespace headrace::frontend::sql
