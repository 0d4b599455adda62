#include <utility>

#include "frontend/sql/grammar.h"

namespace headrace::frontend::sql {
namespace {

using Skip = ir::Match::Skip;
constexpr int32_t kUnlimited = ir::Match::kUnlimited;

int32_t parseCount(Tokens& tokens, int64_t least) {
  return static_cast<int32_t>(parseWholeNumber(tokens, "a number of rows", least, kUnlimited - 1));
}

/// What follows the '{' of {n}, {n,}, {,m} or {n,m}.
void parseRange(Tokens& tokens, ast::Match::Variable& variable) {
  const ir::Location& location = tokens.here();
  variable.least = variable.most = tokens.at(",") ? 0 : parseCount(tokens, 0);
  if (tokens.accept(",")) variable.most = tokens.at("}") ? kUnlimited : parseCount(tokens, variable.least);
  if (variable.most == 0) throw ir::Diagnostic(location, "a quantifier must allow at least one row");
  tokens.expect("}");
}

ast::Match::Variable parseVariable(Tokens& tokens) {
  tokens.refuse({"(", "PERMUTE ("}, "a group in a PATTERN");
  tokens.refuse({"{ -"}, "excluding rows from a PATTERN");
  tokens.refuse({"|"}, "a choice in a PATTERN");
  tokens.refuse({"^", "$"}, "an anchor in a PATTERN");
  ast::Match::Variable variable{tokens.identifier("a pattern variable")};
  if (tokens.accept("?")) {
    variable.least = 0;
  } else if (tokens.atAny({"*", "+"})) {
    variable.least = tokens.next().text == "+" ? 1 : 0;
    variable.most = kUnlimited;
  } else if (!tokens.at("{ -") && tokens.accept("{")) {
    parseRange(tokens, variable);
  } else {
    return variable;
  }
  variable.reluctant = tokens.accept("?");
  return variable;
}

void parsePattern(Tokens& tokens, std::vector<ast::Match::Variable>& pattern) {
  const Tokens::Nested nested(tokens);
  tokens.expect("(");
  do {
    // Parentheses without a quantifier change nothing.
    if (tokens.at("(")) {
      parsePattern(tokens, pattern);
      tokens.refuse({"*", "+", "?", "{"}, "a quantifier on a group");
    } else {
      pattern.push_back(parseVariable(tokens));
    }
  } while (!tokens.accept(")"));
}

/// After AFTER.
void parseSkip(Tokens& tokens, ast::Match& match) {
  tokens.expect("MATCH SKIP");
  if (tokens.accept("PAST")) {
    tokens.expect("LAST ROW");
    match.skip = Skip::PastLastRow;
    return;
  }
  if (!tokens.accept("TO")) tokens.fail("PAST or TO");
  if (tokens.accept("NEXT ROW")) return;
  match.skip = tokens.accept("FIRST") ? Skip::ToFirst : Skip::ToLast;
  if (match.skip == Skip::ToLast) tokens.accept("LAST");
  match.skipTarget = tokens.identifier("a pattern variable");
}

ast::SelectItem parseMeasure(Tokens& tokens) {
  // With one row for each match the two mean the same.
  if (tokens.atAny({"FINAL", "RUNNING"}) && tokens.atIdentifier(1)) tokens.next();
  ast::ExprPtr value = parseExpression(tokens);
  tokens.expect("AS");
  return {std::move(value), tokens.identifier("the measure's name")};
}

ast::SelectItem parseDefinition(Tokens& tokens) {
  ast::Identifier variable = tokens.identifier("a pattern variable");
  tokens.expect("AS");
  return {parseExpression(tokens), std::move(variable)};
}

template <typename Parse>
auto commaSeparated(Tokens& tokens, Parse parse) {
  std::vector items = {parse(tokens)};
  while (tokens.accept(",")) items.push_back(parse(tokens));
  return items;
}

}  // namespace

ast::QueryPtr acceptMatch(Tokens& tokens, const ast::QueryPtr& input) {
  const ir::Location& location = tokens.here();
  if (!tokens.accept("MATCH_RECOGNIZE")) return nullptr;
  tokens.expect("(");
  ast::Match match{.input = input};
  if (tokens.accept("PARTITION BY")) match.partition = commaSeparated(tokens, parseExpression);
  match.order = optionalOrder(tokens);
  if (tokens.accept("MEASURES")) match.measures = commaSeparated(tokens, parseMeasure);
  tokens.refuse({"ALL ROWS PER MATCH"});
  if (tokens.accept("ONE")) tokens.expect("ROW PER MATCH");
  if (tokens.accept("AFTER")) parseSkip(tokens, match);
  tokens.expect("PATTERN");
  parsePattern(tokens, match.pattern);
  if (tokens.accept("WITHIN")) match.within = parseArithmetic(tokens);
  tokens.refuse({"SUBSET"});
  tokens.expect("DEFINE");
  match.definitions = commaSeparated(tokens, parseDefinition);
  tokens.expect(")");
  return ast::makeQuery(std::move(match), location);
}

}  // namespace headrace::frontend::sql
