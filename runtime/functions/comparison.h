#pragma once

#include "runtime/declare.h"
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

/// Whether two values are equal. Spaces at the end of a text count.
template <Comparable T>
HEADRACE_SCALAR(Names("="))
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
HEADRACE_SCALAR(Names("<>"))
bool isUnequal(T left, T right) { return !isEqual(left, right); }

/// Whether `left` comes before `right`. FALSE comes before TRUE.
template <Comparable T>
HEADRACE_SCALAR(Names("<"))
bool isLess(T left, T right) {
  return compareBy(left, right, [](auto a, auto b) { return a < b; });
}

/// Whether `left` comes before `right` or equals it.
template <Comparable T>
HEADRACE_SCALAR(Names("<="))
bool isAtMost(T left, T right) {
  return compareBy(left, right, [](auto a, auto b) { return a <= b; });
}

/// Whether `left` comes after `right`.
template <Comparable T>
HEADRACE_SCALAR(Names(">"))
bool isGreater(T left, T right) { return isLess(right, left); }

/// Whether `left` comes after `right` or equals it.
template <Comparable T>
HEADRACE_SCALAR(Names(">="))
bool isAtLeast(T left, T right) { return isAtMost(right, left); }

/// The opposite truth value.
HEADRACE_SCALAR(Names("NOT"))
inline bool logicalNot(bool value) { return !value; }

}  // namespace headrace::rt
