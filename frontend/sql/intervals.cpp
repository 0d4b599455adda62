#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <span>

#include "frontend/sql/grammar.h"

namespace headrace::frontend::sql {
namespace {

struct Unit {
  std::string_view name;
  TypeKind kind;
  int64_t size;    // in months or milliseconds
  char separator;  // before this field, if it can follow the unit above it in a literal
};

constexpr Unit kUnits[] = {
    {"QUARTER", TypeKind::IntervalMonths, 3, 0},       {"YEAR", TypeKind::IntervalMonths, 12, 0},
    {"MONTH", TypeKind::IntervalMonths, 1, '-'},       {"WEEK", TypeKind::IntervalMillis, 604'800'000, 0},
    {"DAY", TypeKind::IntervalMillis, 86'400'000, 0},  {"HOUR", TypeKind::IntervalMillis, 3'600'000, ' '},
    {"MINUTE", TypeKind::IntervalMillis, 60'000, ':'}, {"SECOND", TypeKind::IntervalMillis, 1'000, ':'}};

const Unit* findUnit(const Token& token) {
  std::string_view word = token.value;
  if (word.ends_with('S')) word.remove_suffix(1);
  const Unit* unit = std::ranges::find(kUnits, word, &Unit::name);
  return token.kind == TokenKind::Word && unit != std::end(kUnits) ? unit : nullptr;
}

/// A precision is read and has no effect: it only bounds the digits that Flink accepts.
const Unit* parseUnit(Tokens& tokens) {
  const Unit* unit = findUnit(tokens.peek());
  if (unit == nullptr) tokens.fail("YEAR, MONTH, DAY, HOUR, MINUTE or SECOND");
  tokens.next();
  if (tokens.accept("(")) {
    do {
      parseWholeNumber(tokens, "the precision", 0, 10);
    } while (tokens.continuesUntil(")"));
  }
  return unit;
}

/// `DAY` or `DAY TO SECOND`: a unit for each field of the text.
std::span<const Unit> parseUnits(Tokens& tokens) {
  const Unit* first = parseUnit(tokens);
  if (!tokens.accept("TO")) return {first, 1};
  const ir::Location& location = tokens.here();
  const Unit* last = parseUnit(tokens);
  if (last <= first ||
      !std::all_of(first + 1, last + 1, [](const Unit& unit) { return unit.separator != 0; })) {
    throw ir::Diagnostic(location,
                         fmt::format("there is no interval from {} to {}", first->name, last->name));
  }
  return {first, last + 1};
}

bool take(std::string_view& text, char character) {
  if (!text.starts_with(character)) return false;
  text.remove_prefix(1);
  return true;
}

std::optional<__int128> valueOf(std::string_view text, std::span<const Unit> units) {
  const bool negative = !take(text, '+') && take(text, '-');
  __int128 total = 0;
  for (size_t i = 0; i < units.size(); ++i) {
    if (i > 0 && !take(text, units[i].separator)) return std::nullopt;
    uint64_t field = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), field);
    const __int128 amount = __int128{field} * units[i].size;
    if (error != std::errc() || (i > 0 && amount >= units[i - 1].size)) return std::nullopt;
    text = {end, text.end()};
    total += amount;
  }
  if (units.back().name == "SECOND" && take(text, '.')) {
    for (int weight = 100; !text.empty() && absl::ascii_isdigit(text.front()); weight /= 10) {
      total += weight * (text.front() - '0');
      text.remove_prefix(1);
    }
  }
  if (!text.empty()) return std::nullopt;
  return negative ? -total : total;
}

std::string example(std::span<const Unit> units) {
  std::string text = "1";
  for (const Unit& unit : units.subspan(1)) text += fmt::format("{}02", unit.separator);
  return text;
}

ast::ExprPtr parseOneUnit(Tokens& tokens) {
  const ir::Location& location = tokens.here();
  const Unit* unit = parseUnit(tokens);
  return ast::makeExpr(ast::Literal{ir::Type(unit->kind), unit->size}, {}, location);
}

/// `INTERVAL n DAY` and `INTERVAL (n + 1) DAY`.
ast::ExprPtr acceptIntervalOfExpression(Tokens& tokens) {
  size_t length = 1;
  while (tokens.atIdentifier(length) && tokens.at(".", length + 1)) length += 2;
  if (!tokens.at("(", 1) && !(tokens.atIdentifier(length) && atIntervalUnit(tokens, length + 1)))
    return nullptr;
  const ir::Location& location = tokens.next().location;
  ast::ExprPtr count;
  if (tokens.accept("(")) {
    count = parseExpression(tokens);
    tokens.expect(")");
  } else {
    const ir::Location& name = tokens.here();
    count = ast::makeExpr(ast::Reference{tokens.name("a column")}, {}, name);
  }
  return ast::makeCall("*", {count, parseOneUnit(tokens)}, location);
}

}  // namespace

bool atIntervalUnit(const Tokens& tokens, size_t ahead) { return findUnit(tokens.peek(ahead)) != nullptr; }

ir::Type parseIntervalType(Tokens& tokens) { return ir::Type(parseUnits(tokens).front().kind); }

ast::ExprPtr acceptCastToInterval(Tokens& tokens, const ast::ExprPtr& value, const ir::Location& location) {
  const size_t afterUnit = tokens.at("(", 2) ? 5 : 2;
  if (!tokens.at("INTERVAL") || !tokens.at(")", afterUnit)) return nullptr;
  tokens.next();
  ast::ExprPtr cast = ast::makeCall("CAST AS INTERVAL", {value, parseOneUnit(tokens)}, location);
  tokens.expect(")");
  return cast;
}

ast::ExprPtr acceptInterval(Tokens& tokens) {
  if (!tokens.at("INTERVAL")) return nullptr;
  // Otherwise `interval` is a column, as in `interval - 1`.
  const size_t amount = tokens.atAny({"-", "+"}, 1) ? 2 : 1;
  const bool number = tokens.peek(amount).kind == TokenKind::Number && atIntervalUnit(tokens, amount + 1);
  if (!number && !atString(tokens, amount)) return acceptIntervalOfExpression(tokens);
  const ir::Location& location = tokens.next().location;
  const bool negative = !tokens.accept("+") && tokens.accept("-");
  const ir::Location& textLocation = tokens.here();
  const std::string text = number ? std::string(tokens.next().text) : parseString(tokens, "a string");
  const std::span<const Unit> units = parseUnits(tokens);

  const std::optional<__int128> value = valueOf(text, units);
  if (!value) {
    throw ir::Diagnostic(
        textLocation, fmt::format("'{}' is not a valid interval; with these units it looks like '{}'", text,
                                  example(units)));
  }
  const TypeKind kind = units.front().kind;
  const int64_t most = kind == TypeKind::IntervalMonths ? std::numeric_limits<int32_t>::max()
                                                        : std::numeric_limits<int64_t>::max();
  if (*value > most || *value < -most) throw ir::Diagnostic(textLocation, "this interval is too long");
  return ast::makeExpr(ast::Literal{ir::Type(kind), static_cast<int64_t>(negative ? -*value : *value)}, {},
                       location);
}

}  // namespace headrace::frontend::sql
