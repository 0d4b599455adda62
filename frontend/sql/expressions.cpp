#include <utility>

#include "frontend/sql/grammar.h"

namespace headrace::frontend::sql {
namespace {

/// Calcite's order, from the loosest. `||` binds like `*`.
enum class Precedence : uint8_t { Or, And, Not, Is, Comparison, Membership, Sum, Product, Sign };

Precedence tighter(Precedence precedence) {
  return static_cast<Precedence>(static_cast<int>(precedence) + 1);
}

struct BinaryOperator {
  std::string_view symbol;
  Precedence precedence;
};

constexpr BinaryOperator kBinaryOperators[] = {
    {"=", Precedence::Comparison},  {"<>", Precedence::Comparison}, {"<", Precedence::Comparison},
    {"<=", Precedence::Comparison}, {">", Precedence::Comparison},  {">=", Precedence::Comparison},
    {"+", Precedence::Sum},         {"-", Precedence::Sum},         {"*", Precedence::Product},
    {"/", Precedence::Product},     {"%", Precedence::Product},     {"||", Precedence::Product}};

/// An expression whose operators all bind at least this tightly.
ast::ExprPtr parseFrom(Tokens& tokens, Precedence least);

ast::ExprPtr negateIf(bool negated, ast::ExprPtr expr) {
  return negated ? ast::makeCall("NOT", {expr}, expr->location) : std::move(expr);
}

using SubqueryKind = ast::Subquery::Kind;

/// `((SELECT 1) + 1)` is an expression, so only the word right after the parenthesis counts.
bool atSubquery(const Tokens& tokens) { return tokens.atAny({"( SELECT", "( WITH", "( VALUES", "( TABLE"}); }

ast::ExprPtr parseSubquery(Tokens& tokens, SubqueryKind kind, ast::Exprs operands = {},
                           std::string_view comparison = {}) {
  const ir::Location& location = tokens.here();
  return ast::makeExpr(ast::Subquery{kind, parseParenthesizedQuery(tokens), std::string(comparison)},
                       std::move(operands), location);
}

ast::ExprPtr parseCase(Tokens& tokens, const ir::Location& location) {
  const bool hasSubject = !tokens.at("WHEN");
  ast::Exprs operands;
  if (hasSubject) operands.push_back(parseExpression(tokens));
  tokens.expect("WHEN");
  do {
    ast::Exprs branch;
    do {
      branch.push_back(parseExpression(tokens));
    } while (hasSubject && tokens.accept(","));
    tokens.expect("THEN");
    branch.push_back(parseExpression(tokens));
    operands.push_back(ast::makeExpr(ast::When{}, std::move(branch), location));
  } while (tokens.accept("WHEN"));
  operands.push_back(tokens.accept("ELSE") ? parseExpression(tokens) : ast::makeNull(location));
  tokens.expect("END");
  return ast::makeExpr(ast::Case{hasSubject}, std::move(operands), location);
}

/// `(a)` is a, and `(a, b)` is a ROW.
ast::ExprPtr parseParentheses(Tokens& tokens) {
  if (atSubquery(tokens)) return parseSubquery(tokens, SubqueryKind::Scalar);
  const ir::Location& location = tokens.here();
  ast::Exprs values = parseExpressionList(tokens);
  if (values.size() > 1) return ast::makeCall("ROW", std::move(values), location);
  if (ast::ExprPtr interval = acceptDifferenceUnit(tokens, values.front())) return interval;
  return values.front();
}

/// `ARRAY[a, b]` or `MAP[key, value]`.
ast::ExprPtr parseConstructor(Tokens& tokens) {
  const Token& word = tokens.next();
  tokens.expect("[");
  ast::Exprs items;
  if (!tokens.accept("]")) {
    do {
      items.push_back(parseExpression(tokens));
    } while (tokens.continuesUntil("]"));
  }
  return ast::makeCall(word.value, std::move(items), word.location);
}

/// Any number of `.field` and `[index]`.
ast::ExprPtr parseAccesses(Tokens& tokens, ast::ExprPtr value) {
  while (true) {
    const ir::Location& location = tokens.here();
    if (tokens.accept("[")) {
      value = ast::makeCall("ITEM", {value, parseExpression(tokens)}, location);
      tokens.expect("]");
    } else if (tokens.accept(".")) {
      tokens.refuse({"*"}, "'.*' after an expression");
      const ast::Identifier field = tokens.anyIdentifier("a field name");
      value = ast::makeExpr(ast::FieldAccess{field}, {value}, field.location);
    } else {
      return value;
    }
  }
}

ast::ExprPtr parseNamed(Tokens& tokens) {
  if (tokens.at("EXISTS (") && tokens.accept("EXISTS")) return parseSubquery(tokens, SubqueryKind::Exists);
  tokens.refuse({"UNIQUE (", "ARRAY (", "MULTISET (", "ANY (", "SOME (", "ALL ("}, "this kind of subquery");
  tokens.refuse({"MULTISET ["}, "MULTISET[...]");
  if (tokens.atAny({"ARRAY [", "MAP ["})) return parseConstructor(tokens);
  ast::Name name = tokens.name("an expression");
  if (tokens.at("(")) return parseCall(tokens, name);
  const ir::Location location = name.front().location;
  if (tokens.accept(". *")) return ast::makeExpr(ast::Star{std::move(name)}, {}, location);
  return ast::makeExpr(ast::Reference{std::move(name)}, {}, location);
}

ast::ExprPtr parseOperand(Tokens& tokens) {
  const ir::Location& location = tokens.here();
  if (ast::ExprPtr literal = acceptLiteral(tokens)) return literal;
  if (tokens.accept("NOT")) return ast::makeCall("NOT", {parseFrom(tokens, Precedence::Not)}, location);
  if (tokens.atAny({"-", "+"})) {
    const std::string& sign = tokens.next().value;
    return ast::makeCall(sign, {parseFrom(tokens, Precedence::Sign)}, location);
  }
  if (tokens.accept("CASE")) return parseCase(tokens, location);

  return parseAccesses(tokens, tokens.at("(") ? parseParentheses(tokens) : parseNamed(tokens));
}

/// A chain of AND, or of OR, is one node however long it is.
ast::ExprPtr acceptChain(Tokens& tokens, const ast::ExprPtr& first, std::string_view word, Precedence level) {
  const ir::Location& location = tokens.here();
  if (!tokens.accept(word)) return nullptr;
  ast::Exprs operands = {first};
  do {
    operands.push_back(parseFrom(tokens, tighter(level)));
  } while (tokens.accept(word));
  return ast::makeCall(std::string(word), std::move(operands), location);
}

ast::ExprPtr acceptIs(Tokens& tokens, const ast::ExprPtr& left) {
  const ir::Location& location = tokens.here();
  if (!tokens.accept("IS")) return nullptr;
  const bool negated = tokens.accept("NOT");
  for (const char* word : {"NULL", "TRUE", "FALSE", "UNKNOWN"}) {
    if (tokens.accept(word))
      return negateIf(negated, ast::makeCall(std::string("IS ") + word, {left}, location));
  }
  if (ast::ExprPtr test = acceptJsonTest(tokens, left, location)) return negateIf(negated, std::move(test));
  tokens.refuse({"EMPTY", "A SET"}, "a test of a MULTISET");
  if (!tokens.accept("DISTINCT")) tokens.fail("NULL, TRUE, FALSE, UNKNOWN or DISTINCT FROM");
  tokens.expect("FROM");
  const ast::ExprPtr right = parseFrom(tokens, Precedence::Membership);
  return negateIf(!negated, ast::makeCall("IS NOT DISTINCT FROM", {left, right}, location));
}

/// [NOT] IN, BETWEEN, LIKE and SIMILAR TO.
ast::ExprPtr acceptMembership(Tokens& tokens, const ast::ExprPtr& left) {
  const bool negated = tokens.accept("NOT");
  const ir::Location& location = tokens.here();
  std::string name = tokens.peek().value;
  ast::Exprs operands;
  if (tokens.accept("IN")) {
    if (atSubquery(tokens)) return negateIf(negated, parseSubquery(tokens, SubqueryKind::Any, {left}, "="));
    operands = parseExpressionList(tokens);
  } else if (tokens.accept("BETWEEN")) {
    if (!tokens.accept("ASYMMETRIC") && tokens.accept("SYMMETRIC")) name += " SYMMETRIC";
    operands.push_back(parseArithmetic(tokens));
    tokens.expect("AND");
    operands.push_back(parseArithmetic(tokens));
  } else if (tokens.accept("LIKE") || tokens.accept("SIMILAR TO")) {
    operands.push_back(parseArithmetic(tokens));
    if (tokens.accept("ESCAPE")) operands.push_back(parseArithmetic(tokens));
  } else {
    tokens.refuse({"MEMBER OF"});
    if (negated) tokens.fail("IN, BETWEEN or LIKE");
    return nullptr;
  }
  operands.insert(operands.begin(), left);
  return negateIf(negated, ast::makeCall(std::move(name), std::move(operands), location));
}

/// An operator that binds at least this tightly, with the rest of its operands.
ast::ExprPtr acceptOperator(Tokens& tokens, const ast::ExprPtr& left, Precedence least) {
  const ir::Location& location = tokens.here();
  for (const auto& [symbol, precedence] : kBinaryOperators) {
    if (precedence >= least && tokens.accept(symbol)) {
      if (precedence == Precedence::Comparison && tokens.atAny({"ANY (", "SOME (", "ALL ("})) {
        return parseSubquery(tokens, tokens.next().value == "ALL" ? SubqueryKind::All : SubqueryKind::Any,
                             {left}, symbol);
      }
      return ast::makeCall(std::string(symbol), {left, parseFrom(tokens, tighter(precedence))}, location);
    }
  }
  ast::ExprPtr result;
  if (least <= Precedence::Membership) result = acceptMembership(tokens, left);
  if (!result && least <= Precedence::Membership) result = acceptTemporalOperator(tokens, left);
  if (!result && least <= Precedence::Is) result = acceptIs(tokens, left);
  if (!result && least <= Precedence::And) result = acceptChain(tokens, left, "AND", Precedence::And);
  if (!result && least <= Precedence::Or) result = acceptChain(tokens, left, "OR", Precedence::Or);
  return result;
}

ast::ExprPtr parseFrom(Tokens& tokens, Precedence least) {
  const Tokens::Nested nested(tokens);
  ast::ExprPtr left = parseOperand(tokens);
  while (ast::ExprPtr longer = acceptOperator(tokens, left, least)) left = std::move(longer);
  return left;
}

}  // namespace

ast::ExprPtr parseExpression(Tokens& tokens) { return parseFrom(tokens, Precedence::Or); }

ast::ExprPtr parseArithmetic(Tokens& tokens) { return parseFrom(tokens, Precedence::Sum); }

ast::Exprs parseExpressionList(Tokens& tokens) {
  tokens.expect("(");
  ast::Exprs values;
  do {
    values.push_back(parseExpression(tokens));
  } while (tokens.continuesUntil(")"));
  return values;
}

}  // namespace headrace::frontend::sql
