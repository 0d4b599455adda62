#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/type_kind.h"

namespace headrace::ir {

struct Field;
using Schema = std::vector<Field>;

/// A SQL type. Cheap to copy. Every factory gives the nullable type.
class Type {
 public:
  static constexpr int32_t kUnlimited = std::numeric_limits<int32_t>::max();
  static constexpr int32_t kMaxDecimalPrecision = 38;

  /// `precision` is the digits of a DECIMAL, the fractional digits of a time, or the length of a string.
  explicit Type(TypeKind kind, int32_t precision = 0, int32_t scale = 0)
      : kind_(kind), precision_(precision), scale_(scale) {}
  Type() : Type(TypeKind::Null) {}
  static Type boolean() { return Type(TypeKind::Boolean); }
  static Type integer() { return Type(TypeKind::Int); }
  static Type bigint() { return Type(TypeKind::BigInt); }
  static Type string() { return Type(TypeKind::VarChar, kUnlimited); }
  static Type decimal(int32_t precision, int32_t scale) { return Type(TypeKind::Decimal, precision, scale); }
  static Type row(Schema fields);
  static Type array(const Type& element);
  static Type multiset(const Type& element);
  static Type map(const Type& key, const Type& value);
  /// Any of the four above, from what `fields` gives.
  static Type composite(TypeKind kind, Schema fields);

  TypeKind kind() const { return kind_; }
  bool nullable() const { return nullable_; }
  int32_t precision() const { return precision_; }
  int32_t scale() const { return scale_; }
  /// A ROW's fields; the element of an ARRAY or MULTISET; the key and value of a MAP. Else empty.
  const Schema& fields() const;

  /// A STRUCTURED type is a ROW that has the name of a class. Every other type's is empty.
  std::string_view className() const;
  bool isStructured() const { return className_ != nullptr; }

  /// Types within it, itself included, and the levels that they take.
  uint64_t size() const { return size_; }
  uint32_t depth() const { return depth_; }

  Type withClassName(std::string_view name) const;
  Type withFields(Schema fields) const;
  Type withNullable(bool nullable) const;
  Type notNull() const { return withNullable(false); }

  /// As Flink spells it: "DECIMAL(10, 2) NOT NULL", "STRING", "ROW<`a` INT>". The full spelling
  /// has no abbreviations: "VARCHAR(2147483647)".
  enum class Spelling : uint8_t { Short, Full };
  std::string toString(Spelling spelling = Spelling::Short) const;
  bool operator==(const Type& other) const;

 private:
  TypeKind kind_;
  bool nullable_ = true;
  int32_t precision_;
  int32_t scale_;
  uint32_t depth_ = 1;
  uint64_t size_ = 1;
  std::shared_ptr<const Schema> fields_;
  std::shared_ptr<const std::string> className_;
};

struct Field {
  std::string name;
  Type type;

  bool operator==(const Field&) const = default;
};

std::vector<std::string> fieldNames(const Schema& schema);

/// The type that holds the values of both as they are, with the field names of `left`. Gives nothing when
/// they differ in more than nullability, string length and field names.
std::optional<Type> mergeTypes(const Type& left, const Type& right);

}  // namespace headrace::ir
