// Family: Arithmetic
#pragma once

#include <cstdint>

#include "runtime/declare.h"
#include "runtime/functions/failures.h"

// Integers wrap around, as in Java. FLOAT and DOUBLE follow IEEE 754.
namespace headrace::rt {

/// The type to calculate in, so that overflow is defined.
template <Machine T>
using Wrapping = std::conditional_t<Floating<T>, T, std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>>;

/// The sum. Integers wrap around.
template <Machine T>
HEADRACE_SCALAR(Names("+"), Example("2147483647 + 1", "-2147483648"))
T add(T left, T right) {
  return static_cast<T>(static_cast<Wrapping<T>>(left) + static_cast<Wrapping<T>>(right));
}

/// The difference.
template <Machine T>
HEADRACE_SCALAR(Names("-"), Example("7 - 9", "-2"))
T subtract(T left, T right) {
  return static_cast<T>(static_cast<Wrapping<T>>(left) - static_cast<Wrapping<T>>(right));
}

/// The product.
template <Machine T>
HEADRACE_SCALAR(Names("*"), Example("6 * 7", "42"))
T multiply(T left, T right) {
  return static_cast<T>(static_cast<Wrapping<T>>(left) * static_cast<Wrapping<T>>(right));
}

/// The number itself.
template <Number T>
HEADRACE_SCALAR(Names("+"), Returns::FirstArgument)
T unaryPlus(T value) { return value; }

/// The opposite. The least integer of each type is its own.
template <Machine T>
HEADRACE_SCALAR(Names("-"))
T negate(T value) { return static_cast<T>(-static_cast<Wrapping<T>>(value)); }

/// The quotient, without its fraction. Dividing by zero is an error.
template <Integer T>
HEADRACE_SCALAR(Names("/"), Example("-7 / 2", "-3"))
Fallible<T> divide(Context& context, T left, T right) {
  if (right == 0) return failDivisionByZero(context, left, 0);
  // The processor would trap on the least integer divided by -1.
  return right == -1 ? negate(left) : static_cast<T>(left / right);
}

/// The quotient. Dividing by zero gives an infinity or NaN.
template <Floating T>
HEADRACE_SCALAR(Names("/"))
T divide(T left, T right) { return left / right; }

/// What division leaves, with the sign of the dividend. Dividing by zero is an error.
template <Integer T>
HEADRACE_SCALAR(Names("MOD", "%"), Returns::Remainder, Example("MOD(-7, 2)", "-1"))
Fallible<T> modulo(Context& context, T left, T right) {
  if (right == 0) return failDivisionByZero(context, left, 0);
  return static_cast<T>(right == -1 ? 0 : left % right);
}

/// What division leaves, with the sign of the dividend. Dividing by zero gives NaN.
template <Floating T>
HEADRACE_SCALAR(Names("MOD", "%"))
T modulo(T left, T right) { return static_cast<T>(__builtin_fmod(left, right)); }

/// The number without its sign. The least integer of each type stays as it is.
template <Machine T>
HEADRACE_SCALAR(Names("ABS"), Example("ABS(-7)", "7"))
T absolute(T value) {
  if constexpr (Floating<T>) {
    return __builtin_elementwise_abs(value);
  } else {
    return value < 0 ? negate(value) : value;
  }
}

}  // namespace headrace::rt
