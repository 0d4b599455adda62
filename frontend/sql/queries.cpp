#include <limits>
#include <utility>

#include "frontend/sql/grammar.h"

namespace headrace::frontend::sql {
namespace {

ast::SelectItem parseSelectItem(Tokens& tokens) {
  ast::ExprPtr value =
      tokens.at("*") ? ast::makeExpr(ast::Star{}, {}, tokens.next().location) : parseExpression(tokens);
  if (value->as<ast::Star>() != nullptr) return {value, std::nullopt};
  return {value, tokens.optionalAlias()};
}

ast::Select parseSelect(Tokens& tokens) {
  ast::Select select;
  select.hints = optionalHints(tokens);
  select.distinct = !tokens.accept("ALL") && tokens.accept("DISTINCT");
  do {
    select.items.push_back(parseSelectItem(tokens));
  } while (tokens.accept(","));
  if (tokens.accept("FROM")) select.from = parseFromClause(tokens);
  if (tokens.accept("WHERE")) select.where = parseExpression(tokens);
  if (tokens.accept("GROUP")) {
    tokens.expect("BY");
    parseGroupBy(tokens, select);
  }
  if (tokens.accept("HAVING")) select.having = parseExpression(tokens);
  if (tokens.accept("WINDOW")) {
    do {
      const ast::Identifier name = tokens.identifier("a window name");
      tokens.expect("AS");
      select.windows.push_back({name, parseWindow(tokens)});
    } while (tokens.accept(","));
  }
  if (tokens.accept("QUALIFY")) select.qualify = parseExpression(tokens);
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

ast::QueryPtr parseTerm(Tokens& tokens) {
  const ir::Location& location = tokens.here();
  if (tokens.accept("SELECT")) return ast::makeQuery(parseSelect(tokens), location);
  if (tokens.accept("VALUES")) return ast::makeQuery(parseValues(tokens), location);
  if (tokens.accept("TABLE")) return parseTableName(tokens);
  if (!tokens.at("(")) tokens.fail("a query");
  return parseParenthesizedQuery(tokens);
}

bool acceptAll(Tokens& tokens) { return !tokens.accept("DISTINCT") && tokens.accept("ALL"); }

ast::QueryPtr parseIntersection(Tokens& tokens) {
  ast::QueryPtr left = parseTerm(tokens);
  for (int count = 1; tokens.at("INTERSECT"); ++count) {
    const ir::Location& location = tokens.next().location;
    ast::checkNesting(count, location);
    const bool all = acceptAll(tokens);
    left = ast::makeQuery(ast::SetDifference{left, parseTerm(tokens), true, all}, location);
  }
  return left;
}

/// A chain of unions stays flat: a UNION without ALL removes the duplicates of all that is to its left, so
/// only the last such one matters.
ast::QueryPtr parseUnion(Tokens& tokens, ast::QueryPtr first) {
  std::vector<ast::QueryPtr> inputs = {std::move(first)};
  const ir::Location& location = tokens.here();
  ptrdiff_t distinctInputs = 0;
  while (tokens.accept("UNION")) {
    const bool all = acceptAll(tokens);
    inputs.push_back(parseIntersection(tokens));
    if (!all) distinctInputs = std::ssize(inputs);
  }
  if (distinctInputs > 0) {
    const auto end = inputs.begin() + distinctInputs;
    inputs.front() = ast::makeQuery(ast::Union{{inputs.begin(), end}, false}, location);
    inputs.erase(inputs.begin() + 1, end);
  }
  return inputs.size() == 1 ? inputs.front() : ast::makeQuery(ast::Union{std::move(inputs)}, location);
}

ast::QueryPtr parseSetOperations(Tokens& tokens) {
  ast::QueryPtr left = parseUnion(tokens, parseIntersection(tokens));
  for (int count = 1; tokens.atAny({"EXCEPT", "MINUS"}); ++count) {
    const ir::Location& location = tokens.next().location;
    ast::checkNesting(count, location);
    const bool all = acceptAll(tokens);
    left = parseUnion(
        tokens, ast::makeQuery(ast::SetDifference{left, parseIntersection(tokens), false, all}, location));
  }
  return left;
}

int64_t parseRowCount(Tokens& tokens) {
  return parseWholeNumber(tokens, "the number of rows", 0, std::numeric_limits<int64_t>::max());
}

ast::QueryPtr parseLimit(Tokens& tokens, ast::QueryPtr input) {
  const ir::Location& location = tokens.here();
  ast::Limit limit{.input = std::move(input), .order = optionalOrder(tokens)};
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
  if (!limit.count && limit.offset == 0 && limit.order.empty()) return limit.input;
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

ast::Frame::Edge parseFrameEdge(Tokens& tokens) {
  using Side = ast::Frame::Edge::Side;
  if (tokens.accept("CURRENT ROW")) return {};
  ast::ExprPtr distance = tokens.accept("UNBOUNDED") ? nullptr : parseArithmetic(tokens);
  if (tokens.accept("PRECEDING")) return {Side::Preceding, std::move(distance)};
  if (!tokens.accept("FOLLOWING")) tokens.fail("PRECEDING or FOLLOWING");
  return {Side::Following, std::move(distance)};
}

ast::Frame parseFrame(Tokens& tokens) {
  ast::Frame frame{.rows = tokens.at("ROWS"), .location = tokens.next().location};
  const bool hasEnd = tokens.accept("BETWEEN");
  frame.start = parseFrameEdge(tokens);
  if (hasEnd) {
    tokens.expect("AND");
    frame.end = parseFrameEdge(tokens);
  }
  tokens.refuse({"EXCLUDE"});
  return frame;
}

}  // namespace

std::vector<ast::OrderItem> optionalOrder(Tokens& tokens) {
  std::vector<ast::OrderItem> order;
  if (!tokens.accept("ORDER")) return order;
  tokens.expect("BY");
  do {
    ast::Direction& direction = order.emplace_back(parseExpression(tokens)).direction;
    direction.descending = !tokens.accept("ASC") && tokens.accept("DESC");
    if (!tokens.accept("NULLS")) continue;
    direction.nullsLast = tokens.accept("LAST");
    if (!*direction.nullsLast && !tokens.accept("FIRST")) tokens.fail("FIRST or LAST");
  } while (tokens.accept(","));
  return order;
}

ast::QueryPtr parseParenthesizedQuery(Tokens& tokens) {
  tokens.expect("(");
  ast::QueryPtr query = parseQuery(tokens);
  tokens.expect(")");
  return query;
}

ast::Window parseWindow(Tokens& tokens) {
  if (!tokens.accept("(")) return {.base = tokens.identifier("a window name")};
  ast::Window window;
  if (tokens.atIdentifier() && !tokens.atAny({"PARTITION", "ROWS", "RANGE"}))
    window.base = tokens.identifier("a window name");
  if (tokens.accept("PARTITION")) {
    tokens.expect("BY");
    do {
      window.partition.push_back(parseExpression(tokens));
    } while (tokens.accept(","));
  }
  window.order = optionalOrder(tokens);
  if (tokens.atAny({"ROWS", "RANGE"})) window.frame = parseFrame(tokens);
  tokens.expect(")");
  return window;
}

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
  ast::QueryPtr body = parseLimit(tokens, parseSetOperations(tokens));
  if (definitions.empty()) return body;
  return ast::makeQuery(ast::With{std::move(definitions), std::move(body)}, location);
}

}  // namespace headrace::frontend::sql
