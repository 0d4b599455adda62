#include "ir/type.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <utility>

#include "base/type_name.h"

namespace headrace::ir {
namespace {

std::string members(const Type& type, Type::Spelling spelling) {
  std::string text;
  if (type.isStructured())
    text = "'" + absl::StrReplaceAll(std::string(type.className()), {{"'", "''"}}) + "', ";
  for (const Field& field : type.fields()) {
    if (&field != type.fields().data()) text += ", ";
    if (type.kind() == TypeKind::Row) text += "`" + absl::StrReplaceAll(field.name, {{"`", "``"}}) + "` ";
    text += field.type.toString(spelling);
  }
  return "<" + text + ">";
}

std::string name(const Type& type, Type::Spelling spelling) {
  const TypeKind kind = type.kind();
  if (spelling == Type::Spelling::Full && kind == TypeKind::TimestampLtz)
    return typeName(TypeKind::Timestamp, type.precision(), 0) + " WITH LOCAL TIME ZONE";
  if (spelling == Type::Spelling::Short && type.precision() == Type::kUnlimited) {
    if (kind == TypeKind::VarChar) return "STRING";
    if (kind == TypeKind::VarBinary) return "BYTES";
  }
  const std::string head =
      type.isStructured() ? "STRUCTURED" : typeName(kind, type.precision(), type.scale());
  return isNested(kind) ? head + members(type, spelling) : head;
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

std::string_view Type::className() const { return className_ ? *className_ : std::string_view(); }

Type Type::withClassName(std::string_view name) const {
  Type type = *this;
  type.className_ = name.empty() ? nullptr : std::make_shared<const std::string>(name);
  return type;
}

Type Type::withFields(Schema fields) const {
  Type type = composite(kind_, std::move(fields));
  type.nullable_ = nullable_;
  type.className_ = className_;
  return type;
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
         scale_ == other.scale_ && className() == other.className() &&
         (fields_ == other.fields_ || fields() == other.fields());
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
  if (left.className() != right.className()) return std::nullopt;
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
  return left.withFields(std::move(fields)).withNullable(nullable);
}

}  // namespace headrace::ir
