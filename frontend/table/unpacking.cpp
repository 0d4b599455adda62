#include <cstring>

#include "base/list.h"
#include "frontend/table/values.h"
#include "ir/encoding.h"

namespace headrace::table {
namespace {

using Shape = Unpacker::Shape;

/// Most often the value of the row before has left one there, with its memory.
template <class T>
T& hold(Value& value) {
  T* held = std::get_if<T>(&value.variant);
  return held != nullptr ? *held : value.variant.emplace<T>();
}

template <class T>
T load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

template <class T>
void decodeFixed(std::string_view bytes, Value& into) {
  hold<T>(into) = load<T>(bytes.data());
}

template <class T>
void decodeTimestamp(std::string_view bytes, Value& into) {
  hold<T>(into) = {load<int64_t>(bytes.data()), bytes.size() > 8 ? load<int32_t>(bytes.data() + 8) : 0};
}

Row& shapeRow(Row& row, const Shape& shape) {
  row.values.resize(shape.children.size());
  if (row.names != shape.names) row.names = shape.names;
  return row;
}

void decode(std::string_view bytes, const Shape& shape, Value& into);

void decodeItem(std::string_view items, size_t index, const Shape& shape, Value& into) {
  const std::optional<std::string_view> item = list::item(items, index);
  if (item) return decode(*item, shape, into);
  hold<std::monostate>(into);
}

void decodeList(std::string_view items, const Shape& shape, Value& into) {
  const size_t count = list::count(items);
  if (shape.kind == TypeKind::Array) {
    auto& array = hold<Array>(into);
    array.resize(count);
    for (size_t index = 0; index < count; ++index) decodeItem(items, index, shape.children[0], array[index]);
  } else if (shape.kind == TypeKind::Row) {
    Row& row = shapeRow(hold<Row>(into), shape);
    for (size_t index = 0; index < count; ++index)
      decodeItem(items, index, shape.children[index], row.values[index]);
  } else {
    auto& map = hold<Map>(into);
    map.keys.resize(count / 2);
    map.values.resize(count / 2);
    for (size_t index = 0; index < count; ++index)
      decodeItem(items, index, shape.children[index % 2],
                 (index % 2 == 0 ? map.keys : map.values)[index / 2]);
  }
}

void decode(std::string_view bytes, const Shape& shape, Value& into) {
  switch (shape.kind) {
    case TypeKind::Boolean: return decodeFixed<bool>(bytes, into);
    case TypeKind::TinyInt: return decodeFixed<int8_t>(bytes, into);
    case TypeKind::SmallInt: return decodeFixed<int16_t>(bytes, into);
    case TypeKind::Int: return decodeFixed<int32_t>(bytes, into);
    case TypeKind::BigInt: return decodeFixed<int64_t>(bytes, into);
    case TypeKind::Float: return decodeFixed<float>(bytes, into);
    case TypeKind::Double: return decodeFixed<double>(bytes, into);
    case TypeKind::Decimal: hold<Decimal>(into) = {load<__int128>(bytes.data()), shape.scale}; return;
    case TypeKind::Variant:
    case TypeKind::Char:
    case TypeKind::VarChar: hold<std::string>(into) = bytes; return;
    case TypeKind::Binary:
    case TypeKind::VarBinary: hold<Bytes>(into).data = bytes; return;
    case TypeKind::Date: return decodeFixed<Date>(bytes, into);
    case TypeKind::Time: return decodeFixed<Time>(bytes, into);
    case TypeKind::Timestamp: return decodeTimestamp<Timestamp>(bytes, into);
    case TypeKind::TimestampLtz: return decodeTimestamp<Instant>(bytes, into);
    case TypeKind::IntervalMonths: return decodeFixed<Months>(bytes, into);
    case TypeKind::IntervalMillis: return decodeFixed<Millis>(bytes, into);
    default: return decodeList(bytes, shape, into);
  }
}

const char* unpackFields(const char* at, const Shape& shape, Row& row) {
  Value* value = shapeRow(row, shape).values.data();
  for (const Shape& field : shape.children) {
    const bool null = field.nullable && *at++ != 0;
    if (field.kind == TypeKind::Row) {
      at = unpackFields(at, field, hold<Row>(*value));
    } else if (field.kind != TypeKind::Null) {
      size_t size = field.width;
      if (size == 0) {
        size = load<connectors::PackedSize>(at);
        at += sizeof(connectors::PackedSize);
      }
      if (!null) decode({at, size}, field, *value);
      at += size;
    }
    if (null) hold<std::monostate>(*value);
    ++value;
  }
  return at;
}

}  // namespace

Shape::Shape(const ir::Type& type)
    : kind(type.kind()), nullable(type.nullable()), width(packedWidth(type)), scale(type.scale()) {
  for (const ir::Field& field : type.fields()) children.emplace_back(field.type);
  if (kind == TypeKind::Multiset) children.emplace_back(ir::itemType(type, 1));
  if (kind == TypeKind::Row)
    names = std::make_shared<const std::vector<std::string>>(ir::fieldNames(type.fields()));
}

Unpacker::Unpacker(const ir::Schema& columns) : row_(ir::Type::row(columns)) {}

void Unpacker::read(std::string_view& packed, Row& row) const {
  row.kind = load<RowKind>(packed.data());
  packed.remove_prefix(unpackFields(packed.data() + sizeof(RowKind), row_, row) - packed.data());
}

}  // namespace headrace::table
