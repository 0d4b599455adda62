// TUMBLE, HOP, CUMULATE and SESSION as table functions, with arguments by position or by name.
#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "frontend/sql/grammar.h"

namespace headrace::frontend::sql {
namespace {

using Kind = ir::Windows::Kind;

struct Signature {
  std::string_view name;
  Kind kind;
  std::vector<std::string_view> parameters;
};

const Signature* signatureAt(const Tokens& tokens, size_t ahead) {
  static const Signature kSignatures[] = {
      {"TUMBLE", Kind::Tumble, {"DATA", "TIMECOL", "SIZE", "OFFSET"}},
      {"HOP", Kind::Hop, {"DATA", "TIMECOL", "SLIDE", "SIZE", "OFFSET"}},
      {"CUMULATE", Kind::Cumulate, {"DATA", "TIMECOL", "STEP", "SIZE", "OFFSET"}},
      {"SESSION", Kind::Session, {"DATA", "TIMECOL", "GAP"}}};
  const auto* found =
      std::ranges::find_if(kSignatures, [&](const Signature& one) { return tokens.at(one.name, ahead); });
  return found != std::end(kSignatures) && tokens.at("(", ahead + 1) ? found : nullptr;
}

void parseData(Tokens& tokens, ast::WindowTable& table) {
  if (atWindowTable(tokens)) {
    table.input = parseWindowTable(tokens);
  } else {
    if (!tokens.accept("TABLE") && !tokens.at("("))
      tokens.fail("TABLE and a name, or a query in parentheses");
    table.input = tokens.at("(") ? parseParenthesizedQuery(tokens) : parseTableName(tokens);
  }
  if (!tokens.at("PARTITION BY")) return;
  if (table.kind != Kind::Session) throw ir::Diagnostic(tokens.here(), "only SESSION takes PARTITION BY");
  tokens.expect("PARTITION BY");
  if (tokens.at("(")) {
    table.partition = parseExpressionList(tokens);
    return;
  }
  do {
    table.partition.push_back(parseExpression(tokens));
  } while (!tokens.at("DESCRIPTOR (", 1) && !tokens.at("=>", 2) && tokens.accept(","));
}

ast::ExprPtr parseDescriptor(Tokens& tokens) {
  if (!tokens.accept("DESCRIPTOR (")) tokens.fail("DESCRIPTOR(the time column)");
  const ast::Identifier column = tokens.identifier("the time column");
  tokens.expect(")");
  return ast::makeExpr(ast::Reference{{column}}, {}, column.location);
}

ast::QueryPtr parseCall(Tokens& tokens) {
  const auto& [name, kind, parameters] = *signatureAt(tokens, 0);
  const ir::Location& location = tokens.next().location;
  const auto fault = [&](const ir::Location& place, const std::string& what) {
    return ir::Diagnostic(place, fmt::format("{}; {} takes {}", what, name, fmt::join(parameters, ", ")));
  };
  tokens.expect("(");
  ast::WindowTable table{.kind = kind, .intervals = ast::Exprs(parameters.size() - 2)};
  std::vector<bool> given(parameters.size());
  size_t next = 0;
  do {
    const ir::Location& place = tokens.here();
    size_t parameter = next++;
    if (tokens.at("=>", 1)) {
      const std::string written = absl::AsciiStrToUpper(tokens.anyIdentifier("a parameter").text);
      tokens.next();
      parameter = std::ranges::find(parameters, written) - parameters.begin();
    }
    if (parameter >= parameters.size() || given[parameter]) throw fault(place, "unexpected argument");
    given[parameter] = true;
    if (parameter == 0) parseData(tokens, table);
    if (parameter == 1) table.time = parseDescriptor(tokens);
    if (parameter > 1) table.intervals[parameter - 2] = parseExpression(tokens);
  } while (tokens.continuesUntil(")"));

  for (size_t parameter = 0; parameter < parameters.size(); ++parameter) {
    if (!given[parameter] && parameters[parameter] != "OFFSET")
      throw fault(location, fmt::format("{} is missing", parameters[parameter]));
  }
  std::erase(table.intervals, nullptr);
  return ast::makeQuery(std::move(table), location);
}

}  // namespace

bool atWindowTable(const Tokens& tokens) {
  return signatureAt(tokens, tokens.at("TABLE (") ? 2 : 0) != nullptr;
}

ast::QueryPtr parseWindowTable(Tokens& tokens) {
  const Tokens::Nested nested(tokens);
  const bool wrapped = tokens.accept("TABLE (");
  ast::QueryPtr table = parseCall(tokens);
  if (wrapped) tokens.expect(")");
  return table;
}

}  // namespace headrace::frontend::sql
