#include "runtime/functions/math.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

// Java calculates the inverse and hyperbolic functions by the formulas of Sun's fdlibm, and glibc's last
// digit differs from theirs for up to one number in six. So those formulas are here, with their coefficients,
// and the order of their operations matters. For the rest both are all but correctly rounded, and glibc
// serves.
namespace headrace::rt {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kPi = std::numbers::pi;
/// What kPi falls short of pi.
constexpr double kPiTail = 0x1.1a62633145c07p-53;

/// The coefficients begin with the constant one.
template <class... Rest>
constexpr double polynomial(double x, double first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return first;
  } else {
    return first + x * polynomial(x, rest...);
  }
}

/// asin(x) / x - 1, for x up to 0.5, from the square of x.
double arcSineExcess(double square) {
  return square *
         polynomial(square, 0x1.5555555555555p-3, -0x1.4d61203eb6f7dp-2, 0x1.9c1550e884455p-3,
                    -0x1.48228b5688f3bp-5, 0x1.9efe07501b288p-11, 0x1.23de10dfdf709p-15) /
         polynomial(square, 1, -0x1.33a271c8a2d4bp1, 0x1.02ae59c598ac8p1, -0x1.6066c1b8d0159p-1,
                    0x1.3b8c5b12e9282p-4);
}

/// Half the angle whose cosine is `size`, for a size from 0.5 to 1: `sine` + `excess`, or, more exactly,
/// `head` + `tail` + `excess`.
struct HalfAngle {
  explicit HalfAngle(double size)
      : square((1 - size) * 0.5),
        sine(__builtin_elementwise_sqrt(square)),
        excess(sine * arcSineExcess(square)),
        head(std::bit_cast<double>(std::bit_cast<uint64_t>(sine) >> 32 << 32)) {}

  double tail() const { return (square - head * head) / (sine + head); }

  double square;
  double sine;
  double excess;
  double head;
};

/// x - atan(x), for x up to 7/16.
double arcTangentShortfall(double x) {
  const double square = x * x;
  const double fourth = square * square;
  const double added = polynomial(fourth, 0x1.555555555550dp-2, 0x1.24924920083ffp-3, 0x1.745cdc54c206ep-4,
                                  0x1.10d66a0d03d51p-4, 0x1.97b4b24760debp-5, 0x1.0ad3ae322da11p-6);
  const double taken = polynomial(fourth, 0x1.999999998ebc4p-3, 0x1.c71c6fe231671p-4, 0x1.3b0f2af749a6dp-4,
                                  0x1.dde2d52defd9ap-5, 0x1.2b4442c6a6c2fp-5);
  return x * (square * added - fourth * taken);
}

/// The angle whose tangent is `rise` / `run`, as `head` + `tail`.
struct KnownAngle {
  double rise;
  double run;
  double head;
  double tail;
};

constexpr KnownAngle kKnownAngles[] = {{0, 1, 0, 0},
                                       {1, 2, 0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
                                       {1, 1, kPi / 4, kPiTail / 4},
                                       {1.5, 1, 0x1.f730bd281f69bp-1, 0x1.007887af0cbbdp-56},
                                       {1, 0, kPi / 2, kPiTail / 2}};

/// For an exponent from ln(2) / 2 to 709.7.
double fdlibmExponential(double exponent) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): Java rounds just so, and the exponent is positive
  const auto twos = static_cast<int64_t>(std::numbers::log2e * exponent + 0.5);
  const double head = exponent - static_cast<double>(twos) * 0x1.62e42feep-1;
  const double tail = static_cast<double>(twos) * 0x1.a39ef35793c76p-33;
  const double rest = head - tail;
  const double bend =
      rest - rest * rest *
                 polynomial(rest * rest, 0x1.555555555553ep-3, -0x1.6c16c16bebd93p-9, 0x1.1566aaf25de2cp-14,
                            -0x1.bbd41c5d26bf1p-20, 0x1.6376972bea4d0p-25);
  const double fraction = 1 - ((tail - rest * bend / (2 - bend)) - head);
  return std::bit_cast<double>(std::bit_cast<int64_t>(fraction) + (twos << 52));
}

/// From here on, sinh and cosh are both half the exponential.
constexpr double kFar = 22;

