#include "ir/text/parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/suggest.h"

namespace headrace::ir {
namespace {

/// A level of an expression is at most an operand in parentheses, and the deepest may name a type.
constexpr uint32_t kMaxNesting = 3 * kMaxExprDepth;

}  // namespace

Parser::Nesting::Nesting(Parser& parser) : parser_(parser) {
  if (parser.nesting_ == kMaxNesting) parser.fail("this is nested too deeply");
  ++parser.nesting_;
}

const Token& Parser::peek(size_t ahead) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }

const Token& Parser::take() {
  const Token& token = peek();
  ++next_;
  return token;
}

bool Parser::at(std::string_view text, size_t ahead) const {
  const Token& token = peek(ahead);
  return (token.kind == Token::Kind::Word || token.kind == Token::Kind::Symbol) && token.text == text;
}

bool Parser::accept(std::string_view text) {
  if (!at(text)) return false;
  ++next_;
  return true;
}

void Parser::expect(std::string_view text) {
  if (!accept(text)) fail(fmt::format("expected '{}'", text));
}

void Parser::fail(const std::string& message) const { throw Diagnostic(location(), message); }

size_t Parser::choice(std::span<const std::string_view> words) {
  for (size_t i = 0; i < words.size(); ++i) {
    if (accept(words[i])) return i;
  }
  std::string expected;
  for (const std::string_view word : words)
    expected += fmt::format("{}'{}'", expected.empty() ? "" : ", ", word);
  fail("expected one of " + expected);
}

int64_t Parser::integer() {
  const std::string& text = peek().text;
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (peek().kind != Token::Kind::Number || error != std::errc() || end != text.data() + text.size()) {
    fail("expected a whole number");
  }
  take();
  return value;
}

std::string Parser::name() {
  const Token& token = peek();
  if (token.kind != Token::Kind::QuotedName && (token.kind != Token::Kind::Word || isReserved(token.text))) {
    fail("expected a name");
  }
  return take().text;
}

std::string Parser::string() {
  if (peek().kind != Token::Kind::String) fail("expected a string");
  return take().text;
}

Field Parser::field() {
  std::string fieldName = name();
  expect(":");
  return {std::move(fieldName), type()};
}

Type Parser::compositeType(TypeKind kind) {
  Schema fields;
  if (kind == TypeKind::Row) {
    if (!accept("<>")) list([&] { fields.push_back(field()); }, "<", ">");
    return Type::row(std::move(fields)).withClassName(accept("of") ? string() : "");
  }
  expect("<");
  const Type first = type();
  if (kind == TypeKind::Map) expect(",");
  Type result = kind == TypeKind::Map     ? Type::map(first, type())
                : kind == TypeKind::Array ? Type::array(first)
                                          : Type::multiset(first);
  expect(">");
  return result;
}

Type Parser::sizedType(TypeKind kind) {
  const auto size = [&](int64_t most) {
    const Location place = location();
    const int64_t value = integer();
    if (value > most) throw Diagnostic(place, fmt::format("expected at most {}", most));
    return static_cast<int32_t>(value);
  };
  const bool isDecimal = kind == TypeKind::Decimal;
  expect("(");
  const int32_t precision = size(isDecimal ? Type::kMaxDecimalPrecision : Type::kUnlimited);
  if (isDecimal) expect(",");
  const int32_t scale = isDecimal ? size(precision) : 0;
  expect(")");
  return Type(kind, precision, scale);
}

// The names of types come from Type::toString, so that a new kind needs nothing here.
Type Parser::plainType() {
  if (peek().kind != Token::Kind::Word) fail("expected a type");
  const Location place = location();
  std::string word = take().text;
  if (word == "INTERVAL") word += " " + take().text;
  for (int number = 0; number < static_cast<int>(TypeKind::Address); ++number) {
    const auto kind = static_cast<TypeKind>(number);
    const std::string spelled = Type(kind).toString();
    if (spelled == word) return Type(kind);
    if (spelled.starts_with(word + "(")) {
      const Type sized = sizedType(kind);
      return kind == TypeKind::IntervalMillis ? Type(kind) : sized;
    }
    if (spelled.starts_with(word + "<")) return compositeType(kind);
    if (Type unlimited(kind, Type::kUnlimited); unlimited.toString() == word) return unlimited;
  }
  throw Diagnostic(place, fmt::format("unknown type '{}'", word));
}

Type Parser::type() {
  const Nesting nesting(*this);
  Type plain = plainType();
  if (!accept("NOT")) return plain;
  expect("NULL");
  return plain.notNull();
}

Schema Parser::schema() {
  Schema columns;
  list([&] { columns.push_back(field()); });
  return columns;
}

Parser::TableLabel Parser::tableLabel() {
  expect("@");
  std::string tableName = name();
  return {std::move(tableName), accept("#") ? integer() : 1};
}

Table& Parser::declareTable() {
  const Location place = peek(1).location;
  const TableLabel label = tableLabel();
  std::shared_ptr<Table>& table = tables_[label];
  if (table) throw Diagnostic(place, fmt::format("table '{}' is declared twice", label.first));
  table = std::make_shared<Table>(Table{.name = label.first, .location = place});
  return *table;
}

TablePtr Parser::table() {
  const Location place = peek(1).location;
  const TableLabel label = tableLabel();
  const auto entry = tables_.find(label);
  if (entry == tables_.end()) throw Diagnostic(place, fmt::format("unknown table '{}'", label.first));
  return entry->second;
}

int Parser::column(const Scope& scope) {
  const Location place = location();
  if (accept("#")) {
    const int64_t index = integer();
    if (std::cmp_less(index, scope.schema().size())) return static_cast<int>(index);
    throw Diagnostic(place, fmt::format("there is no column #{}", index));
  }
  const std::string wanted = name();
  if (const std::optional<int> index = scope.find(wanted)) return *index;
  const std::vector<std::string> names = fieldNames(scope.schema());
  if (std::ranges::count(names, wanted) > 0) {
    throw Diagnostic(place,
                     fmt::format("several columns are named '{}'; give a position, such as #0", wanted));
  }
  throw Diagnostic(place, fmt::format("unknown column '{}'{}", wanted, didYouMean(wanted, names)));
}

Exprs Parser::definitions(const Scope& scope, std::vector<std::string>& names) {
  Exprs values;
  list([&] {
    if (at("=", 1)) {
      names.push_back(name());
      take();
      values.push_back(expr(scope));
    } else {
      const Location place = location();
      values.push_back(makeColumn(scope.schema(), column(scope), place));
      names.push_back(scope.schema()[values.back()->index].name);
    }
  });
  return values;
}

}  // namespace headrace::ir
