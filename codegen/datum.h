#pragma once

#include <optional>
#include <span>
#include <vector>

#include "codegen/builder.h"
#include "ir/expr.h"

namespace headrace::codegen {

/// One piece of a SQL value: a number, a flag, or a string's address with its size.
struct Part {
  Scalar value;
  std::optional<Int64> size = std::nullopt;

  bool isText() const { return size.has_value(); }
  Ptr data() const { return Ptr(value); }
};

/// What a type's parts are: its null flag if it is nullable, then its payload. A ROW's payload is its
/// fields' parts. Here Machine::Ptr stands for a string.
std::vector<Machine> shapeOf(const ir::Type& type);

/// A SQL value in generated code. Whatever hashes, compares, packs or stores one goes over its parts, and
/// needs to know no SQL type. The payload of a NULL is all zeros and empty strings, so that none of them
/// needs a branch either.
struct Datum {
  ir::Type type;
  std::vector<Part> parts;

  static Datum null(Builder& b, const ir::Type& type);
  static Datum literal(Builder& b, const ir::Type& type, const ir::Constant& value);
  static Datum of(TypeKind kind, Scalar value) { return {ir::Type(kind).notNull(), {{value}}}; }
  static Datum text(Ptr data, Int64 size) { return {ir::Type::string().notNull(), {{data, size}}}; }
  static Datum row(Builder& b, const ir::Type& type, std::span<const Datum> fields);

  Bool isNull(Builder& b) const { return type.nullable() ? Bool(parts.front().value) : b.boolean(false); }
  /// Of a BOOLEAN: neither FALSE nor NULL.
  Bool isTrue() const { return Bool(parts.back().value); }
  std::span<const Part> payload() const { return std::span(parts).subspan(type.nullable() ? 1 : 0); }

  /// The value without its flag, for code that runs only when it is not NULL.
  Datum present() const { return {type.notNull(), {payload().begin(), payload().end()}}; }
  /// A ROW's fields. They mean nothing when the ROW is NULL.
  std::vector<Datum> fields() const;
  /// As a type that differs only in nullability, string lengths and field names.
  Datum as(Builder& b, const ir::Type& other) const;
  /// NULL where `condition` holds.
  Datum nullIf(Builder& b, Bool condition) const;
};

using Datums = std::vector<Datum>;

Datum select(Bool condition, const Datum& ifTrue, const Datum& ifFalse);

/// Values are the same when their bits are, as keys are in Flink. So NULL is NULL, and -0.0 is not 0.0.
Bool same(Builder& b, std::span<const Datum> left, std::span<const Datum> right);
Int64 hashOf(Builder& b, std::span<const Datum> values);
/// The sizes of all their strings.
Int64 textBytes(Builder& b, std::span<const Datum> values);

/// Starts as NULL, or as zeros.
class DatumVariable {
 public:
  DatumVariable(Builder& b, const ir::Type& type);

  Datum get() const;
  void set(const Datum& value) const;

 private:
  Builder* b_;
  ir::Type type_;
  std::vector<Variable<Scalar>> values_;
  std::vector<Variable<Int64>> sizes_;
};

}  // namespace headrace::codegen
