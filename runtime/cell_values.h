#pragma once

#include <cstring>
#include <optional>
#include <type_traits>

#include "runtime/cell.h"
#include "runtime/values/collection.h"

// How each C++ value lies in a Cell. Fields move one by one, so that no padding is ever touched and a cell
// can dissolve into registers.
namespace headrace::rt {

template <class T>
inline constexpr bool kIsOptional = false;
template <class T>
inline constexpr bool kIsOptional<std::optional<T>> = true;

template <class Field>
Field loadField(const Cell& cell, size_t offset = 0) {
  Field field;
  std::memcpy(static_cast<void*>(&field), cell.value + offset, sizeof(Field));
  return field;
}

template <class Field>
void storeField(Cell& cell, Field field, size_t offset = 0) {
  std::memcpy(cell.value + offset, static_cast<const void*>(&field), sizeof(Field));
}

template <class T>
T loadCell(const Cell& cell) {
  if constexpr (kIsOptional<T>) {
    return cell.null ? T() : T(loadCell<typename T::value_type>(cell));
  } else if constexpr (std::is_reference_v<T>) {
    return *loadField<std::remove_reference_t<T>*>(cell);
  } else if constexpr (std::is_enum_v<T>) {
    return static_cast<T>(loadField<int32_t>(cell));
  } else if constexpr (OneOf<T, String, Bytes, Variant>) {
    return {loadField<const char*>(cell), loadField<size_t>(cell, 8)};
  } else if constexpr (Nested<T>) {
    return Any{loadField<const char*>(cell), loadField<size_t>(cell, 8), cell.type}.as<T>();
  } else if constexpr (OneOf<T, Any>) {
    // A value of a fixed width lies in the cell just as it is encoded.
    if (cell.type->width != 0)
      return {reinterpret_cast<const char*>(cell.value), cell.type->width, cell.type};
    return {loadField<const char*>(cell), loadField<size_t>(cell, 8), cell.type};
  } else if constexpr (OneOf<T, Decimal>) {
    return {loadField<__int128>(cell), cell.precision, cell.scale};
  } else if constexpr (OneOf<T, Time>) {
    return {loadField<int32_t>(cell), cell.precision};
  } else if constexpr (OneOf<T, Timestamp, Instant>) {
    return {loadField<int64_t>(cell), cell.precision > 3 ? loadField<int32_t>(cell, 8) : 0, cell.precision};
  } else {
    return loadField<T>(cell);
  }
}

/// Leaves the precision and scale alone: they belong to the cell's type.
template <class T>
void storeCell(Cell& cell, const T& value) {
  if constexpr (kIsOptional<T>) {
    cell.null = !value;
    storeCell(cell, value.value_or(typename T::value_type{}));
  } else if constexpr (OneOf<T, Any>) {
    if (cell.type->width == 0) return storeCell(cell, Bytes{value.data, value.size});
    if (value.data != nullptr) std::memcpy(cell.value, value.data, cell.type->width);
  } else if constexpr (OneOf<T, String, Bytes, Variant> || Nested<T>) {
    storeField(cell, value.data);
    storeField(cell, value.size, 8);
  } else if constexpr (OneOf<T, Decimal>) {
    storeField(cell, value.unscaled);
  } else if constexpr (OneOf<T, Time>) {
    storeField(cell, value.millis);
  } else if constexpr (OneOf<T, Timestamp, Instant>) {
    storeField(cell, value.millis);
    storeField(cell, value.nanos, 8);
  } else {
    storeField(cell, value);
  }
}

}  // namespace headrace::rt
