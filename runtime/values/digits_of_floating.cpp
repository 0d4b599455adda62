// The digits that Java 17 prints for a FLOAT or DOUBLE. They are the fewest that tell the number from its
// neighbours, but for the ranges in which Java is known to choose others.
#include <fmt/format.h>

#include <cmath>

#include "runtime/values/decimal.h"

namespace headrace::rt {
namespace {

Decimal withoutEndingZeros(int64_t digits, int32_t scale) {
  for (; digits % 10 == 0; digits /= 10) --scale;
  return {digits, 19, scale};
}

/// A whole number below 2^63 keeps its exact digits, less those that are worth less than a quarter of its
/// last bit.
template <Floating T>
Decimal wholeNumberDigits(T size) {
  const auto exact = static_cast<uint64_t>(size);
  const uint64_t quarterBit = std::bit_floor(exact) >> (std::numeric_limits<T>::digits + 1);
  int32_t dropped = 0;
  while (kPowersOfTen[dropped + 1] <= quarterBit) ++dropped;
  return withoutEndingZeros(static_cast<int64_t>(divideRounded(exact, kPowersOfTen[dropped])), -dropped);
}

/// odd * 2^twos * 5^fives.
struct Factors {
  uint64_t odd;
  int twos;
  int fives;

  /// At least as many as it has.
  int bits() const {
    constexpr double kBitsOfFive = 2.321928094887362;
    return (odd == 1 ? 0 : std::bit_width(odd)) + twos + static_cast<int>(std::ceil(fives * kBitsOfFive));
  }

  template <class Word>
  Word product() const {
    Word value = odd;
    for (int i = 0; i < fives; ++i) value *= 5;
    return value << twos;
  }
};

/// The number is `rest` / `unit` * 10^exponent. Whatever is within `margin` of `rest` stands for it.
struct Ratio {
  Factors rest;
  Factors unit;
  Factors margin;
  int32_t exponent;
};

template <class Word>
bool overflowed(Word value) {
  return value >> (8 * sizeof(Word) - 1) != 0;
}

/// Takes digits until they, or the next number of their length, are within the margin (Steele and White).
/// Where Java uses a machine word, which is signed and may overflow, so does this.
template <class Word>
Decimal generateDigits(const Ratio& ratio) {
  constexpr bool kOverflows = sizeof(Word) <= sizeof(uint64_t);
  const auto unit = ratio.unit.product<Word>();
  const Word whole = unit * 10;
  auto rest = ratio.rest.product<Word>();
  auto margin = ratio.margin.product<Word>();
  int32_t exponent = ratio.exponent;
  int64_t digits = 0;
  for (int32_t count = 1;; ++count) {
    for (digits *= 10; rest >= unit; rest -= unit) ++digits;
    rest *= 10;
    margin *= 10;
    const Word reach = rest + margin;
    const bool down = rest < margin;
    const bool up = overflowed(margin) || (kOverflows ? reach > whole && !overflowed(reach) : reach >= whole);
    if (count == 1) {
      if (digits == 0 && !up) --exponent;
      // With an exponent, a digit follows the point anyway.
      if (exponent < -3 || exponent >= 8) continue;
    }
    if (!down && !up) continue;
    const bool nearerUp = rest > whole - rest || (rest == whole - rest && digits % 2 != 0);
    return withoutEndingZeros(digits + (up && (!down || nearerUp)), count - 1 - ratio.exponent);
  }
}

/// `lastBit` is the power of two that the last bit of the number's type is worth.
Decimal generatedDigits(double size, int lastBit) {
  constexpr int kBits = std::numeric_limits<double>::digits;
  const int firstBit = std::ilogb(size);
  const double fraction = std::scalbn(size, -firstBit);
  const auto bits = static_cast<uint64_t>(std::scalbn(fraction, kBits - 1));
  const uint64_t odd = bits >> std::countr_zero(bits);
  // Java's guess at the logarithm, from its tangent at 1.5. It may be one too high.
  const auto exponent = static_cast<int32_t>(
      std::floor((fraction - 1.5) * 0.289529654 + 0.176091259 + firstBit * 0.301029995663981));

  const int restTwos = firstBit + 1 - std::bit_width(odd) - exponent;
  // Below a power of two the neighbour is nearer, and Java takes that margin for both sides.
  const int marginTwos = lastBit - (odd == 1 ? 2 : 1) - exponent;
  const int twos = std::max(-marginTwos, 0);
  const int fives = std::max(exponent, 0);
  const Ratio ratio{{odd, restTwos + twos, fives - exponent},
                    {1, twos, fives},
                    {1, marginTwos + twos, fives - exponent},
                    exponent};

  const int needed = std::max(ratio.rest.bits() + (odd == 1), Factors{1, twos + 1, fives + 1}.bits());
  if (needed < 32) return generateDigits<uint32_t>(ratio);
  if (needed < 64) return generateDigits<uint64_t>(ratio);
  return needed < 120 ? generateDigits<UInt128>(ratio) : generateDigits<unsigned _BitInt(896)>(ratio);
}

template <Floating T>
Decimal digitsOfSize(T size) {
  using Limits = std::numeric_limits<T>;
  using Bits = std::conditional_t<OneOf<T, float>, uint32_t, uint64_t>;
  if (size == 0) return {0, 1, 0};
  if (size >= T{1} / Limits::epsilon() && size < T{0x1p63}) return wholeNumberDigits(size);
  // Past 10^40, no number of 17 digits lies just halfway between two doubles.
  const bool isLarge = size >= T{0x1p63} && size < 1e40;
  const bool isPowerOfTwo = std::countr_zero(std::bit_cast<Bits>(size)) >= Limits::digits - 1;
  if (isLarge || isPowerOfTwo || size < Limits::min()) [[unlikely]] {
    return generatedDigits(size, std::max(std::ilogb(size) + 1, Limits::min_exponent) - Limits::digits);
  }
  // The digits as a number, where std::to_chars would give a text to be taken apart again.
  const auto shortest = fmt::detail::dragonbox::to_decimal(size);
  return {shortest.significand, 17, -shortest.exponent};
}

template <Floating T>
Decimal digitsOf(T value) {
  const Decimal digits = digitsOfSize(std::abs(value));
  return {withSign(digits.unscaled, value < 0), digits.precision, digits.scale};
}

}  // namespace

Decimal printedDigits(double value) { return digitsOf(value); }
Decimal printedDigits(float value) { return digitsOf(value); }

}  // namespace headrace::rt
