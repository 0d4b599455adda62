#include <absl/strings/ascii.h>

#include <algorithm>
#include <utility>

#include "frontend/sql/grammar.h"

namespace headrace::frontend::sql {
namespace {

/// Words that may stand in place of the commas after the first argument: SUBSTRING(s FROM 2 FOR 3).
struct WordedFunction {
  std::string_view name;
  std::string_view separators[3];
};
constexpr WordedFunction kWordedFunctions[] = {
    {"SUBSTRING", {"FROM", "FOR"}}, {"OVERLAY", {"PLACING", "FROM", "FOR"}}, {"POSITION", {"IN", "FROM"}}};

ast::ExprPtr parseCast(Tokens& tokens, bool orNull, const ir::Location& location) {
  ast::ExprPtr value = parseExpression(tokens);
  tokens.expect("AS");
  if (ast::ExprPtr interval = acceptCastToInterval(tokens, value, location)) return interval;
  const ir::Type type = parseType(tokens);
  tokens.expect(")");
  return ast::makeExpr(ast::Cast{type, orNull}, {std::move(value)}, location);
}

/// TRIM([[BOTH | LEADING | TRAILING] [characters] FROM] text).
ast::ExprPtr parseTrim(Tokens& tokens, const ir::Location& location) {
  const char* name = tokens.at("LEADING") ? "LTRIM" : tokens.at("TRAILING") ? "RTRIM" : "TRIM";
  const bool hasSide = tokens.accept("BOTH") || tokens.accept("LEADING") || tokens.accept("TRAILING");
  ast::ExprPtr characters = ast::makeText(" ", location);
  ast::ExprPtr text = tokens.at("FROM") ? characters : parseExpression(tokens);
  if (tokens.accept("FROM")) {
    characters = std::exchange(text, parseExpression(tokens));
  } else if (hasSide) {
    tokens.fail("FROM");
  }
  tokens.expect(")");
  return ast::makeCall(name, {std::move(text), std::move(characters)}, location);
}

ast::ExprPtr parseArgument(Tokens& tokens) {
  if (tokens.at("=>", 1)) ir::notSupportedYet(tokens.here(), "an argument given by name");
  if (tokens.at("*")) return ast::makeExpr(ast::Star{}, {}, tokens.next().location);
  return parseExpression(tokens);
}

ast::Exprs parseArguments(Tokens& tokens, const std::string& function) {
  if (tokens.at(")")) return {};
  ast::Exprs arguments = {function == "POSITION" ? parseArithmetic(tokens) : parseArgument(tokens)};
  const auto* worded = std::ranges::find(kWordedFunctions, function, &WordedFunction::name);
  if (worded != std::end(kWordedFunctions)) {
    for (const std::string_view separator : worded->separators) {
      if (separator.empty() || !tokens.accept(separator)) break;
      arguments.push_back(parseExpression(tokens));
    }
  }
  while (tokens.accept(",")) arguments.push_back(parseArgument(tokens));
  if (function == "FLOOR" || function == "CEIL" || function == "CEILING") {
    if (ast::ExprPtr unit = acceptRoundingUnit(tokens)) arguments.push_back(std::move(unit));
  }
  return arguments;
}

void acceptNullTreatment(Tokens& tokens, ast::Call& call) {
  if (tokens.accept("IGNORE NULLS")) {
    call.ignoresNulls = true;
  } else if (tokens.accept("RESPECT NULLS")) {
    call.ignoresNulls = false;
  }
}

/// What may follow the arguments of an aggregate or a window function.
ast::ExprPtr finishCall(Tokens& tokens, ast::Call call, ast::Exprs operands, const ir::Location& location) {
  acceptNullTreatment(tokens, call);
  tokens.refuse({"WITHIN GROUP"});
  if (tokens.accept("FILTER (")) {
    tokens.expect("WHERE");
    call.filtered = true;
    operands.push_back(parseExpression(tokens));
    tokens.expect(")");
  }
  ast::ExprPtr made = ast::makeExpr(std::move(call), std::move(operands), location);
  return tokens.accept("OVER") ? ast::makeExpr(ast::Over{parseWindow(tokens)}, {made}, location) : made;
}

}  // namespace

ast::ExprPtr parseCall(Tokens& tokens, const ast::Name& function) {
  const ir::Location& location = function.front().location;
  ast::Call call{.name = ast::toString(function)};
  const std::string name = absl::AsciiStrToUpper(call.name);
  if (ast::ExprPtr special = acceptTemporalCall(tokens, name, location)) return special;
  if (ast::ExprPtr json = acceptJsonCall(tokens, name, location))
    return name.ends_with("AGG") ? finishCall(tokens, call, json->operands, location) : json;
  tokens.expect("(");
  tokens.refuse({"SELECT", "WITH"}, "a subquery in an expression");
  if (name == "CAST" || name == "TRY_CAST") return parseCast(tokens, name == "TRY_CAST", location);
  if (name == "TRIM") return parseTrim(tokens, location);

  call.distinct = !tokens.accept("ALL") && tokens.accept("DISTINCT");
  ast::Exprs operands = parseArguments(tokens, name);
  acceptNullTreatment(tokens, call);
  tokens.refuse({"ORDER BY"});
  if (!tokens.accept(")")) tokens.fail("',' or ')'");
  return finishCall(tokens, std::move(call), std::move(operands), location);
}

}  // namespace headrace::frontend::sql
