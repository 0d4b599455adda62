#include "codegen/datum.h"

#include "derived/intrinsics.h"

namespace headrace::codegen {
namespace {

void addShape(const ir::Type& type, std::vector<Machine>& shape) {
  if (type.nullable()) shape.push_back(Machine::Bool);
  switch (type.kind()) {
    case TypeKind::Null: return;
    case TypeKind::Boolean: return shape.push_back(Machine::Bool);
    case TypeKind::TinyInt: return shape.push_back(Machine::Int8);
    case TypeKind::SmallInt: return shape.push_back(Machine::Int16);
    case TypeKind::Int:
    case TypeKind::Date:
    case TypeKind::Time:
    case TypeKind::IntervalMonths: return shape.push_back(Machine::Int32);
    case TypeKind::BigInt:
    case TypeKind::IntervalMillis: return shape.push_back(Machine::Int64);
    case TypeKind::Float: return shape.push_back(Machine::Float);
    case TypeKind::Double: return shape.push_back(Machine::Double);
    case TypeKind::Decimal: return shape.push_back(Machine::Int128);
    case TypeKind::Timestamp:
    case TypeKind::TimestampLtz:
      shape.push_back(Machine::Int64);
      if (type.precision() > 3) shape.push_back(Machine::Int32);
      return;
    case TypeKind::Row:
      for (const ir::Field& field : type.fields()) addShape(field.type, shape);
      return;
    default: return shape.push_back(Machine::Ptr);
  }
}

Part textPart(Builder& b, std::string_view text) { return {b.constantText(text), b.int64(text.size())}; }

Part select(Bool condition, const Part& ifTrue, const Part& ifFalse) {
  Part chosen{codegen::select(condition, ifTrue.value, ifFalse.value)};
  if (ifTrue.isText()) chosen.size = codegen::select(condition, *ifTrue.size, *ifFalse.size);
  return chosen;
}

}  // namespace

std::vector<Machine> shapeOf(const ir::Type& type) {
  std::vector<Machine> shape;
  addShape(type, shape);
  return shape;
}

Datum Datum::null(Builder& b, const ir::Type& type) {
  Datum datum{type, {}};
  for (const Machine machine : shapeOf(type)) {
    datum.parts.push_back(machine == Machine::Ptr ? textPart(b, "") : Part{b.constant(machine, 0)});
  }
  if (type.nullable()) datum.parts.front().value = b.boolean(true);
  return datum;
}

Datum Datum::literal(Builder& b, const ir::Type& type, const ir::Constant& value) {
  if (std::holds_alternative<std::monostate>(value)) return null(b, type);
  const std::vector<Machine> shape = shapeOf(type.notNull());
  Datum datum{type.notNull(), {}};
  std::visit(
      [&]<class T>(const T& held) {
        if constexpr (std::same_as<T, std::string>) {
          datum.parts = {textPart(b, held)};
        } else if constexpr (std::same_as<T, double>) {
          datum.parts = {{b.floating(shape.front(), held)}};
        } else if constexpr (std::same_as<T, ir::TimestampValue>) {
          datum.parts = {{b.int64(held.millis)}, {b.int32(held.nanos)}};
          datum.parts.resize(shape.size());
        } else if constexpr (!std::same_as<T, std::monostate>) {
          datum.parts = {{b.constant(shape.front(), held)}};
        }
      },
      value);
  return datum.as(b, type);
}

Datum Datum::row(Builder& b, const ir::Type& type, std::span<const Datum> fields) {
  Datum datum{type, {}};
  if (type.nullable()) datum.parts.push_back({b.boolean(false)});
  for (size_t index = 0; index < fields.size(); ++index) {
    const Datum field = fields[index].as(b, type.fields()[index].type);
    datum.parts.insert(datum.parts.end(), field.parts.begin(), field.parts.end());
  }
  return datum;
}

Datums Datum::fields() const {
  Datums fields;
  auto next = payload().begin();
  for (const ir::Field& field : type.fields()) {
    const auto first = std::exchange(next, next + shapeOf(field.type).size());
    fields.push_back({field.type, {first, next}});
  }
  return fields;
}

Datum Datum::as(Builder& b, const ir::Type& other) const {
  if (type == other) return *this;
  if (type.kind() == TypeKind::Null) return null(b, other);
  Datum datum = type.kind() == TypeKind::Row ? row(b, other.notNull(), fields()) : present();
  datum.type = other;
  if (other.nullable()) datum.parts.insert(datum.parts.begin(), {isNull(b)});
  HEADRACE_CHECK(datum.parts.size() == shapeOf(other).size());
  return datum;
}

Datum Datum::nullIf(Builder& b, Bool condition) const {
  const ir::Type nullable = type.withNullable(true);
  return select(condition, null(b, nullable), as(b, nullable));
}

Datum select(Bool condition, const Datum& ifTrue, const Datum& ifFalse) {
  Datum chosen{ifTrue.type, {}};
  for (size_t index = 0; index < ifTrue.parts.size(); ++index) {
    chosen.parts.push_back(select(condition, ifTrue.parts[index], ifFalse.parts[index]));
  }
  return chosen;
}

Bool same(Builder& b, std::span<const Datum> left, std::span<const Datum> right) {
  Bool all = b.boolean(true);
  for (size_t value = 0; value < left.size(); ++value) {
    for (size_t index = 0; index < left[value].parts.size(); ++index) {
      const Part& one = left[value].parts[index];
      const Part& other = right[value].parts[index];
      all = all & (one.isText() ? runtime::sameText(b, one.data(), *one.size, other.data(), *other.size)
                                : equal(one.value, other.value));
    }
  }
  return all;
}

Int64 hashOf(Builder& b, std::span<const Datum> values) {
  Int64 hash = b.int64(0);
  for (const Datum& value : values) {
    // Added rather than mixed in, so that a key's hash does not depend on whether it could be NULL.
    hash = hash + toInt64(value.isNull(b));
    if (value.type.kind() == TypeKind::Row) {
      hash = runtime::hashWord(b, hash, hashOf(b, value.fields()));
      continue;
    }
    for (const Part& part : value.payload()) {
      if (part.isText()) {
        hash = runtime::hashText(b, hash, part.data(), *part.size);
        continue;
      }
      hash = runtime::hashWord(b, hash, toInt64(b.bitsOf(part.value)));
      if (part.value.machine == Machine::Int128) {
        hash = runtime::hashWord(b, hash,
                                 toInt64(operate<Scalar>(Builder::Operation::ShiftRight, part.value, 64)));
      }
    }
  }
  return hash;
}

Int64 textBytes(Builder& b, std::span<const Datum> values) {
  Int64 bytes = b.int64(0);
  for (const Datum& value : values) {
    for (const Part& part : value.parts) {
      if (part.isText()) bytes = bytes + *part.size;
    }
  }
  return bytes;
}

DatumVariable::DatumVariable(Builder& b, const ir::Type& type) : b_(&b), type_(type) {
  for (const Part& part : Datum::null(b, type).parts) {
    values_.emplace_back(part.value);
    if (part.isText()) sizes_.emplace_back(*part.size);
  }
}

Datum DatumVariable::get() const {
  Datum datum{type_, {}};
  auto size = sizes_.begin();
  for (const Variable<Scalar>& value : values_) {
    Part& part = datum.parts.emplace_back(value.get());
    if (part.value.machine == Machine::Ptr) part.size = size++->get();
  }
  return datum;
}

void DatumVariable::set(const Datum& value) const {
  auto variable = values_.begin();
  auto size = sizes_.begin();
  for (const Part& part : value.as(*b_, type_).parts) {
    variable++->set(part.value);
    if (part.isText()) size++->set(*part.size);
  }
}

}  // namespace headrace::codegen
