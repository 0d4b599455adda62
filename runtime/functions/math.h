// Family: Mathematics
#pragma once

#include <limits>
#include <numbers>

#include "runtime/declare.h"
#include "runtime/values/decimal.h"

// What calls the C library is not inline, so that LLVM never swaps one of its functions for another.
namespace headrace::rt {

/// The ratio of a circle's circumference to its diameter. The parentheses may be left out.
HEADRACE_SCALAR(Names("PI"), Example("PI()", "3.141592653589793"))
inline double pi() { return std::numbers::pi; }

/// The base of the natural logarithm.
HEADRACE_SCALAR(Names("E"), Example("E()", "2.718281828459045"))
inline double eulersNumber() { return std::numbers::e; }

/// -1, 0 or 1, in the number's own type. NaN stays NaN.
template <Number T>
HEADRACE_SCALAR(Names("SIGN"), Returns::FirstArgument, Example("SIGN(-2.50)", "-1.00"))
T sign(T value) {
  if constexpr (OneOf<T, Decimal>) {
    return {((value.unscaled > 0) - (value.unscaled < 0)) * kPowersOfTen[value.scale], value.precision,
            value.scale};
  } else if constexpr (Floating<T>) {
    return value > 0 || value < 0 ? __builtin_elementwise_copysign(T{1}, value) : value;
  } else {
    return static_cast<T>((value > 0) - (value < 0));
  }
}

/// The square root, or NaN for a negative number.
HEADRACE_SCALAR(Names("SQRT"), Example("SQRT(2.25)", "1.5"))
inline double squareRoot(double value) {
  // Flink takes POWER(value, 0.5), for which negative zero and negative infinity have no sign.
  return value == -std::numeric_limits<double>::infinity() ? -value : __builtin_elementwise_sqrt(value + 0.0);
}

double anyPower(double base, double exponent);

/// `base` raised to `exponent`.
HEADRACE_SCALAR(Names("POWER"), Example("POWER(2, 10)", "1024.0"))
inline double power(double base, double exponent) {
  if (exponent == 2) return base * base;
  return exponent == 0.5 ? squareRoot(base) : anyPower(base, exponent);
}

/// E() raised to `exponent`.
HEADRACE_SCALAR(Names("EXP"), Example("EXP(1)", "2.718281828459045"))
double exponential(double exponent);

/// The natural logarithm: -Infinity for zero, and NaN for a negative number.
HEADRACE_SCALAR(Names("LN"), Example("LN(2)", "0.6931471805599453"))
double naturalLogarithm(double value);

/// The natural logarithm.
HEADRACE_SCALAR(Names("LOG"))
inline double logarithm(double value) { return naturalLogarithm(value); }

/// The logarithm of `value` to `base`.
HEADRACE_SCALAR(Names("LOG"), Example("LOG(4, 64)", "3.0"))
inline double logarithm(double base, double value) {
  return naturalLogarithm(value) / naturalLogarithm(base);
}

/// The logarithm to base 2.
HEADRACE_SCALAR(Names("LOG2"), Example("LOG2(1024)", "10.0"))
inline double binaryLogarithm(double value) { return naturalLogarithm(value) / std::numbers::ln2; }

/// The logarithm to base 10.
HEADRACE_SCALAR(Names("LOG10"), Example("LOG10(1000)", "3.0"))
double commonLogarithm(double value);

/// An angle in radians, as degrees.
HEADRACE_SCALAR(Names("DEGREES"), Example("DEGREES(PI() / 4)", "45.0"))
inline double toDegrees(double radians) { return radians * (180 / std::numbers::pi); }

/// An angle in degrees, as radians.
HEADRACE_SCALAR(Names("RADIANS"), Example("RADIANS(180)", "3.141592653589793"))
inline double toRadians(double degrees) { return degrees * (std::numbers::pi / 180); }

/// The sine.
HEADRACE_SCALAR(Names("SIN"), Example("SIN(PI() / 2)", "1.0"))
double sine(double radians);

/// The cosine.
HEADRACE_SCALAR(Names("COS"), Example("COS(PI())", "-1.0"))
double cosine(double radians);

/// The tangent.
HEADRACE_SCALAR(Names("TAN"), Example("TAN(0.5)", "0.5463024898437905"))
double tangent(double radians);

/// The cotangent.
HEADRACE_SCALAR(Names("COT"), Example("COT(0.5)", "1.830487721712452"))
inline double cotangent(double radians) { return 1 / tangent(radians); }

/// The angle that has this sine, in radians. Beyond -1 and 1 it is NaN.
HEADRACE_SCALAR(Names("ASIN"), Example("ASIN(1)", "1.5707963267948966"))
double arcSine(double value);

/// The angle that has this cosine, in radians. Beyond -1 and 1 it is NaN.
HEADRACE_SCALAR(Names("ACOS"), Example("ACOS(-1)", "3.141592653589793"))
double arcCosine(double value);

/// The angle that has this tangent, in radians.
HEADRACE_SCALAR(Names("ATAN"), Example("ATAN(1)", "0.7853981633974483"))
double arcTangent(double value);

/// The angle of the point (x, y), from -PI() to PI().
HEADRACE_SCALAR(Names("ATAN2"), Example("ATAN2(1, -1)", "2.356194490192345"))
double angleOfPoint(double y, double x);

/// The hyperbolic sine.
HEADRACE_SCALAR(Names("SINH"), Example("SINH(1)", "1.1752011936438014"))
double hyperbolicSine(double value);

/// The hyperbolic cosine.
HEADRACE_SCALAR(Names("COSH"), Example("COSH(1)", "1.543080634815244"))
double hyperbolicCosine(double value);

/// The hyperbolic tangent.
HEADRACE_SCALAR(Names("TANH"), Example("TANH(1)", "0.7615941559557649"))
double hyperbolicTangent(double value);

}  // namespace headrace::rt
