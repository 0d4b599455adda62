#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "connectors/program/program.h"
#include "headrace/types.h"
#include "headrace/value.h"
#include "ir/expr.h"

// Between the API's types and values, and the compiler's.
namespace headrace::table {

// types.cpp
DataType dataType(ir::Type type);
std::vector<Field> fieldsOf(const ir::Schema& schema);

// value_types.cpp
/// The type that holds all of the values. It goes by their C++ types alone.
ir::Type commonTypeOf(std::span<const Value> values);
/// The narrowest type of this value, as for a literal in SQL.
ir::Type literalTypeOf(const Value& value);

// packing.cpp. A value that does not fit its type is an ir::Diagnostic with no location.
/// As base/list.h describes. The value is not NULL.
std::string encode(const Value& value, const ir::Type& type);
/// Elements that are Rows of a ROW type, or else the one column of their rows.
std::vector<connectors::PackedBlock> pack(std::span<const Value> elements, const ir::Type& type);

// unpacking.cpp
class Unpacker {
 public:
  explicit Unpacker(const ir::Schema& columns);

  /// Takes the first row off `packed`. It reuses the memory that `row` holds.
  void read(std::string_view& packed, Row& row) const;

  struct Shape {
    explicit Shape(const ir::Type& type);

    TypeKind kind;
    bool nullable;
    uint8_t width;  // when packed; 0 where it varies
    int32_t scale;
    std::vector<Shape> children;
    std::shared_ptr<const std::vector<std::string>> names;
  };

 private:
  Shape row_;
};

/// The bytes of a packed value's payload, or 0 where they vary.
uint8_t packedWidth(const ir::Type& type);

// value.cpp
/// As Java's toString().
void appendPrinted(std::string& out, const Value& value);
void appendPrinted(std::string& out, const Row& row);
const char* symbolOf(RowKind kind);

}  // namespace headrace::table
