#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <utility>

#include "base/returns.h"
#include "base/type_kind.h"
#include "runtime/cell_values.h"
#include "runtime/context.h"
#include "runtime/values/values.h"

// What it takes to declare a function. tools/derive reads the declarations, and writes the catalog and the
// stubs from them. docs/adding-a-function.md is the guide.

#ifdef HEADRACE_DERIVING
#define HEADRACE_SCALAR(...) [[clang::annotate("headrace.scalar", __VA_ARGS__)]]
#define HEADRACE_INTRINSIC [[clang::annotate("headrace.intrinsic")]]
#else
/// Makes a function a SQL function. It takes Names(...), then any of Returns, Precision, Operands, Effects
/// and Example. On a template it follows the template's head, and gives an overload for every choice of SQL
/// types that meets the constraints.
#define HEADRACE_SCALAR(...)
/// Lets generated code call a function directly. It takes and gives only integers, enums and addresses.
#define HEADRACE_INTRINSIC
#endif

namespace headrace::rt {

using headrace::Effects;

/// The SQL name, then its aliases. A name that begins with '$' is for generated code only, and only such a
/// function may take or give pointers and references.
struct Names {
  constexpr explicit Names(std::same_as<const char*> auto... /*names*/) {}
};

/// The result's precision or length, and its scale, where they are always the same.
struct Precision {
  constexpr explicit Precision(int32_t /*precision*/, int32_t /*scale*/ = 0) {}
};

/// A SQL expression and the text of its result, for the reference page. A test runs it.
struct Example {
  constexpr Example(const char* /*sql*/, const char* /*result*/) {}
};

/// The SQL type of each C++ type that has one.
template <class T>
inline constexpr TypeKind kSqlKind = TypeKind::Null;
// clang-format off
template <> inline constexpr TypeKind kSqlKind<bool> = TypeKind::Boolean;
template <> inline constexpr TypeKind kSqlKind<int8_t> = TypeKind::TinyInt;
template <> inline constexpr TypeKind kSqlKind<int16_t> = TypeKind::SmallInt;
template <> inline constexpr TypeKind kSqlKind<int32_t> = TypeKind::Int;
template <> inline constexpr TypeKind kSqlKind<int64_t> = TypeKind::BigInt;
template <> inline constexpr TypeKind kSqlKind<float> = TypeKind::Float;
template <> inline constexpr TypeKind kSqlKind<double> = TypeKind::Double;
template <> inline constexpr TypeKind kSqlKind<Decimal> = TypeKind::Decimal;
template <> inline constexpr TypeKind kSqlKind<String> = TypeKind::VarChar;
template <> inline constexpr TypeKind kSqlKind<Bytes> = TypeKind::VarBinary;
template <> inline constexpr TypeKind kSqlKind<Date> = TypeKind::Date;
template <> inline constexpr TypeKind kSqlKind<Time> = TypeKind::Time;
template <> inline constexpr TypeKind kSqlKind<Timestamp> = TypeKind::Timestamp;
template <> inline constexpr TypeKind kSqlKind<Instant> = TypeKind::TimestampLtz;
template <> inline constexpr TypeKind kSqlKind<Months> = TypeKind::IntervalMonths;
template <> inline constexpr TypeKind kSqlKind<Millis> = TypeKind::IntervalMillis;
template <> inline constexpr TypeKind kSqlKind<Array> = TypeKind::Array;
template <> inline constexpr TypeKind kSqlKind<Map> = TypeKind::Map;
template <> inline constexpr TypeKind kSqlKind<Multiset> = TypeKind::Multiset;
template <> inline constexpr TypeKind kSqlKind<Row> = TypeKind::Row;
template <> inline constexpr TypeKind kSqlKind<Variant> = TypeKind::Variant;
template <> inline constexpr TypeKind kSqlKind<Any> = TypeKind::Any;
// clang-format on

/// As a result: a T, or what Context::fail returned.
template <class T>
class [[nodiscard]] Fallible {
 public:
  Fallible(Failure /*failure*/) {}
  template <std::convertible_to<T> From>
  Fallible(From value) : value_(std::move(value)), ok_(true) {}

  bool ok() const { return ok_; }
  const T& operator*() const { return value_; }

 private:
  T value_{};
  bool ok_ = false;
};

/// As the last parameter: one or more arguments of type T, which may be a std::optional.
template <class T>
class Variadic {
 public:
  Variadic(const Cell* cells, int32_t count) : cells_(cells), count_(count) {}

  int32_t size() const { return count_; }
  T operator[](int32_t index) const { return loadCell<T>(cells_[index]); }

 private:
  const Cell* cells_;
  int32_t count_;
};

/// As a parameter: `Count` arguments, from which a P was constructed. That happens once if they are
/// literals, and otherwise when they are not among the latest. P's source file instantiates
/// runtime/prepared.h for it.
template <class P, int Count = 1, class Argument = String>
class Prepared {
 public:
  explicit Prepared(const P& prepared) : prepared_(&prepared) {}

  const P& operator*() const { return *prepared_; }
  const P* operator->() const { return prepared_; }

 private:
  const P* prepared_;
};

}  // namespace headrace::rt
