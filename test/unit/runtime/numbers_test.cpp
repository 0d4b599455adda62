#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdlib>
#include <set>

#include "runtime/functions/cast_number.h"
#include "runtime/functions/chance.h"
#include "runtime/functions/math.h"
#include "runtime/functions/rounding.h"
#include "runtime/values/decimal_wide.h"
#include "test/unit/runtime/samples.h"

namespace headrace::rt {
namespace {

class Numbers : public testing::Test, public Samples {
 public:
  Context context;

  /// Rich in the words that make long division correct its guess.
  UInt256 wide(int words) {
    UInt256 value = 0;
    while (words-- > 0)
      value = value << 64 | pick<uint64_t>({0, 1, ~0ULL, ~1ULL, 1ULL << 63, bits(), bits() >> 40});
    return value;
  }

  /// A short decimal number, or one of its neighbours.
  double nearShortNumber() {
    const double value = nearestDouble(static_cast<int64_t>(bits()) >> between(15, 62), between(0, 20));
    return std::nextafter(value, pick({value, value, HUGE_VAL, -HUGE_VAL}));
  }
};

TEST_F(Numbers, WideDivisionUndoesMultiplication) {
  for (int round = 0; round < 50'000; ++round) {
    const UInt256 dividend = wide(between(1, 4));
    const auto divisor = static_cast<UInt128>(wide(between(1, 2)));
    if (divisor == 0) continue;
    const auto [quotient, rest] = divideWide(dividend, divisor);
    ASSERT_TRUE(rest < divisor && quotient <= dividend && quotient * divisor + rest == dividend) << round;
  }
}

TEST_F(Numbers, DecimalsBecomeTheNearestDouble) {
  for (int round = 0; round < 20'000; ++round) {
    const Decimal value = decimal();
    ASSERT_EQ(nearestDouble(value.unscaled, value.scale), std::strtod(toString(value).c_str(), nullptr))
        << toString(value);
  }
  // Just past halfway between 2^53 and the next double.
  EXPECT_EQ(nearestDouble(((Int128{1} << 53) + 1) * kPowersOfTen[20] + 1, 20), 0x1p53 + 2);
}

TEST_F(Numbers, PrintedAsByJava17) {
  EXPECT_EQ(toString(2e23), "1.9999999999999998E23");
  EXPECT_EQ(toString(1e23), "9.999999999999999E22");
  EXPECT_EQ(toString(0x1p-44), "5.6843418860808015E-14");
  EXPECT_EQ(toString(0x1p64), "1.8446744073709552E19");
  EXPECT_EQ(toString(0x1p-1074), "4.9E-324");
  EXPECT_EQ(toString(0x1p-1073), "1.0E-323");
  EXPECT_EQ(toString(-0x1p-149F), "-1.4E-45");
  for (int round = 0; round < 20'000; ++round) {
    const double value = std::scalbn(1 + pick({0.0, std::scalbn(bits(), -64)}),
                                     pick({between(-1074, 1022), between(50, 140)}));
    ASSERT_EQ(std::strtod(toString(value).c_str(), nullptr), value);
  }
}

TEST_F(Numbers, ShortCutsAgreeWithThePrintedDigits) {
  for (int round = 0; round < 50'000; ++round) {
    const double value = nearShortNumber();
    const int places = between(-2, 20);
    const Decimal kept = truncateToPlaces(roundToPlaces(printedDigits(value), 18), places);
    ASSERT_EQ(toString(truncateTo(value, places, {})), toString(nearestDouble(kept.unscaled, kept.scale)))
        << toString(value) << " to " << places;
    ASSERT_EQ(roundTo(value, places), roundPrintedDigits(value, places))
        << toString(value) << " to " << places;
    const ResultType type = decimalType();
    const Fallible<Decimal> cast = castToDecimal(context, value, type);
    const std::optional<Decimal> expected = rescale(printedDigits(value), type);
    ASSERT_TRUE(expected ? cast.ok() && (*cast).unscaled == expected->unscaled : !cast.ok())
        << toString(value);
  }
}

TEST_F(Numbers, TruncationAtTheLimits) {
  EXPECT_EQ(truncateTo(INT64_MIN, -18, {}), -9'000'000'000'000'000'000);
  EXPECT_EQ(truncateTo(INT64_MAX, INT32_MIN, {}), 0);
  EXPECT_EQ(truncateTo<int8_t>(-128, -1, {}), -120);
  EXPECT_EQ(truncateTo(1.2345e300, -298, {}), 1.23e300);
  EXPECT_EQ(truncateTo(1.2345e30, -28, {}), 1.23e30);
  EXPECT_EQ(truncateTo(-HUGE_VAL, 2, {}), -HUGE_VAL);
  EXPECT_EQ(toString(truncateTo(Decimal{-12345, 9, 3}, 1, {9, 3})), "-12.300");
  EXPECT_EQ(toString(truncateTo(Decimal{kPowersOfTen[38] - 1, 38, 38}, INT32_MIN, {1, 0})), "0");
}

TEST_F(Numbers, OwnFormulasAreNextToTheLibrarys) {
  const auto isNear = [](double ours, double theirs) {
    return (std::isnan(ours) && std::isnan(theirs)) ||
           std::abs(Int128{std::bit_cast<int64_t>(ours)} - std::bit_cast<int64_t>(theirs)) <= 2;
  };
  const auto any = [&] {
    const double size = std::scalbn(bits(), pick({-64, -64, between(-70, -54), between(-1140, 960)}));
    return pick({size, size, size, size, 0.0, 1.0, 710.4, HUGE_VAL, double{NAN}}) * pick({1, -1});
  };
  for (int round = 0; round < 50'000; ++round) {
    const double x = any();
    const double y = any();
    ASSERT_TRUE(isNear(arcSine(x), std::asin(x)) && isNear(arcCosine(x), std::acos(x)) &&
                isNear(arcTangent(x), std::atan(x)) && isNear(angleOfPoint(y, x), std::atan2(y, x)) &&
                isNear(hyperbolicSine(x), std::sinh(x)) && isNear(hyperbolicCosine(x), std::cosh(x)) &&
                isNear(commonLogarithm(x), std::log10(x)))
        << toString(x) << ", " << toString(y);
  }
  for (int digits = 0; digits < std::ssize(kDoublePowersOfTen); ++digits) {
    EXPECT_EQ(commonLogarithm(kDoublePowersOfTen[digits]), digits);
  }
}

TEST_F(Numbers, ChanceCoversItsRange) {
  std::set<int32_t> faces;
  for (int round = 0; round < 1000; ++round) {
    faces.insert(*randomInteger(context, 6));
    const double fraction = randomFraction();
    ASSERT_TRUE(fraction >= 0 && fraction < 1);
  }
  EXPECT_EQ(faces, (std::set{0, 1, 2, 3, 4, 5}));
  EXPECT_FALSE(randomInteger(context, 1, 0).ok());
  EXPECT_EQ(context.error(), "the bound of RAND_INTEGER must be positive, not 0");
}

}  // namespace
}  // namespace headrace::rt