double halfExponential(double exponent) {
  if (exponent < 0x1.62e42p9) return 0.5 * fdlibmExponential(exponent);
  const double root = fdlibmExponential(0.5 * std::min(exponent, 1000.0));
  return 0.5 * root * root;
}

}  // namespace

double anyPower(double base, double exponent) {
  // In C this is 1.
  if (!std::isfinite(exponent) && std::abs(base) == 1) return kNan;
  return std::pow(base, exponent);
}

double exponential(double exponent) { return std::exp(exponent); }
double naturalLogarithm(double value) { return std::log(value); }
double sine(double radians) { return std::sin(radians); }
double cosine(double radians) { return std::cos(radians); }
double tangent(double radians) { return std::tan(radians); }
double hyperbolicTangent(double value) { return std::tanh(value); }

// Java's is all but correctly rounded, and glibc's is not. This is ln(m) = 2 atanh((m - 1) / (m + 1)) for an
// m near 1, with the leading terms in long double.
double commonLogarithm(double value) {
  if (!std::isnormal(value) || value < 0)
    return static_cast<double>(std::log10(static_cast<long double>(value)));
  const auto bits = std::bit_cast<int64_t>(value);
  const int64_t twos = (bits - std::bit_cast<int64_t>(std::numbers::sqrt2 / 2)) >> 52;
  const long double nearOne = std::bit_cast<double>(bits - (twos << 52));
  const long double ratio = (nearOne - 1) / (nearOne + 1);
  const auto square = static_cast<double>(ratio * ratio);
  const double fourth = square * square;
  const double series =
      square * polynomial(fourth, 1.0 / 3, 1.0 / 7, 1.0 / 11, 1.0 / 15, 1.0 / 19, 1.0 / 23) +
      fourth * polynomial(fourth, 1.0 / 5, 1.0 / 9, 1.0 / 13, 1.0 / 17, 1.0 / 21);
  const long double natural = twos * std::numbers::ln2_v<long double> + 2 * (ratio + ratio * series);
  return static_cast<double>(natural * std::numbers::log10e_v<long double>);
}

double arcSine(double value) {
  const double size = std::abs(value);
  if (size < 0.5) return value + value * arcSineExcess(value * value);
  const HalfAngle half(size);
  if (size >= 0x1.f3333p-1)
    return std::copysign(kPi / 2 - (2 * (half.sine + half.excess) - kPiTail / 2), value);
  const double small = 2 * half.excess - (kPiTail / 2 - 2 * half.tail());
  return std::copysign(kPi / 4 - (small - (kPi / 4 - 2 * half.head)), value);
}

double arcCosine(double value) {
  const double size = std::abs(value);
  if (size < 0.5) return kPi / 2 - (value - (kPiTail / 2 - value * arcSineExcess(value * value)));
  if (value == 1) return 0;
  const HalfAngle half(size);
  if (value < 0) return kPi - 2 * (half.sine + (half.excess - kPiTail / 2));
  return 2 * (half.head + (half.excess + half.tail()));
}

double arcTangent(double value) {
  const double size = std::min(std::abs(value), 0x1p66);
  const KnownAngle& near =
      kKnownAngles[(size >= 0.4375) + (size >= 0.6875) + (size >= 1.1875) + (size >= 2.4375)];
  const double rest = (near.run * size - near.rise) / (near.run + near.rise * size);
  return std::copysign(near.head - ((arcTangentShortfall(rest) - near.tail) - rest), value);
}

double angleOfPoint(double y, double x) {
  const double slope = std::abs(y / x);
  // The axes and the infinities have exact angles.
  if (!(slope > 0 && slope < 0x1p60)) return std::atan2(y, x);
  const double angle = arcTangent(slope);
  return std::copysign(x < 0 ? kPi - (angle - kPiTail) : angle, y);
}

double hyperbolicSine(double value) {
  return std::abs(value) >= kFar ? std::copysign(halfExponential(std::abs(value)), value) : std::sinh(value);
}

double hyperbolicCosine(double value) {
  const double size = std::abs(value);
  if (size >= kFar) return halfExponential(size);
  if (!(size >= 0x1.62e43p-2)) return std::cosh(size);
  const double grown = fdlibmExponential(size);
  return 0.5 * grown + 0.5 / grown;
}

}  // namespace headrace::rt
