#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "headrace/basics.h"

namespace headrace::ir {
class Type;
}

namespace headrace::inline api {

enum class TypeRoot : uint8_t {
  Null,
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
};

struct Field;

class DataType : public Handle<const ir::Type> {
 public:
  using Handle::Handle;
  static constexpr int32_t kUnlimited = 2147483647;

  /// A type that holds no others. `precision` is the digits of a DECIMAL, the fractional digits of a time
  /// or the length of a string.
  explicit DataType(TypeRoot root, int32_t precision = 0, int32_t scale = 0, Location where = {});
  /// A ROW of the fields; an ARRAY or MULTISET of one; a MAP of two.
  DataType(TypeRoot root, const std::vector<Field>& fields, Location where = {});

  TypeRoot root() const;
  int32_t precision() const;
  int32_t scale() const;
  std::vector<Field> fields() const;
  bool isNullable() const;

  DataType notNull() const;
  DataType nullable() const;

  /// As SQL spells it: "DECIMAL(10, 2) NOT NULL".
  std::string toString() const;
  bool operator==(const DataType& other) const;
};

struct Field {
  std::string name;
  DataType type;
};

// NOLINTBEGIN(readability-identifier-naming): the names are Flink's
struct DataTypes {
  using enum TypeRoot;

  /// Reads a type as SQL spells it.
  static DataType of(std::string_view text, Location where = {});

  static DataType BOOLEAN() { return DataType(Boolean); }
  static DataType TINYINT() { return DataType(TinyInt); }
  static DataType SMALLINT() { return DataType(SmallInt); }
  static DataType INT() { return DataType(Int); }
  static DataType BIGINT() { return DataType(BigInt); }
  static DataType FLOAT() { return DataType(Float); }
  static DataType DOUBLE() { return DataType(Double); }
  static DataType DECIMAL(int32_t precision, int32_t scale, Location where = {}) {
    return DataType(Decimal, precision, scale, where);
  }
  static DataType CHAR(int32_t length, Location where = {}) { return DataType(Char, length, 0, where); }
  static DataType VARCHAR(int32_t length, Location where = {}) { return DataType(VarChar, length, 0, where); }
  static DataType STRING() { return VARCHAR(DataType::kUnlimited); }
  static DataType BINARY(int32_t length, Location where = {}) { return DataType(Binary, length, 0, where); }
  static DataType VARBINARY(int32_t length, Location where = {}) {
    return DataType(VarBinary, length, 0, where);
  }
  static DataType BYTES() { return VARBINARY(DataType::kUnlimited); }
  static DataType DATE() { return DataType(Date); }
  static DataType TIME(int32_t precision = 0, Location where = {}) {
    return DataType(Time, precision, 0, where);
  }
  static DataType TIMESTAMP(int32_t precision = 6, Location where = {}) {
    return DataType(Timestamp, precision, 0, where);
  }
  static DataType TIMESTAMP_LTZ(int32_t precision = 6, Location where = {}) {
    return DataType(TimestampLtz, precision, 0, where);
  }
  static DataType INTERVAL_MONTHS() { return DataType(IntervalMonths); }
  static DataType INTERVAL_MILLIS() { return DataType(IntervalMillis); }

  static DataType ARRAY(const DataType& element, Location where = {}) {
    return {Array, {{"element", element}}, where};
  }
  static DataType MULTISET(const DataType& element, Location where = {}) {
    return {Multiset, {{"element", element}}, where};
  }
  static DataType MAP(const DataType& key, const DataType& value, Location where = {}) {
    return {Map, {{"key", key}, {"value", value}}, where};
  }
  static Field FIELD(std::string name, const DataType& type) { return {std::move(name), type}; }
  static DataType ROW(const std::vector<Field>& fields, Location where = {}) { return {Row, fields, where}; }
  template <class... More>
  static DataType ROW(const Field& first, const More&... more) {
    return ROW(std::vector<Field>{first, more...}, Location("", 0));
  }
};
// NOLINTEND(readability-identifier-naming)

/// The columns of a table or a result.
struct ResolvedSchema {
  std::vector<Field> columns;

  std::vector<std::string> getColumnNames() const;
  /// What `printSchema` prints, without the last line feed.
  std::string toString() const;
};

}  // namespace headrace::inline api
