#pragma once

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "headrace/basics.h"

namespace headrace::inline api {

struct Decimal {
  __extension__ __int128 unscaled = 0;
  int32_t scale = 0;

  /// Of text such as "-19.90" or "1E+3", with up to 38 digits.
  static Decimal parse(std::string_view text, Location where = {});
  /// With no exponent.
  std::string toString() const;
  bool operator==(const Decimal&) const = default;
};

struct Bytes {
  std::string data;
  bool operator==(const Bytes&) const = default;
};

struct Date {
  int32_t days = 0;  // since 1970-01-01

  static Date of(int year, int month, int day, Location where = {});
  bool operator==(const Date&) const = default;
};

struct Time {
  int32_t millis = 0;  // since midnight

  static Time of(int hour, int minute, int second = 0, int millis = 0, Location where = {});
  bool operator==(const Time&) const = default;
};

/// TIMESTAMP: a reading of a wall clock.
struct Timestamp {
  int64_t millis = 0;  // since 1970-01-01 00:00:00
  int32_t nanos = 0;   // within the millisecond

  static Timestamp of(Date date, Time time) { return {date.days * int64_t{86'400'000} + time.millis}; }
  bool operator==(const Timestamp&) const = default;
};

/// TIMESTAMP_LTZ: a point in time. The fields are a Timestamp's, in UTC.
struct Instant {
  int64_t millis = 0;
  int32_t nanos = 0;
  bool operator==(const Instant&) const = default;
};

/// The two kinds of INTERVAL.
struct Months {
  int32_t count = 0;
  bool operator==(const Months&) const = default;
};
struct Millis {
  int64_t count = 0;
  bool operator==(const Millis&) const = default;
};

class Value;
using Array = std::vector<Value>;

/// Also a MULTISET, whose values are the counts.
struct Map {
  Array keys;
  Array values;
  bool operator==(const Map& other) const;
};

enum class RowKind : uint8_t { Insert, UpdateBefore, UpdateAfter, Delete };

/// One change of a table, or the value of a ROW.
struct Row {
  std::vector<Value> values;
  RowKind kind = RowKind::Insert;
  /// The rows of a result share these. May be null.
  std::shared_ptr<const std::vector<std::string>> names = nullptr;

  template <class... Values>
  static Row of(Values&&... values);

  const Value& getField(size_t position) const;
  const Value& getField(std::string_view name) const;
  template <class T, class Key>
  T getFieldAs(const Key& positionOrName) const;
  /// +I or +U: what a retract stream calls `true`.
  bool adds() const { return kind == RowKind::Insert || kind == RowKind::UpdateAfter; }

  /// As Flink prints it: "+I[sensor_1, 35.8]".
  std::string toString() const;
  /// Names do not count.
  bool operator==(const Row& other) const;
};

/// A value of any SQL type, or NULL. A result holds the alternative for its column's type: int32_t for INT,
/// std::string for CHAR and VARCHAR. On the way in, a number may be of any type that its column can hold.
class Value {
 public:
  using Variant =
      std::variant<std::monostate, bool, int8_t, int16_t, int32_t, int64_t, float, double, Decimal,
                   std::string, Bytes, Date, Time, Timestamp, Instant, Months, Millis, Array, Map, Row>;

  Value() = default;
  Value(std::nullopt_t /*null*/) {}
  Value(std::nullptr_t /*null*/) {}
  template <class T>
    requires(!std::same_as<T, Value> && !std::same_as<T, char> && std::constructible_from<Variant, T>)
  Value(T value) : variant(std::move(value)) {}
  Value(long long value) : variant(static_cast<int64_t>(value)) {}
  Value(std::string_view text) : variant(std::string(text)) {}
  template <class T>
  Value(const std::optional<T>& value) : Value(value ? Value(*value) : Value()) {}
  template <class T>
    requires(!std::same_as<T, Value>)
  Value(const std::vector<T>& elements) : variant(Array(elements.begin(), elements.end())) {}
  template <class... T>
  Value(const std::tuple<T...>& fields) : variant(std::apply(Row::of<const T&...>, fields)) {}
  template <class First, class Second>
  Value(const std::pair<First, Second>& fields) : variant(Row::of(fields.first, fields.second)) {}

  bool isNull() const { return variant.index() == 0; }
  /// Throws a TableException unless it holds a T.
  template <class T>
  const T& as() const {
    if (const T* held = std::get_if<T>(&variant)) return *held;
    refuseToBe(Value(T()));
  }

  /// What Java's toString() gives for it, as in Flink's printed rows.
  std::string toString() const;
  bool operator==(const Value& other) const;

  Variant variant;

 private:
  [[noreturn]] void refuseToBe(const Value& wanted) const;
};

template <class... Values>
Row Row::of(Values&&... values) {
  Row row;
  row.values.reserve(sizeof...(values));
  (row.values.emplace_back(std::forward<Values>(values)), ...);
  return row;
}

template <class T, class Key>
T Row::getFieldAs(const Key& positionOrName) const {
  return getField(positionOrName).template as<T>();
}

template <class Traits, class T>
  requires std::same_as<T, Value> || std::same_as<T, Row>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const T& value) {
  return out << value.toString();
}

}  // namespace headrace::inline api
