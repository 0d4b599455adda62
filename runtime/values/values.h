#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>

// The C++ type of each SQL type. BOOLEAN, the integers, FLOAT and DOUBLE are the built-in ones.
namespace headrace::rt {

/// Bytes that may be read after the end of every String and Bytes, and written after every reserved
/// stretch of output, so that hot code uses whole words and vectors. Their content means nothing.
constexpr size_t kSlack = 64;

/// Valid UTF-8 that something else owns: a block, a batch, state, the arena or the job's constants.
struct String {
  const char* data;
  size_t size;

  std::string_view view() const { return {data, size}; }
  const char* end() const { return data + size; }
};

struct Bytes {
  const char* data;
  size_t size;

  std::string_view view() const { return {data, size}; }
};

/// A JSON value, as the one text that PARSE_JSON makes of it: no spaces, and each object's keys in order.
struct Variant {
  const char* data;
  size_t size;

  std::string_view view() const { return {data, size}; }
};

/// Precision and scale are constants in generated code, so arithmetic on them costs nothing per row.
struct Decimal {
  __int128 unscaled;
  int32_t precision;
  int32_t scale;
};

struct Date {
  int32_t days;  // since 1970-01-01
};

struct Time {
  int32_t millis;  // since midnight
  int32_t precision;
};

/// A reading of a wall clock. With a precision up to 3, `nanos` is zero and is never stored.
struct Timestamp {
  int64_t millis;  // since 1970-01-01 00:00:00
  int32_t nanos;   // within the millisecond
  int32_t precision;
};

/// TIMESTAMP_LTZ: a point on the time line. The fields are a Timestamp's, in UTC.
struct Instant {
  int64_t millis;
  int32_t nanos;
  int32_t precision;
};

struct Months {
  int32_t count;
};

struct Millis {
  int64_t count;
};

/// The precision, scale or length of the type that a value is to have. As the parameter of a SQL function
/// it takes no argument: it is the call's own type.
struct ResultType {
  int32_t precision;
  int32_t scale;
};

template <class T, class... Types>
concept OneOf = (std::same_as<T, Types> || ...);

template <class T>
concept Integer = OneOf<T, int8_t, int16_t, int32_t, int64_t>;
template <class T>
concept Floating = OneOf<T, float, double>;
/// The numbers that the processor has instructions for: all but DECIMAL.
template <class T>
concept Machine = Integer<T> || Floating<T>;
template <class T>
concept Number = Machine<T> || OneOf<T, Decimal>;
template <class T>
concept Temporal = OneOf<T, Date, Time, Timestamp>;
/// What has a text form of at most kMaxFormattedBytes.
template <class T>
concept Formattable = OneOf<T, bool> || Number<T> || Temporal<T>;

enum class RowKind : uint8_t { Insert, UpdateBefore, UpdateAfter, Delete };

}  // namespace headrace::rt
