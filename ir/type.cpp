#include "ir/type.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/check.h"

namespace headrace::ir {
namespace {

std::string sized(const char* name, const char* unlimitedName, int32_t length, Type::Spelling spelling) {
  return length == Type::kUnlimited && spelling == Type::Spelling::Short
             ? unlimitedName
             : fmt::format("{}({})", name, length);
}

std::string members(const Type& type, Type::Spelling spelling) {
  std::string text;
  for (const Field& field : type.fields()) {
    if (!text.empty()) text += ", ";
    if (type.kind() == TypeKind::Row) text += "`" + absl::StrReplaceAll(field.name, {{"`", "``"}}) + "` ";
    text += field.type.toString(spelling);
  }
  return "<" + text + ">";
}

std::string name(const Type& type, Type::Spelling spelling) {
  switch (type.kind()) {
    case TypeKind::Null: return "NULL";
    case TypeKind::Boolean: return "BOOLEAN";
    case TypeKind::TinyInt: return "TINYINT";
    case TypeKind::SmallInt: return "SMALLINT";
    case TypeKind::Int: return "INT";
    case TypeKind::BigInt: return "BIGINT";
    case TypeKind::Float: return "FLOAT";
    case TypeKind::Double: return "DOUBLE";
    case TypeKind::Decimal: return fmt::format("DECIMAL({}, {})", type.precision(), type.scale());
    case TypeKind::Char: return fmt::format("CHAR({})", type.precision());
    case TypeKind::VarChar: return sized("VARCHAR", "STRING", type.precision(), spelling);
    case TypeKind::Binary: return fmt::format("BINARY({})", type.precision());
    case TypeKind::VarBinary: return sized("VARBINARY", "BYTES", type.precision(), spelling);
    case TypeKind::Date: return "DATE";
    case TypeKind::Time: return fmt::format("TIME({})", type.precision());
    case TypeKind::Timestamp: return fmt::format("TIMESTAMP({})", type.precision());
    case TypeKind::TimestampLtz:
      if (spelling == Type::Spelling::Full)
        return fmt::format("TIMESTAMP({}) WITH LOCAL TIME ZONE", type.precision());
      return fmt::format("TIMESTAMP_LTZ({})", type.precision());
    case TypeKind::IntervalMonths: return "INTERVAL MONTH";
    case TypeKind::IntervalMillis: return "INTERVAL SECOND(3)";
    case TypeKind::Array: return "ARRAY" + members(type, spelling);
    case TypeKind::Map: return "MAP" + members(type, spelling);
    case TypeKind::Multiset: return "MULTISET" + members(type, spelling);
    case TypeKind::Row: return "ROW" + members(type, spelling);
    case TypeKind::Address: return "ADDRESS";
    case TypeKind::Keyword: return "KEYWORD";
    case TypeKind::Any: return "ANY";
  }
  internalError("unknown type kind");
}

}  // namespace

Type Type::composite(TypeKind kind, Schema fields) {
  Type type(kind);
  for (const Field& field : fields) {
    type.size_ += field.type.size_;
    type.depth_ = std::max(type.depth_, field.type.depth_ + 1);
  }
  type.fields_ = std::make_shared<const Schema>(std::move(fields));
  return type;
}

Type Type::row(Schema fields) { return composite(TypeKind::Row, std::move(fields)); }
Type Type::array(const Type& element) { return composite(TypeKind::Array, {{"element", element}}); }
Type Type::multiset(const Type& element) { return composite(TypeKind::Multiset, {{"element", element}}); }
Type Type::map(const Type& key, const Type& value) {
  return composite(TypeKind::Map, {{"key", key}, {"value", value}});
}

const Schema& Type::fields() const {
  static const Schema kNone;
  return fields_ ? *fields_ : kNone;
}

Type Type::withNullable(bool nullable) const {
  Type type = *this;
  type.nullable_ = nullable;
  return type;
}

std::string Type::toString(Spelling spelling) const {
  return name(*this, spelling) + (nullable_ ? "" : " NOT NULL");
}

bool Type::operator==(const Type& other) const {
  return kind_ == other.kind_ && nullable_ == other.nullable_ && precision_ == other.precision_ &&
         scale_ == other.scale_ && (fields_ == other.fields_ || fields() == other.fields());
}

std::vector<std::string> fieldNames(const Schema& schema) {
  std::vector<std::string> names;
  for (const Field& field : schema) names.push_back(field.name);
  return names;
}

std::optional<Type> mergeTypes(const Type& left, const Type& right) {
  if (left == right) return left;
  const TypeKind kind = runtimeKind(left.kind());
  if (kind != runtimeKind(right.kind()) || left.fields().size() != right.fields().size()) return std::nullopt;
  const bool nullable = left.nullable() || right.nullable();
  if (left.kind() != right.kind() || left.precision() != right.precision() || left.scale() != right.scale()) {
    if (!isText(kind) && !isBinary(kind)) return std::nullopt;
    return Type(kind, std::max(left.precision(), right.precision())).withNullable(nullable);
  }
  Schema fields = left.fields();
  if (fields.empty()) return left.withNullable(nullable);
  for (size_t i = 0; i < fields.size(); ++i) {
    const std::optional<Type> merged = mergeTypes(fields[i].type, right.fields()[i].type);
    if (!merged) return std::nullopt;
    fields[i].type = *merged;
  }
  return Type::composite(kind, std::move(fields)).withNullable(nullable);
}

}  // namespace headrace::ir
