#pragma once

#include <cstring>
#include <optional>
#include <string_view>
#include <type_traits>

#include "base/list.h"
#include "base/type_info.h"
#include "runtime/values/values.h"

// Views of values whose types are known only at run time. base/list.h describes their bytes, and
// collection_builder.h makes new ones. Like a String, each has kSlack after it unless its width is fixed.
namespace headrace::rt {

/// A value of any type, encoded. It is never NULL: that is an empty std::optional<Any>.
struct Any {
  const char* data;
  size_t size;
  const TypeInfo* type;

  std::string_view view() const { return {data, size}; }
  /// T must be the C++ type of `type`. `visit` finds it.
  template <class T>
  T as() const;
};

/// What an ARRAY, MAP, MULTISET and ROW have in common.
struct List {
  const char* data;
  size_t size;
  const TypeInfo* type;

  std::string_view view() const { return {data, size}; }
  Any any() const { return {data, size, type}; }
  size_t items() const { return list::count(view()); }
  std::optional<Any> item(size_t index, const TypeInfo& itemType) const {
    const std::optional<std::string_view> bytes = list::item(view(), index);
    if (!bytes) return std::nullopt;
    return Any{bytes->data(), bytes->size(), &itemType};
  }
  /// For code that treats the four alike.
  const TypeInfo& itemType(size_t index) const {
    return type->child(type->kind == TypeKind::Row ? index : index & (type->childCount - 1));
  }
  std::optional<Any> item(size_t index) const { return item(index, itemType(index)); }
};

struct Array : List {
  size_t count() const { return items(); }
  std::optional<Any> operator[](size_t index) const { return item(index, type->child(0)); }
};

/// Its keys differ from one another, and keep the order in which they first came. One may be NULL.
struct Map : List {
  size_t count() const { return items() / 2; }
  std::optional<Any> key(size_t index) const { return item(2 * index, type->child(0)); }
  std::optional<Any> value(size_t index) const { return item(2 * index + 1, type->child(1)); }
};

/// A map from each element to how often it occurs.
struct Multiset : Map {};

/// A boxed ROW. Generated code keeps a ROW's fields apart, and boxes them for a function or a collection.
struct Row : List {
  size_t count() const { return type->childCount; }
  std::optional<Any> operator[](size_t index) const { return item(index, type->child(index)); }
};

template <class T>
concept Nested = OneOf<T, Array, Map, Multiset, Row>;

/// Calls `use` with the std::type_identity of the C++ type of `kind`. A VARIANT is taken as its text.
template <class Use>
decltype(auto) visitKind(TypeKind kind, Use&& use) {
  switch (kind) {
    case TypeKind::Boolean: return use(std::type_identity<bool>());
    case TypeKind::TinyInt: return use(std::type_identity<int8_t>());
    case TypeKind::SmallInt: return use(std::type_identity<int16_t>());
    case TypeKind::Int: return use(std::type_identity<int32_t>());
    case TypeKind::BigInt: return use(std::type_identity<int64_t>());
    case TypeKind::Float: return use(std::type_identity<float>());
    case TypeKind::Double: return use(std::type_identity<double>());
    case TypeKind::Decimal: return use(std::type_identity<Decimal>());
    case TypeKind::Binary:
    case TypeKind::VarBinary: return use(std::type_identity<Bytes>());
    case TypeKind::Date: return use(std::type_identity<Date>());
    case TypeKind::Time: return use(std::type_identity<Time>());
    case TypeKind::Timestamp: return use(std::type_identity<Timestamp>());
    case TypeKind::TimestampLtz: return use(std::type_identity<Instant>());
    case TypeKind::IntervalMonths: return use(std::type_identity<Months>());
    case TypeKind::IntervalMillis: return use(std::type_identity<Millis>());
    case TypeKind::Array: return use(std::type_identity<Array>());
    case TypeKind::Map: return use(std::type_identity<Map>());
    case TypeKind::Multiset: return use(std::type_identity<Multiset>());
    case TypeKind::Row: return use(std::type_identity<Row>());
    default: return use(std::type_identity<String>());
  }
}

/// Calls `use` with the C++ value that `value` encodes. `encoded` is the way back.
template <class Use>
decltype(auto) visit(Any value, Use&& use) {
  return visitKind(value.type->kind,
                   [&]<class T>(std::type_identity<T>) -> decltype(auto) { return use(value.as<T>()); });
}

/// A value's encoding. If its width is fixed, that is the front of `value` itself.
template <class T>
std::string_view encoded(const T& value [[clang::lifetimebound]]) {
  if constexpr (requires { value.view(); }) {
    return value.view();
  } else {
    constexpr size_t kWidth = OneOf<T, Decimal>              ? encodedWidth(TypeKind::Decimal)
                              : OneOf<T, Time>               ? encodedWidth(TypeKind::Time)
                              : OneOf<T, Timestamp, Instant> ? encodedWidth(TypeKind::Timestamp)
                                                             : sizeof(T);
    return {reinterpret_cast<const char*>(&value), kWidth};
  }
}

template <class T>
T Any::as() const {
  T value{};
  if constexpr (requires { value.view(); }) {
    value.data = data;
    value.size = size;
    if constexpr (requires { value.type; }) value.type = type;
  } else {
    std::memcpy(static_cast<void*>(&value), data, encoded(value).size());
    if constexpr (requires { value.precision; }) value.precision = type->precision;
    if constexpr (requires { value.scale; }) value.scale = type->scale;
  }
  return value;
}

}  // namespace headrace::rt
