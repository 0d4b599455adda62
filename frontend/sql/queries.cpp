#include <limits>
#include <utility>

#include "frontend/sql/grammar.h"

namespace headrace::frontend::sql {
namespace {

void refuseJoin(Tokens& tokens) {
  tokens.refuse({", UNNEST", "CROSS JOIN UNNEST"}, "UNNEST");
  tokens.refuse({"JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "NATURAL", "OUTER APPLY", ","}, "a join");
}

/// What may follow a table or a subquery in FROM.
ast::QueryPtr parseAlias(Tokens& tokens, ast::QueryPtr source) {
  const auto refuseClauses = [&] {
    tokens.refuse({"FOR SYSTEM_TIME", "MATCH_RECOGNIZE", "TABLESAMPLE", "PIVOT", "UNPIVOT"});
    refuseJoin(tokens);
  };
  refuseClauses();
  const std::optional<ast::Identifier> alias = tokens.optionalAlias();
  if (!alias) return source;
  ast::Identifiers columns = tokens.optionalColumnList();
  refuseClauses();
  return ast::makeQuery(ast::Alias{std::move(source), *alias, std::move(columns)}, alias->location);
}

[[noreturn]] void refuseTableFunction(const Token& name) {
  const bool window =
      name.value == "TUMBLE" || name.value == "HOP" || name.value == "CUMULATE" || name.value == "SESSION";
  ir::notSupportedYet(name.location, window ? "a window" : "a table function");
}

ast::QueryPtr parseTableName(Tokens& tokens) {
  const Token& first = tokens.peek();
  ast::Name name = tokens.name("a table name");
  if (tokens.at("(")) refuseTableFunction(first);
  return ast::makeQuery(ast::TableName{std::move(name)}, first.location);
}

ast::QueryPtr parseSource(Tokens& tokens) {
  const Tokens::Nested nested(tokens);
  tokens.refuse({"LATERAL", "UNNEST ("});
  if (tokens.accept("TABLE (")) refuseTableFunction(tokens.peek());
  if (!tokens.accept("(")) return parseAlias(tokens, parseTableName(tokens));
  const bool parenthesized = tokens.at("(");
  ast::QueryPtr source = atQuery(tokens) ? parseQuery(tokens) : parseSource(tokens);
  // The subquery was only the first table of a join in parentheses.
  if (parenthesized && !tokens.at(")")) source = parseAlias(tokens, source);
  tokens.expect(")");
  return parseAlias(tokens, source);
}

ast::SelectItem parseSelectItem(Tokens& tokens) {
  ast::ExprPtr value =
      tokens.at("*") ? ast::makeExpr(ast::Star{}, {}, tokens.next().location) : parseExpression(tokens);
  if (value->as<ast::Star>() != nullptr) return {value, std::nullopt};
  return {value, tokens.optionalAlias()};
}

/// `GROUP BY (a, b)` has two keys, and `GROUP BY ()` has none.
ast::Exprs parseGroupBy(Tokens& tokens) {
  ast::Exprs keys;
  do {
    tokens.refuse({"GROUPING SETS", "ROLLUP (", "CUBE ("});
    if (tokens.accept("( )")) continue;
    const bool parenthesized = tokens.at("(");
    const ast::ExprPtr key = parseExpression(tokens);
    const ast::Exprs& parts = parenthesized && key->isCall("ROW") ? key->operands : ast::Exprs{key};
    keys.insert(keys.end(), parts.begin(), parts.end());
  } while (tokens.accept(","));
  return keys;
}

ast::Select parseSelect(Tokens& tokens) {
  ast::Select select;
  select.distinct = !tokens.accept("ALL") && tokens.accept("DISTINCT");
  do {
    select.items.push_back(parseSelectItem(tokens));
  } while (tokens.accept(","));
  if (tokens.accept("FROM")) select.from = parseSource(tokens);
  if (tokens.accept("WHERE")) select.where = parseExpression(tokens);
  if (tokens.accept("GROUP")) {
    tokens.expect("BY");
    select.groupBy = parseGroupBy(tokens);
  }
  if (tokens.accept("HAVING")) select.having = parseExpression(tokens);
  tokens.refuse({"WINDOW", "QUALIFY"});
  return select;
}

ast::Values parseValues(Tokens& tokens) {
  ast::Values values;
  do {
    const bool list = tokens.accept("ROW") || tokens.at("(");
    values.rows.push_back(list ? parseExpressionList(tokens) : ast::Exprs{parseExpression(tokens)});
  } while (tokens.accept(","));
  return values;
}

ast::QueryPtr parseParenthesizedQuery(Tokens& tokens) {
  tokens.expect("(");
  ast::QueryPtr query = parseQuery(tokens);
  tokens.expect(")");
  return query;
}

ast::QueryPtr parseTerm(Tokens& tokens) {
  const ir::Location& location = tokens.here();
  if (tokens.accept("SELECT")) return ast::makeQuery(parseSelect(tokens), location);
  if (tokens.accept("VALUES")) return ast::makeQuery(parseValues(tokens), location);
  if (tokens.accept("TABLE")) return parseTableName(tokens);
  if (!tokens.at("(")) tokens.fail("a query");
  return parseParenthesizedQuery(tokens);
}

/// A chain of unions stays flat: a UNION without ALL removes the duplicates of all that is to its left, so
/// only the last such one matters.
ast::QueryPtr parseUnion(Tokens& tokens) {
  std::vector<ast::QueryPtr> inputs = {parseTerm(tokens)};
  const ir::Location& location = tokens.here();
  ptrdiff_t distinctInputs = 0;
  while (tokens.accept("UNION")) {
    const bool all = !tokens.accept("DISTINCT") && tokens.accept("ALL");
    inputs.push_back(parseTerm(tokens));
    if (!all) distinctInputs = std::ssize(inputs);
  }
  tokens.refuse({"INTERSECT", "EXCEPT", "MINUS"});
  if (distinctInputs > 0) {
    const auto end = inputs.begin() + distinctInputs;
    inputs.front() = ast::makeQuery(ast::Union{{inputs.begin(), end}, false}, location);
    inputs.erase(inputs.begin() + 1, end);
  }
  return inputs.size() == 1 ? inputs.front() : ast::makeQuery(ast::Union{std::move(inputs)}, location);
}

int64_t parseRowCount(Tokens& tokens) {
  return parseWholeNumber(tokens, "the number of rows", 0, std::numeric_limits<int64_t>::max());
}

ast::QueryPtr parseLimit(Tokens& tokens, ast::QueryPtr input) {
  const ir::Location& location = tokens.here();
  ast::Limit limit{.input = std::move(input)};
  const auto acceptLimit = [&] {
    if (!limit.count && tokens.accept("LIMIT") && !tokens.accept("ALL")) limit.count = parseRowCount(tokens);
  };
  const auto acceptRows = [&] { return tokens.accept("ROWS") || tokens.accept("ROW"); };
  acceptLimit();
  if (tokens.accept("OFFSET")) {
    limit.offset = parseRowCount(tokens);
    acceptRows();
    acceptLimit();
  }
  if (!limit.count && tokens.accept("FETCH")) {
    if (!tokens.accept("FIRST") && !tokens.accept("NEXT")) tokens.fail("FIRST or NEXT");
    limit.count = tokens.atAny({"ROW", "ROWS"}) ? 1 : parseRowCount(tokens);
    if (!acceptRows()) tokens.fail("ROWS");
    tokens.expect("ONLY");
  }
  if (!limit.count && limit.offset == 0) return limit.input;
  return ast::makeQuery(std::move(limit), location);
}

std::vector<ast::Alias> parseDefinitions(Tokens& tokens) {
  if (!tokens.atAny({"AS", "("}, 1)) tokens.refuse({"RECURSIVE"}, "WITH RECURSIVE");
  std::vector<ast::Alias> definitions;
  do {
    ast::Alias definition{.name = tokens.identifier("a query name"), .columns = tokens.optionalColumnList()};
    tokens.expect("AS");
    definition.query = parseParenthesizedQuery(tokens);
    definitions.push_back(std::move(definition));
  } while (tokens.accept(","));
  return definitions;
}

}  // namespace

bool atQuery(const Tokens& tokens) {
  size_t ahead = 0;
  while (ahead < ast::kMaxNesting && tokens.at("(", ahead)) ++ahead;
  return tokens.atAny({"SELECT", "WITH", "VALUES", "TABLE", "("}, ahead) && !tokens.at("TABLE (", ahead);
}

ast::QueryPtr parseQuery(Tokens& tokens) {
  const Tokens::Nested nested(tokens);
  const ir::Location& location = tokens.here();
  std::vector<ast::Alias> definitions;
  if (tokens.accept("WITH")) definitions = parseDefinitions(tokens);
  ast::QueryPtr body = parseUnion(tokens);
  tokens.refuse({"ORDER"}, "ORDER BY");
  body = parseLimit(tokens, std::move(body));
  if (definitions.empty()) return body;
  return ast::makeQuery(ast::With{std::move(definitions), std::move(body)}, location);
}

}  // namespace headrace::frontend::sql
