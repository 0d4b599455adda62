#include <utility>

#include "frontend/sql/grammar.h"

namespace headrace::frontend::sql {
namespace {

/// The binder knows which units there are.
ast::ExprPtr parseUnitWord(Tokens& tokens) {
  if (tokens.peek().kind != TokenKind::Word) tokens.fail("a unit of time, such as DAY");
  const Token& word = tokens.next();
  return ast::makeKeyword(word.value, word.location);
}

/// `(start, end)` or `(start, interval)`, with or without the word PERIOD.
ast::Exprs endsOfPeriod(const ast::ExprPtr& period) {
  if ((period->isCall("ROW") || period->isCall("PERIOD")) && period->operands.size() == 2)
    return period->operands;
  throw ir::Diagnostic(period->location,
                       "OVERLAPS takes two periods, each (start, end) or (start, interval)");
}

}  // namespace

ast::ExprPtr acceptTemporalCall(Tokens& tokens, const std::string& name, const ir::Location& location) {
  if (name == "PERIOD") return ast::makeCall(name, parseExpressionList(tokens), location);
  if (name != "EXTRACT" && name != "TIMESTAMPADD" && name != "TIMESTAMPDIFF") return nullptr;
  tokens.expect("(");
  ast::Exprs arguments = {parseUnitWord(tokens)};
  tokens.expect(name == "EXTRACT" ? "FROM" : ",");
  arguments.push_back(parseExpression(tokens));
  if (name != "EXTRACT") {
    tokens.expect(",");
    arguments.push_back(parseExpression(tokens));
  }
  tokens.expect(")");
  return ast::makeCall(name, std::move(arguments), location);
}

ast::ExprPtr acceptRoundingUnit(Tokens& tokens) {
  return tokens.accept("TO") ? parseUnitWord(tokens) : nullptr;
}

ast::ExprPtr acceptTemporalOperator(Tokens& tokens, const ast::ExprPtr& left) {
  if (!tokens.atAny({"OVERLAPS (", "OVERLAPS PERIOD (", "OVERLAPS ROW ("})) return nullptr;
  const ir::Location& location = tokens.next().location;
  ast::Exprs ends = endsOfPeriod(left);
  for (ast::ExprPtr& end : endsOfPeriod(parseArithmetic(tokens))) ends.push_back(std::move(end));
  return ast::makeCall("OVERLAPS", std::move(ends), location);
}

ast::ExprPtr acceptDifferenceUnit(Tokens& tokens, const ast::ExprPtr& value) {
  if (!value->isCall("-") || value->operands.size() != 2 || !atIntervalUnit(tokens)) return nullptr;
  const ast::ExprPtr least =
      ast::makeExpr(ast::Literal{parseIntervalType(tokens), int64_t{1}}, {}, value->location);
  return ast::makeCall("- AS INTERVAL", {value->operands[0], value->operands[1], least}, value->location);
}

}  // namespace headrace::frontend::sql
