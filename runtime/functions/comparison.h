// Family: Comparison
#pragma once

#include <cmath>

#include "runtime/declare.h"
#include "runtime/values/collection_index.h"
#include "runtime/values/decimal.h"
#include "runtime/values/text.h"

// Text is ordered by its bytes, and so by code points. NaN is not equal to, below or above anything.
namespace headrace::rt {

template <class T>
concept Comparable = kSqlKind<T> != TypeKind::Null && kSqlKind<T> < TypeKind::Array;

/// Applies `test`, one of the built-in comparisons, to two values that stand as `left` and `right` do.
template <Comparable T, class Test>
bool compareBy(T left, T right, Test test) {
  if constexpr (OneOf<T, String, Bytes>) {
    return test(left.view().compare(right.view()), 0);
  } else if constexpr (OneOf<T, Decimal>) {
    const ResultType common{kMaxDigits, std::max(left.scale, right.scale)};
    const auto first = rescale(left, common);
    const auto second = rescale(right, common);
    // One that outgrows 38 digits is further from zero than the other.
    if (!first) return test(left.unscaled, 0);
    if (!second) return test(0, right.unscaled);
    if (left.precision - left.scale + common.scale <= 18 &&
        right.precision - right.scale + common.scale <= 18) {
      return test(static_cast<int64_t>(first->unscaled), static_cast<int64_t>(second->unscaled));
    }
    return test(first->unscaled, second->unscaled);
  } else if constexpr (OneOf<T, Timestamp, Instant>) {
    return left.millis == right.millis ? test(left.nanos, right.nanos) : test(left.millis, right.millis);
  } else if constexpr (OneOf<T, Date>) {
    return test(left.days, right.days);
  } else if constexpr (OneOf<T, Time>) {
    return test(left.millis, right.millis);
  } else if constexpr (OneOf<T, Months, Millis>) {
    return test(left.count, right.count);
  } else {
    return test(left, right);
  }
}

/// Whether two values are equal. Spaces at the end of a text count, and NaN equals nothing. Within an ARRAY,
/// MAP or ROW a NULL equals a NULL.
template <Comparable T>
HEADRACE_SCALAR(Names("="), Example("1 = 1.00", "TRUE"))
bool isEqual(T left, T right) {
  if constexpr (OneOf<T, String, Bytes>) {
    // kSlack lets short texts be compared before their sizes are known to agree, which spares a branch.
    if (right.size <= 16) return (left.size == right.size) & sameBytes(left.data, right.data, right.size);
    return left.view() == right.view();
  } else {
    return compareBy(left, right, [](auto a, auto b) { return a == b; });
  }
}

/// Whether two values differ.
template <Comparable T>
HEADRACE_SCALAR(Names("<>"), Example("'a' <> 'a '", "TRUE"))
bool isUnequal(T left, T right) { return !isEqual(left, right); }

/// Whether `left` comes before `right`. FALSE comes before TRUE, and text goes by its code points. ARRAYs and
/// ROWs go by their first difference, in which NULL is least.
template <Comparable T>
HEADRACE_SCALAR(Names("<"), Example("'B' < 'a'", "TRUE"))
bool isLess(T left, T right) {
  return compareBy(left, right, [](auto a, auto b) { return a < b; });
}

/// Whether `left` comes before `right` or equals it.
template <Comparable T>
HEADRACE_SCALAR(Names("<="), Example("DATE '2024-02-29' <= '2024-03-01'", "TRUE"))
bool isAtMost(T left, T right) {
  return compareBy(left, right, [](auto a, auto b) { return a <= b; });
}

/// Whether `left` comes after `right`.
template <Comparable T>
HEADRACE_SCALAR(Names(">"), Example("2 > 2.5", "FALSE"))
bool isGreater(T left, T right) { return isLess(right, left); }

/// Whether `left` comes after `right` or equals it.
template <Comparable T>
HEADRACE_SCALAR(Names(">="), Example("ARRAY[1, 2] >= ARRAY[1]", "TRUE"))
bool isAtLeast(T left, T right) { return isAtMost(right, left); }

/// Below, at or above zero, in the order of comesBefore.
int orderOf(Any left, Any right);

/// The order of sorting. It is that of `<`, but -0.0 comes before 0.0 and NaN after every number.
template <class T>
bool comesBefore(T left, T right) {
  if constexpr (OneOf<T, Any>) {
    return orderOf(left, right) < 0;
  } else if constexpr (Floating<T>) {
    if (left == right) return std::signbit(left) && !std::signbit(right);
    return !std::isnan(left) && !(left > right);
  } else {
    return isLess(left, right);
  }
}

HEADRACE_SCALAR(Names("="), Operands::Alike)
inline bool isEqualNested(Context& context, Any left, Any right) {
  return equalValues(context.arena, left, right);
}

HEADRACE_SCALAR(Names("<>"), Operands::Alike)
inline bool isUnequalNested(Context& context, Any left, Any right) {
  return !equalValues(context.arena, left, right);
}

HEADRACE_SCALAR(Names("<"), Operands::Ordered)
inline bool isLessNested(Any left, Any right) { return orderOf(left, right) < 0; }

HEADRACE_SCALAR(Names("<="), Operands::Ordered)
inline bool isAtMostNested(Any left, Any right) { return orderOf(left, right) <= 0; }

HEADRACE_SCALAR(Names(">"), Operands::Ordered)
inline bool isGreaterNested(Any left, Any right) { return orderOf(left, right) > 0; }

HEADRACE_SCALAR(Names(">="), Operands::Ordered)
inline bool isAtLeastNested(Any left, Any right) { return orderOf(left, right) >= 0; }

/// The greatest value, or NULL if any is NULL. NaN is greater than every number.
template <class T>
  requires Comparable<T> || OneOf<T, Any>
HEADRACE_SCALAR(Names("GREATEST"), Operands::Ordered, Returns::Common, Example("GREATEST(1, 2.5, -3)", "2.5"))
T greatest(Variadic<T> values) {
  T best = values[0];
  for (int32_t index = 1; index < values.size(); ++index)
    best = comesBefore(best, values[index]) ? values[index] : best;
  return best;
}

/// The least value, or NULL if any is NULL.
template <class T>
  requires Comparable<T> || OneOf<T, Any>
HEADRACE_SCALAR(Names("LEAST"), Operands::Ordered, Returns::Common, Example("LEAST('pear', 'fig')", "fig"))
T least(Variadic<T> values) {
  T best = values[0];
  for (int32_t index = 1; index < values.size(); ++index)
    best = comesBefore(values[index], best) ? values[index] : best;
  return best;
}

/// The opposite truth value.
HEADRACE_SCALAR(Names("NOT"), Example("NOT 1 = 2", "TRUE"))
inline bool logicalNot(bool value) { return !value; }

}  // namespace headrace::rt
