#include "headrace/types.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <unordered_set>

#include "frontend/table/errors.h"
#include "frontend/table/values.h"

namespace headrace {
namespace {

static_assert(static_cast<int>(TypeRoot::Row) == static_cast<int>(TypeKind::Row),
              "the two list the same kinds");

ir::Type simpleType(TypeKind kind, int32_t precision, int32_t scale, Location where) {
  const auto check = [&](const char* what, int32_t value, int32_t least, int32_t most) {
    if (value < least || value > most)
      table::refuse(where, fmt::format("the {} must be from {} to {}, not {}", what, least, most, value));
  };
  if (kind >= TypeKind::Array) table::refuse(where, "an ARRAY, MAP, MULTISET or ROW is made from its fields");
  if (kind == TypeKind::Decimal) {
    check("precision", precision, 1, ir::Type::kMaxDecimalPrecision);
    check("scale", scale, 0, precision);
    return ir::Type::decimal(precision, scale);
  }
  if (isText(kind) || isBinary(kind)) {
    check("length", precision, 1, ir::Type::kUnlimited);
  } else if (kind >= TypeKind::Time && kind <= TypeKind::TimestampLtz) {
    check("precision", precision, 0, 9);
  } else {
    precision = 0;
  }
  return ir::Type(kind, precision);
}

ir::Type compositeType(TypeKind kind, const std::vector<Field>& fields, Location where) {
  const auto part = [&](size_t index) { return *fields[index].type.state(); };
  if (kind == TypeKind::Array && fields.size() == 1) return ir::Type::array(part(0));
  if (kind == TypeKind::Multiset && fields.size() == 1) return ir::Type::multiset(part(0));
  if (kind == TypeKind::Map && fields.size() == 2) return ir::Type::map(part(0), part(1));
  if (kind != TypeKind::Row)
    table::refuse(where, fmt::format("no type of this kind has {} fields", fields.size()));
  ir::Schema schema;
  std::unordered_set<std::string_view> names;
  for (const Field& field : fields) {
    if (!names.insert(field.name).second)
      table::refuse(where, fmt::format("field '{}' is declared twice", field.name));
    schema.push_back({field.name, *field.type.state()});
  }
  return ir::Type::row(std::move(schema));
}

}  // namespace

DataType table::dataType(ir::Type type) {
  return DataType(std::make_shared<const ir::Type>(std::move(type)));
}

std::vector<Field> table::fieldsOf(const ir::Schema& schema) {
  std::vector<Field> fields;
  for (const auto& [name, type] : schema) fields.push_back({name, dataType(type)});
  return fields;
}

DataType::DataType(TypeRoot root, int32_t precision, int32_t scale, Location where)
    : DataType(table::dataType(simpleType(static_cast<TypeKind>(root), precision, scale, where))) {}

DataType::DataType(TypeRoot root, const std::vector<Field>& fields, Location where)
    : DataType(table::dataType(compositeType(static_cast<TypeKind>(root), fields, where))) {
  table::checked(where, [&] { table::ast::checkNesting(static_cast<int>(state()->depth()), {}); });
  if (state()->size() > ir::kMaxExprSize)
    table::refuse(where, fmt::format("this type holds more than {} others", ir::kMaxExprSize));
}

TypeRoot DataType::root() const {
  // A program gets a VARIANT as its JSON text.
  return state()->kind() == TypeKind::Variant ? TypeRoot::VarChar : static_cast<TypeRoot>(state()->kind());
}
int32_t DataType::precision() const { return state()->precision(); }
int32_t DataType::scale() const { return state()->scale(); }
std::vector<Field> DataType::fields() const { return table::fieldsOf(state()->fields()); }
bool DataType::isNullable() const { return state()->nullable(); }
DataType DataType::notNull() const { return table::dataType(state()->notNull()); }
DataType DataType::nullable() const { return table::dataType(state()->withNullable(true)); }
std::string DataType::toString() const { return state()->toString(); }
bool DataType::operator==(const DataType& other) const { return *state() == *other.state(); }

DataType DataTypes::of(std::string_view text, Location where) {
  return table::dataType(table::parseType(text, where));
}

std::vector<std::string> ResolvedSchema::getColumnNames() const {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const Field& column : columns) names.push_back(column.name);
  return names;
}

std::string ResolvedSchema::toString() const {
  std::string text = "(";
  for (const Field& column : columns) {
    text += fmt::format("{}\n  `{}` {}", &column == columns.data() ? "" : ",",
                        absl::StrReplaceAll(column.name, {{"`", "``"}}), column.type.toString());
  }
  return text + "\n)";
}

}  // namespace headrace
