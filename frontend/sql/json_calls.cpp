#include <algorithm>
#include <initializer_list>
#include <optional>
#include <utility>

#include "frontend/sql/grammar.h"

// Each clause becomes an argument, in the order that frontend/binder/json_forms.cpp gives.
namespace headrace::frontend::sql {
namespace {

/// One of the phrases, as a keyword: EMPTY ARRAY is EMPTY_ARRAY. Null if none is next.
ast::ExprPtr acceptKeyword(Tokens& tokens, std::initializer_list<std::string_view> phrases) {
  const ir::Location& location = tokens.here();
  for (const std::string_view phrase : phrases) {
    if (!tokens.accept(phrase)) continue;
    std::string word(phrase);
    std::ranges::replace(word, ' ', '_');
    return ast::makeKeyword(std::move(word), location);
  }
  return nullptr;
}

ast::ExprPtr keywordOr(Tokens& tokens, std::initializer_list<std::string_view> phrases,
                       const char* otherwise) {
  const ast::ExprPtr keyword = acceptKeyword(tokens, phrases);
  return keyword ? keyword : ast::makeKeyword(otherwise, tokens.here());
}

ast::Exprs parseTextAndPath(Tokens& tokens) {
  ast::ExprPtr text = parseExpression(tokens);
  tokens.expect(",");
  return {std::move(text), parseExpression(tokens)};
}

/// A NULL of the type.
ast::ExprPtr parseReturning(Tokens& tokens) {
  const ir::Location& location = tokens.here();
  const ir::Type type = tokens.accept("RETURNING") ? parseType(tokens) : ir::Type::string();
  return ast::makeExpr(ast::Literal{type.withNullable(true), {}}, {}, location);
}

/// `... ON EMPTY` and `... ON ERROR`, in either order. `acceptBehaviour` gives nothing when none is next.
template <class Rule>
void parseBehaviours(Tokens& tokens, Rule acceptBehaviour, const ast::Exprs& otherwise,
                     ast::Exprs& arguments) {
  std::optional<ast::Exprs> onEmpty;
  std::optional<ast::Exprs> onError;
  for (ast::Exprs behaviour = acceptBehaviour(); !behaviour.empty(); behaviour = acceptBehaviour()) {
    tokens.expect("ON");
    const ir::Location& location = tokens.here();
    const bool isEmpty = tokens.accept("EMPTY");
    if (!isEmpty && !tokens.accept("ERROR")) tokens.fail("EMPTY or ERROR");
    if (std::exchange(isEmpty ? onEmpty : onError, behaviour)) {
      throw ir::Diagnostic(location, isEmpty ? "ON EMPTY is given twice" : "ON ERROR is given twice");
    }
  }
  for (const ast::Exprs& behaviour : {onEmpty.value_or(otherwise), onError.value_or(otherwise)}) {
    arguments.insert(arguments.end(), behaviour.begin(), behaviour.end());
  }
}

ast::Exprs parseExists(Tokens& tokens) {
  ast::Exprs arguments = parseTextAndPath(tokens);
  if (ast::ExprPtr onError = acceptKeyword(tokens, {"TRUE", "FALSE", "UNKNOWN", "ERROR"})) {
    tokens.expect("ON ERROR");
    arguments.push_back(std::move(onError));
  }
  return arguments;
}

ast::Exprs parseValue(Tokens& tokens) {
  ast::Exprs arguments = parseTextAndPath(tokens);
  arguments.push_back(parseReturning(tokens));
  const ast::Exprs givesNull = {ast::makeKeyword("DEFAULT", tokens.here()), ast::makeNull(tokens.here())};
  const auto acceptBehaviour = [&]() -> ast::Exprs {
    if (tokens.accept("DEFAULT")) return {givesNull[0], parseExpression(tokens)};
    if (ast::ExprPtr error = acceptKeyword(tokens, {"ERROR"})) return {std::move(error), givesNull[1]};
    return tokens.accept("NULL") ? givesNull : ast::Exprs();
  };
  parseBehaviours(tokens, acceptBehaviour, {ast::makeKeyword("UNSTATED", tokens.here()), givesNull[1]},
                  arguments);
  return arguments;
}

ast::Exprs parseQueryArguments(Tokens& tokens) {
  ast::Exprs arguments = parseTextAndPath(tokens);
  arguments.push_back(parseReturning(tokens));
  const bool wraps = tokens.accept("WITH");
  const bool hasClause = wraps || tokens.accept("WITHOUT");
  arguments.push_back(wraps ? keywordOr(tokens, {"CONDITIONAL", "UNCONDITIONAL"}, "UNCONDITIONAL")
                            : ast::makeKeyword("WITHOUT", tokens.here()));
  if (hasClause) {
    tokens.accept("ARRAY");
    tokens.expect("WRAPPER");
  }
  const auto acceptBehaviour = [&] {
    const ast::ExprPtr keyword = acceptKeyword(tokens, {"NULL", "ERROR", "EMPTY ARRAY", "EMPTY OBJECT"});
    return keyword ? ast::Exprs{keyword} : ast::Exprs();
  };
  parseBehaviours(tokens, acceptBehaviour, {ast::makeKeyword("NULL", tokens.here())}, arguments);
  return arguments;
}

/// A value of JSON_OBJECT or JSON_ARRAY, the only place for JSON(text).
ast::ExprPtr parseMemberValue(Tokens& tokens) {
  const ir::Location& location = tokens.here();
  if (!tokens.accept("JSON (")) return parseExpression(tokens);
  ast::ExprPtr text = parseExpression(tokens);
  tokens.expect(")");
  return ast::makeCall("JSON", {std::move(text)}, location);
}

ast::Exprs parseMembers(Tokens& tokens, bool hasKeys) {
  const auto atOnNull = [&] { return tokens.atAny({"NULL ON", "ABSENT ON"}); };
  ast::Exprs arguments = {ast::makeKeyword(hasKeys ? "NULL" : "ABSENT", tokens.here())};
  for (bool more = !tokens.at(")") && !atOnNull(); more; more = tokens.accept(",")) {
    if (hasKeys) {
      // A column may be called `key`, or `value`.
      if (!tokens.atAny({"VALUE", ":", "||"}, 1) || tokens.at("VALUE VALUE", 1)) tokens.accept("KEY");
      arguments.push_back(parseExpression(tokens));
      if (!tokens.accept(":")) tokens.expect("VALUE");
    }
    arguments.push_back(parseMemberValue(tokens));
  }
  if (ast::ExprPtr onNull = acceptKeyword(tokens, {"NULL", "ABSENT"})) {
    tokens.expect("ON NULL");
    arguments.front() = std::move(onNull);
  }
  return arguments;
}

}  // namespace

ast::ExprPtr acceptJsonCall(Tokens& tokens, const std::string& name, const ir::Location& location) {
  if (name == "JSON")
    throw ir::Diagnostic(location, "JSON() can only be a value of JSON_OBJECT or JSON_ARRAY");
  const bool hasKeys = name == "JSON_OBJECT" || name == "JSON_OBJECTAGG";
  const bool builds = hasKeys || name == "JSON_ARRAY" || name == "JSON_ARRAYAGG";
  if (!builds && name != "JSON_EXISTS" && name != "JSON_VALUE" && name != "JSON_QUERY") return nullptr;
  tokens.expect("(");
  ast::Exprs arguments = builds                  ? parseMembers(tokens, hasKeys)
                         : name == "JSON_EXISTS" ? parseExists(tokens)
                         : name == "JSON_VALUE"  ? parseValue(tokens)
                                                 : parseQueryArguments(tokens);
  if (name.ends_with("AGG") && arguments.size() != (hasKeys ? 3 : 2))
    throw ir::Diagnostic(location, name + (hasKeys ? " takes one key and its value" : " takes one value"));
  tokens.expect(")");
  return ast::makeCall(name, std::move(arguments), location);
}

ast::ExprPtr acceptJsonTest(Tokens& tokens, const ast::ExprPtr& value, const ir::Location& location) {
  if (!tokens.accept("JSON")) return nullptr;
  return ast::makeCall("IS JSON", {value, keywordOr(tokens, {"VALUE", "SCALAR", "ARRAY", "OBJECT"}, "VALUE")},
                       location);
}

}  // namespace headrace::frontend::sql
