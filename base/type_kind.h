#pragma once

#include <cstdint>

namespace headrace {

enum class TypeKind : uint8_t {
  Null,  // a bare NULL, before it takes a type from its surroundings
  Boolean,
  TinyInt,
  SmallInt,
  Int,
  BigInt,
  Float,
  Double,
  Decimal,
  Char,
  VarChar,
  Binary,
  VarBinary,
  Date,
  Time,
  Timestamp,
  TimestampLtz,
  IntervalMonths,
  IntervalMillis,
  Array,
  Map,
  Multiset,
  Row,
  Variant,
  Address,  // never a column: a pointer that generated code passes to an internal function
  Keyword,  // never a column: a literal word that chooses what a function does, as YEAR does for EXTRACT
  Any,      // never a value: a function's parameter or result that may be of every type
};

constexpr bool isInteger(TypeKind kind) { return kind >= TypeKind::TinyInt && kind <= TypeKind::BigInt; }
constexpr bool isFloating(TypeKind kind) { return kind == TypeKind::Float || kind == TypeKind::Double; }
constexpr bool isNumeric(TypeKind kind) { return kind >= TypeKind::TinyInt && kind <= TypeKind::Decimal; }
constexpr bool isText(TypeKind kind) { return kind == TypeKind::Char || kind == TypeKind::VarChar; }
constexpr bool isBinary(TypeKind kind) { return kind == TypeKind::Binary || kind == TypeKind::VarBinary; }
constexpr bool isTimestamp(TypeKind kind) {
  return kind == TypeKind::Timestamp || kind == TypeKind::TimestampLtz;
}
constexpr bool isCollection(TypeKind kind) { return kind >= TypeKind::Array && kind <= TypeKind::Multiset; }
constexpr bool isNested(TypeKind kind) { return isCollection(kind) || kind == TypeKind::Row; }

/// CHAR and VARCHAR are one C++ type at run time, and so are BINARY and VARBINARY.
constexpr TypeKind runtimeKind(TypeKind kind) {
  if (isText(kind)) return TypeKind::VarChar;
  return isBinary(kind) ? TypeKind::VarBinary : kind;
}

}  // namespace headrace
