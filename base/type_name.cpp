#include "base/type_name.h"

#include <fmt/core.h>

#include "base/check.h"

namespace headrace {

std::string typeName(TypeKind kind, int32_t precision, int32_t scale) {
  switch (kind) {
    case TypeKind::Null: return "NULL";
    case TypeKind::Boolean: return "BOOLEAN";
    case TypeKind::TinyInt: return "TINYINT";
    case TypeKind::SmallInt: return "SMALLINT";
    case TypeKind::Int: return "INT";
    case TypeKind::BigInt: return "BIGINT";
    case TypeKind::Float: return "FLOAT";
    case TypeKind::Double: return "DOUBLE";
    case TypeKind::Decimal: return fmt::format("DECIMAL({}, {})", precision, scale);
    case TypeKind::Char: return fmt::format("CHAR({})", precision);
    case TypeKind::VarChar: return fmt::format("VARCHAR({})", precision);
    case TypeKind::Binary: return fmt::format("BINARY({})", precision);
    case TypeKind::VarBinary: return fmt::format("VARBINARY({})", precision);
    case TypeKind::Date: return "DATE";
    case TypeKind::Time: return fmt::format("TIME({})", precision);
    case TypeKind::Timestamp: return fmt::format("TIMESTAMP({})", precision);
    case TypeKind::TimestampLtz: return fmt::format("TIMESTAMP_LTZ({})", precision);
    case TypeKind::IntervalMonths: return "INTERVAL MONTH";
    case TypeKind::IntervalMillis: return "INTERVAL SECOND(3)";
    case TypeKind::Array: return "ARRAY";
    case TypeKind::Map: return "MAP";
    case TypeKind::Multiset: return "MULTISET";
    case TypeKind::Row: return "ROW";
    case TypeKind::Variant: return "VARIANT";
    case TypeKind::Address: return "ADDRESS";
    case TypeKind::Keyword: return "KEYWORD";
    case TypeKind::Any: return "ANY";
  }
  internalError("unknown type kind");
}

}  // namespace headrace
