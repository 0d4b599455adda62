// Family: Arithmetic
#pragma once

#include <algorithm>

#include "runtime/declare.h"
#include "runtime/functions/failures.h"
#include "runtime/values/decimal.h"

// Each result is the exact one, rounded to whatever type the call has; one that is too large is an error.
namespace headrace::rt {

enum class DecimalOperator : char { Add = '+', Subtract = '-', Multiply = '*', Divide = '/', Modulo = '%' };

/// Calculates with as many bits as any operands need. It is for what 128 cannot do, and for every error.
Fallible<Int128> calculateWide(Context& context, DecimalOperator operation, Int128 left, int32_t leftScale,
                               Int128 right, int32_t rightScale, ResultType type);

/// Rounds `exact` to `type`. Where there is none, or it does not fit, it leaves the work to calculateWide.
inline Fallible<Decimal> finishDecimal(Context& context, std::optional<Decimal> exact,
                                       DecimalOperator operation, Decimal left, Decimal right,
                                       ResultType type) {
  if (const auto result = exact ? rescale(*exact, type) : std::nullopt) [[likely]] {
    return *result;
  }
  const auto wide =
      calculateWide(context, operation, left.unscaled, left.scale, right.unscaled, right.scale, type);
  if (!wide.ok()) return Failure{};
  return Decimal{*wide, type.precision, type.scale};
}

inline std::optional<Decimal> exactSum(Decimal left, Decimal right) {
  const int32_t scale = std::max(left.scale, right.scale);
  const int32_t digits = std::max(left.precision - left.scale, right.precision - right.scale) + scale;
  const auto first = rescale(left, {kMaxDigits, scale});
  const auto second = rescale(right, {kMaxDigits, scale});
  Int128 sum = 0;
  if (!first || !second) return std::nullopt;
  if (__builtin_add_overflow(first->unscaled, second->unscaled, &sum) && digits >= kMaxDigits)
    return std::nullopt;
  return Decimal{sum, digits + 1, scale};
}

inline std::optional<Decimal> exactProduct(Decimal left, Decimal right) {
  const int32_t digits = left.precision + right.precision;
  const int32_t scale = left.scale + right.scale;
  if (fitsWord(left) && fitsWord(right)) [[likely]] {
    return Decimal{Int128{static_cast<int64_t>(left.unscaled)} * static_cast<int64_t>(right.unscaled),
                   std::min(digits, kMaxDigits), scale};
  }
  if (digits > kMaxDigits) return std::nullopt;
  return Decimal{left.unscaled * right.unscaled, digits, scale};
}

inline std::optional<Decimal> roundedQuotient(Decimal left, Decimal right, int32_t scale) {
  const int32_t shift = scale + right.scale - left.scale;
  if (shift < 0 || right.unscaled == 0) return std::nullopt;
  // With a dividend of 38 digits it could show that Flink rounds twice.
  const auto dividend = rescale(left, {kMaxDigits - 1, left.scale + shift});
  if (!dividend) return std::nullopt;
  return Decimal{divideRounded(dividend->unscaled, right.unscaled), left.precision + shift, scale};
}

inline std::optional<Decimal> exactRemainder(Decimal left, Decimal right) {
  const int32_t scale = std::max(left.scale, right.scale);
  const int32_t digits = std::min(left.precision - left.scale, right.precision - right.scale) + scale;
  const auto dividend = rescale(left, {kMaxDigits, scale});
  const auto divisor = rescale(right, {kMaxDigits, scale});
  if (!dividend || !divisor || right.unscaled == 0) return std::nullopt;
  const Int128 quotient = divideTowardZero(dividend->unscaled, divisor->unscaled);
  return Decimal{dividend->unscaled - quotient * divisor->unscaled, digits, scale};
}

/// The opposite.
HEADRACE_SCALAR(Names("-"), Returns::FirstArgument)
inline Decimal negate(Decimal value) { return {-value.unscaled, value.precision, value.scale}; }

/// The number without its sign.
HEADRACE_SCALAR(Names("ABS"), Returns::FirstArgument)
inline Decimal absolute(Decimal value) { return value.unscaled < 0 ? negate(value) : value; }

/// The exact sum. A DECIMAL result with more than 38 digits gives up places, down to six, and is rounded; one
/// that is still too large is an error.
HEADRACE_SCALAR(Names("+"), Returns::DecimalSum, Example("0.1 + 0.25", "0.35"))
inline Fallible<Decimal> add(Context& context, Decimal left, Decimal right, ResultType type) {
  if (left.scale == type.scale && right.scale == type.scale && type.precision == kMaxDigits) {
    // As in SUM. Below 2^126 a sum has at most 38 digits, and one that has wrapped around is not below that.
    const auto sum = static_cast<Int128>(static_cast<UInt128>(left.unscaled) + right.unscaled);
    const auto high = static_cast<int64_t>(sum >> 64);
    if (int64_t twice = 0; !__builtin_add_overflow(high, high, &twice)) [[likely]] {
      return Decimal{sum, type.precision, type.scale};
    }
    return finishDecimal(context, std::nullopt, DecimalOperator::Add, left, right, type);
  }
  return finishDecimal(context, exactSum(left, right), DecimalOperator::Add, left, right, type);
}

/// The difference.
HEADRACE_SCALAR(Names("-"), Returns::DecimalSum)
inline Fallible<Decimal> subtract(Context& context, Decimal left, Decimal right, ResultType type) {
  return finishDecimal(context, exactSum(left, negate(right)), DecimalOperator::Subtract, left, right, type);
}

/// The product, with the places of both factors.
HEADRACE_SCALAR(Names("*"), Returns::DecimalProduct, Example("1.5 * 0.20", "0.300"))
inline Fallible<Decimal> multiply(Context& context, Decimal left, Decimal right, ResultType type) {
  return finishDecimal(context, exactProduct(left, right), DecimalOperator::Multiply, left, right, type);
}

/// The quotient, to at least six places. Dividing by zero is an error.
HEADRACE_SCALAR(Names("/"), Returns::DecimalQuotient, Example("2.0 / 3.0", "0.666667"))
inline Fallible<Decimal> divide(Context& context, Decimal left, Decimal right, ResultType type) {
  return finishDecimal(context, roundedQuotient(left, right, type.scale), DecimalOperator::Divide, left,
                       right, type);
}

/// What division leaves, with the sign of the dividend. Dividing by zero is an error.
HEADRACE_SCALAR(Names("MOD", "%"), Returns::Remainder, Example("MOD(7.5, 2)", "1.5"))
inline Fallible<Decimal> modulo(Context& context, Decimal left, Decimal right, ResultType type) {
  return finishDecimal(context, exactRemainder(left, right), DecimalOperator::Modulo, left, right, type);
}

}  // namespace headrace::rt
