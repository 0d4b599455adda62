#include <absl/strings/ascii.h>

#include "frontend/sql/grammar.h"

namespace headrace::frontend::sql {
namespace {

std::string parseWord(Tokens& tokens) {
  return atString(tokens) ? parseString(tokens, "a hint's option")
                          : tokens.name("a hint's option").back().text;
}

std::vector<ast::Hint> parseHints(Tokens& tokens, std::initializer_list<std::string_view> known) {
  std::vector<ast::Hint> hints;
  if (tokens.peek().kind != TokenKind::Hint) return hints;
  tokens.next();
  do {
    if (!tokens.atAny(known)) ir::notSupportedYet(tokens.here(), "this hint, in this place,");
    ast::Hint& hint = hints.emplace_back(tokens.anyIdentifier("a hint"));
    absl::AsciiStrToUpper(&hint.name.text);
    tokens.expect("(");
    do {
      const ir::Location location = tokens.here();
      ir::Option& option = hint.options[parseWord(tokens)] = {"", location, location};
      if (!tokens.accept("=")) continue;
      option.valueLocation = tokens.here();
      option.value = parseString(tokens, "a value in quotes");
    } while (tokens.continuesUntil(")"));
  } while (tokens.accept(","));
  tokens.expect("* /");
  return hints;
}

}  // namespace

std::vector<ast::Hint> optionalHints(Tokens& tokens) {
  // All but STATE_TTL are advice on how to join, which changes no result.
  return parseHints(tokens,
                    {"BROADCAST", "SHUFFLE_HASH", "SHUFFLE_MERGE", "NEST_LOOP", "LOOKUP", "STATE_TTL"});
}

std::map<std::string, ir::Option> optionalTableHints(Tokens& tokens) {
  std::map<std::string, ir::Option> options;
  for (const ast::Hint& hint : parseHints(tokens, {"OPTIONS"})) {
    for (const auto& [key, option] : hint.options) options[key] = option;
  }
  return options;
}

}  // namespace headrace::frontend::sql
