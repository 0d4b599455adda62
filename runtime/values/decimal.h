#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>

#include "runtime/values/digits.h"
#include "runtime/values/values.h"

// DECIMAL within 128 bits. A test on precisions or scales is decided when the job is compiled, so it always
// comes before the test on the value that it can spare.
namespace headrace::rt {

constexpr int32_t kMaxDigits = 38;

constexpr UInt128 magnitude(Int128 value) { return value < 0 ? -static_cast<UInt128>(value) : value; }
constexpr Int128 withSign(UInt128 magnitude, bool negative) {
  return static_cast<Int128>(negative ? -magnitude : magnitude);
}

template <Integer T>
constexpr Decimal toDecimal(T value) {
  return {value, std::numeric_limits<T>::digits10 + 1, 0};
}

/// Whether the unscaled value has at most `digits` digits, which is at most kMaxDigits.
constexpr bool fitsDigits(Decimal value, int32_t digits) {
  const auto most = static_cast<UInt128>(kPowersOfTen[std::max(digits, 0)] - 1);
  return value.precision <= digits || value.unscaled + most <= 2 * most;
}

/// Whether the unscaled value fits in 64 bits, as most do whatever their type allows.
constexpr bool fitsWord(Decimal value) {
  return value.precision <= 18 || value.unscaled == static_cast<int64_t>(value.unscaled);
}

UInt128 divideLarge(UInt128 dividend, UInt128 divisor);

inline UInt128 divideMagnitudes(UInt128 dividend, UInt128 divisor) {
  if ((dividend | divisor) >> 64 != 0) [[unlikely]] {
    return divideLarge(dividend, divisor);
  }
  return static_cast<uint64_t>(dividend) / static_cast<uint64_t>(divisor);
}

inline Int128 divideTowardZero(Int128 dividend, Int128 divisor) {
  return withSign(divideMagnitudes(magnitude(dividend), magnitude(divisor)), (dividend ^ divisor) < 0);
}

/// A tie goes away from zero: Java's HALF_UP.
inline Int128 divideRounded(Int128 dividend, Int128 divisor) {
  const UInt128 by = magnitude(divisor);
  return withSign(divideMagnitudes(magnitude(dividend) + by / 2, by), (dividend ^ divisor) < 0);
}

/// The unscaled value, in a form that tells the compiler when 64 bits will do.
constexpr Int128 narrowed(Decimal value) {
  return value.precision <= 18 ? static_cast<int64_t>(value.unscaled) : value.unscaled;
}

/// `value` without its last `digits` digits, at most kMaxDigits, after `bias` is added to its magnitude.
inline Int128 dropDigits(Decimal value, int32_t digits, Int128 bias) {
  if (value.precision > 18 || digits > 18)
    return withSign(divideMagnitudes(magnitude(value.unscaled) + bias, kPowersOfTen[digits]),
                    value.unscaled < 0);
  const auto word = static_cast<int64_t>(value.unscaled);
  const auto added = static_cast<int64_t>(bias);
  return (word < 0 ? word - added : word + added) / static_cast<int64_t>(kPowersOfTen[digits]);
}

/// `value`, rounded to `type`, or nothing when it is too large for it. Either scale may be any number.
inline std::optional<Decimal> rescale(Decimal value, ResultType type) {
  const int32_t shift = type.scale - value.scale;
  if (shift >= 0) {
    if (!fitsDigits(value, type.precision - shift)) return std::nullopt;
    return Decimal{narrowed(value) * kPowersOfTen[std::min(shift, kMaxDigits)], type.precision, type.scale};
  }
  const Int128 rounded = -shift > kMaxDigits ? 0 : dropDigits(value, -shift, kPowersOfTen[-shift] >> 1);
  if (!fitsDigits({rounded, value.precision + shift + 1, type.scale}, type.precision)) return std::nullopt;
  return Decimal{rounded, type.precision, type.scale};
}

/// The digits that Java prints for a finite number, without zeros at their end. The scale may be any number.
Decimal printedDigits(double value);
Decimal printedDigits(float value);

/// `value` in units of its `places`th place after the point: the nearest whole count, and what is left over.
struct NearestUnits {
  /// The printed digits of the value are less than this far from `count` + `rest`.
  static constexpr double kError = 0.001;

  int64_t count;
  double rest;

  bool isNearTie() const { return __builtin_elementwise_abs(rest) >= 0.5 - kError; }
};

/// Spares most roundings the printed digits. It gives nothing where it would be less exact than it promises.
inline std::optional<NearestUnits> nearestUnits(double value, int32_t places) {
  if (places < 0 || places >= std::ssize(kDoublePowersOfTen)) return std::nullopt;
  const double scaled = value * kDoublePowersOfTen[places];
  if (!(__builtin_elementwise_abs(scaled) < 1e12)) return std::nullopt;
  const auto count = static_cast<int64_t>(scaled + __builtin_elementwise_copysign(0.5, scaled));
  return NearestUnits{count, scaled - static_cast<double>(count)};
}

/// The scale may be any number.
double nearestDouble(Int128 unscaled, int32_t scale);

inline double toDouble(Decimal value) {
  // Up to a precision of 18 Flink always divides, although past 15 digits that rounds twice.
  if (value.precision <= 18 || (value.scale < std::ssize(kDoublePowersOfTen) && fitsDigits(value, 15))) {
    return static_cast<double>(static_cast<int64_t>(value.unscaled)) / kDoublePowersOfTen[value.scale];
  }
  return nearestDouble(value.unscaled, value.scale);
}

}  // namespace headrace::rt
