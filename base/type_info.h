#pragma once

#include <cstdint>
#include <string_view>

#include "base/type_kind.h"

namespace headrace {

/// Bytes in the encoding of a value of this kind, or 0 where they vary. base/list.h has the encodings.
constexpr uint8_t encodedWidth(TypeKind kind) {
  switch (kind) {
    case TypeKind::Boolean:
    case TypeKind::TinyInt: return 1;
    case TypeKind::SmallInt: return 2;
    case TypeKind::Int:
    case TypeKind::Float:
    case TypeKind::Date:
    case TypeKind::Time:
    case TypeKind::IntervalMonths: return 4;
    case TypeKind::BigInt:
    case TypeKind::Double:
    case TypeKind::IntervalMillis: return 8;
    case TypeKind::Timestamp:
    case TypeKind::TimestampLtz: return 12;
    case TypeKind::Decimal: return 16;
    default: return 0;
  }
}

/// A SQL type at run time. It lies among constant bytes that ir::typeInfoOf made, and finds its children
/// and its name by their distance from itself: refer to it, and never copy it.
struct [[gnu::packed]] TypeInfo {
  TypeKind kind;
  bool nullable;
  uint8_t width;  // encodedWidth(kind)
  /// Two values are equal just when their encodings are: it holds no FLOAT, DOUBLE, MAP or MULTISET.
  bool bitwise;
  bool structured;  // a ROW that is shown with its fields' names
  int32_t precision;
  int32_t scale;
  /// A ROW's fields; an ARRAY's element; a MAP's key and value; a MULTISET's element and its INT count.
  uint32_t childCount;
  uint32_t toChildren;
  uint32_t toName;
  uint32_t nameSize;

  const TypeInfo& child(size_t index) const {
    return reinterpret_cast<const TypeInfo*>(reinterpret_cast<const char*>(this) + toChildren)[index];
  }
  /// Of the ROW's field that this is the type of.
  std::string_view name() const { return {reinterpret_cast<const char*>(this) + toName, nameSize}; }
};

}  // namespace headrace
