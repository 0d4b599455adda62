#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "base/suggest.h"
#include "frontend/sql/grammar.h"

namespace headrace::frontend::sql {
namespace {

struct Spelling {
  std::string_view phrase;
  TypeKind kind;
};

// A phrase comes before any that it begins with.
constexpr Spelling kSpellings[] = {{"BOOLEAN", TypeKind::Boolean},
                                   {"TINYINT", TypeKind::TinyInt},
                                   {"SMALLINT", TypeKind::SmallInt},
                                   {"INT", TypeKind::Int},
                                   {"INTEGER", TypeKind::Int},
                                   {"BIGINT", TypeKind::BigInt},
                                   {"FLOAT", TypeKind::Float},
                                   {"DOUBLE PRECISION", TypeKind::Double},
                                   {"DOUBLE", TypeKind::Double},
                                   {"DECIMAL", TypeKind::Decimal},
                                   {"DEC", TypeKind::Decimal},
                                   {"NUMERIC", TypeKind::Decimal},
                                   {"STRING", TypeKind::VarChar},
                                   {"VARCHAR", TypeKind::VarChar},
                                   {"CHAR VARYING", TypeKind::VarChar},
                                   {"CHARACTER VARYING", TypeKind::VarChar},
                                   {"CHAR", TypeKind::Char},
                                   {"CHARACTER", TypeKind::Char},
                                   {"BYTES", TypeKind::VarBinary},
                                   {"VARBINARY", TypeKind::VarBinary},
                                   {"BINARY VARYING", TypeKind::VarBinary},
                                   {"BINARY", TypeKind::Binary},
                                   {"DATE", TypeKind::Date},
                                   {"TIME", TypeKind::Time},
                                   {"TIMESTAMP", TypeKind::Timestamp},
                                   {"TIMESTAMP_LTZ", TypeKind::TimestampLtz},
                                   {"ARRAY", TypeKind::Array},
                                   {"MULTISET", TypeKind::Multiset},
                                   {"MAP", TypeKind::Map},
                                   {"ROW", TypeKind::Row},
                                   {"STRUCTURED", TypeKind::Row},
                                   {"VARIANT", TypeKind::Variant}};

/// What other databases and languages call our types, for suggestions.
constexpr std::pair<std::string_view, std::string_view> kForeignNames[] = {
    {"TEXT", "STRING"}, {"LONG", "BIGINT"}, {"BOOL", "BOOLEAN"}, {"DATETIME", "TIMESTAMP"},
    {"REAL", "FLOAT"},  {"BLOB", "BYTES"},  {"STRUCT", "ROW"},   {"NUMBER", "DECIMAL"}};

[[noreturn]] void unknownType(Tokens& tokens) {
  tokens.refuse({"RAW"}, fmt::format("the type {}", tokens.peek().value));
  const Token& token = tokens.peek();
  if (token.kind != TokenKind::Word) tokens.fail("a type");
  std::vector<std::string> names;
  for (const Spelling& spelling : kSpellings) names.emplace_back(spelling.phrase);
  std::string_view word = token.value;
  for (const auto& [foreign, ours] : kForeignNames) {
    if (word == foreign) word = ours;
  }
  throw ir::Diagnostic(token.location,
                       fmt::format("unknown type '{}'{}", token.text, didYouMean(word, names)));
}

int32_t parseSize(Tokens& tokens, std::string_view what, int32_t least, int32_t most, int32_t otherwise) {
  if (!tokens.accept("(")) return otherwise;
  const auto size = static_cast<int32_t>(parseWholeNumber(tokens, what, least, most));
  tokens.expect(")");
  return size;
}

ir::Type parseDecimal(Tokens& tokens) {
  if (!tokens.accept("(")) return ir::Type::decimal(10, 0);
  const int64_t precision = parseWholeNumber(tokens, "the precision", 1, ir::Type::kMaxDecimalPrecision);
  const int64_t scale = tokens.accept(",") ? parseWholeNumber(tokens, "the scale", 0, precision) : 0;
  tokens.expect(")");
  return ir::Type::decimal(static_cast<int32_t>(precision), static_cast<int32_t>(scale));
}

ir::Type parseTime(Tokens& tokens, TypeKind kind) {
  const int32_t precision = parseSize(tokens, "the precision", 0, 9, kind == TypeKind::Time ? 0 : 6);
  tokens.refuse({"WITH TIME ZONE"});
  if (kind == TypeKind::Timestamp && tokens.accept("WITH LOCAL")) {
    kind = TypeKind::TimestampLtz;
    tokens.expect("TIME ZONE");
  } else if (kind != TypeKind::TimestampLtz && tokens.accept("WITHOUT")) {
    tokens.expect("TIME ZONE");
  }
  return ir::Type(kind, precision);
}

ir::Type parseFields(Tokens& tokens, const char* closer) {
  ir::Schema fields;
  std::unordered_set<std::string> names;
  do {
    const ast::Identifier name = tokens.anyIdentifier("a field name");
    if (!names.insert(name.text).second) {
      throw ir::Diagnostic(name.location, fmt::format("field '{}' is declared twice", name.text));
    }
    fields.push_back({name.text, parseType(tokens)});
    if (atString(tokens)) parseString(tokens, "a comment");
  } while (tokens.continuesUntil(closer));
  return ir::Type::row(std::move(fields));
}

ir::Type parseRow(Tokens& tokens) {
  if (tokens.accept("<>") || tokens.accept("( )") || tokens.accept("< >")) return ir::Type::row({});
  if (tokens.accept("(")) return parseFields(tokens, ")");
  tokens.expect("<");
  return parseFields(tokens, ">");
}

ir::Type parseStructured(Tokens& tokens) {
  tokens.expect("<");
  const ir::Location location = tokens.here();
  const std::string className = parseString(tokens, "the name of a class");
  if (className.empty()) throw ir::Diagnostic(location, "the name of a class cannot be empty");
  return (tokens.continuesUntil(">") ? parseFields(tokens, ">") : ir::Type::row({})).withClassName(className);
}

ir::Type parseCollection(Tokens& tokens, TypeKind kind) {
  tokens.expect("<");
  ir::Type type = parseType(tokens);
  if (kind == TypeKind::Map) {
    tokens.expect(",");
    type = ir::Type::map(type, parseType(tokens));
  } else {
    type = kind == TypeKind::Array ? ir::Type::array(type) : ir::Type::multiset(type);
  }
  tokens.expect(">");
  return type;
}

ir::Type parseNamedType(Tokens& tokens) {
  if (tokens.accept("INTERVAL")) return parseIntervalType(tokens);
  const auto* spelling =
      std::ranges::find_if(kSpellings, [&](const Spelling& s) { return tokens.at(s.phrase); });
  if (spelling == std::end(kSpellings)) unknownType(tokens);
  tokens.expect(spelling->phrase);
  constexpr int32_t kUnlimited = ir::Type::kUnlimited;
  switch (const TypeKind kind = spelling->kind) {
    case TypeKind::Decimal: return parseDecimal(tokens);
    case TypeKind::Char:
    case TypeKind::Binary: return ir::Type(kind, parseSize(tokens, "the length", 1, kUnlimited, 1));
    case TypeKind::VarChar:
    case TypeKind::VarBinary:
      return ir::Type(kind, parseSize(tokens, "the length", 1, kUnlimited, kUnlimited));
    case TypeKind::Time:
    case TypeKind::Timestamp:
    case TypeKind::TimestampLtz: return parseTime(tokens, kind);
    case TypeKind::Array:
    case TypeKind::Multiset:
    case TypeKind::Map: return parseCollection(tokens, kind);
    case TypeKind::Row: return spelling->phrase == "ROW" ? parseRow(tokens) : parseStructured(tokens);
    default: return ir::Type(kind);
  }
}

}  // namespace

ir::Type parseType(Tokens& tokens) {
  const Tokens::Nested nested(tokens);
  ir::Type type = parseNamedType(tokens);
  while (true) {
    // In JSON_VALUE, `RETURNING INT NULL ON EMPTY` has a clause after the type.
    if (!tokens.at("NULL ON") && !tokens.accept("NULL") && tokens.accept("NOT")) {
      tokens.expect("NULL");
      type = type.notNull();
    }
    if (!tokens.atAny({"ARRAY", "MULTISET"})) return type;
    ast::checkNesting(static_cast<int>(type.depth()) + 1, tokens.here());
    type = tokens.next().value == "ARRAY" ? ir::Type::array(type) : ir::Type::multiset(type);
  }
}

}  // namespace headrace::frontend::sql
