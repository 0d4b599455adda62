#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "runtime/functions/arithmetic.h"
#include "runtime/functions/cast_number.h"
#include "runtime/functions/cast_text.h"
#include "runtime/functions/comparison.h"
#include "runtime/functions/decimal_arithmetic.h"
#include "runtime/functions/letter_case.h"
#include "runtime/functions/like.h"
#include "runtime/functions/rounding.h"
#include "runtime/functions/strings.h"
#include "runtime/functions/time_arithmetic.h"
#include "runtime/functions/time_casts.h"
#include "runtime/functions/trim.h"
#include "runtime/prepared.h"
#include "test/unit/runtime/samples.h"

namespace headrace::rt {
namespace {

constexpr ResultType kString{INT32_MAX, 0};

class Functions : public testing::Test, public Samples {
 public:
  Context context;

  template <class T>
  std::string outcome(Fallible<T> result) {
    return result.ok() ? toString(*result) : context.error();
  }

  /// A DECIMAL literal.
  Decimal exact(std::string_view spelt) {
    const size_t point = spelt.find('.');
    const auto scale = static_cast<int32_t>(point == std::string_view::npos ? 0 : spelt.size() - point - 1);
    return *parseAnyDecimal(text(spelt), {std::min(static_cast<int32_t>(spelt.size()), kMaxDigits), scale});
  }

  Cell textCell(std::string_view value, bool constant = false) {
    Cell cell{.constant = constant};
    storeCell(cell, text(value));
    return cell;
  }
};

TEST_F(Functions, IntegersWrapAndNeverTrap) {
  EXPECT_EQ(add(INT32_MAX, 1), INT32_MIN);
  EXPECT_EQ(multiply<int16_t>(-300, 300), -24464);
  EXPECT_EQ(absolute(INT64_MIN), INT64_MIN);
  EXPECT_EQ(outcome(divide<int64_t>(context, INT64_MIN, -1)), "-9223372036854775808");
  EXPECT_EQ(outcome(modulo(context, INT32_MIN, -1)), "0");
  EXPECT_EQ(outcome(modulo(context, -17, 5)), "-2");
  EXPECT_EQ(outcome(divide(context, 10, 0)), "division by zero: cannot divide 10 by 0");
}

// Decimal arithmetic as BigDecimal does it, with every number at full width and no short cut.
using Big = _BitInt(640);

struct BigDecimal {
  Big unscaled;
  int scale;
};

Big quotientOf(Big dividend, Big divisor) { return dividend / divisor; }
Big sizeOf(Big value) { return value < 0 ? -value : value; }

Big power(int digits) {
  static const auto kPowers = powersOfTen<Big, 190>();
  return kPowers.at(digits);
}

Big atScale(BigDecimal value, int scale) {
  if (scale >= value.scale) return value.unscaled * power(scale - value.scale);
  const Big half = 5 * power(value.scale - scale - 1);
  return quotientOf(value.unscaled + (value.unscaled < 0 ? -half : half), 2 * half);
}

BigDecimal quotientOf38Digits(BigDecimal left, BigDecimal right) {
  const BigDecimal precise{quotientOf(left.unscaled * power(80), right.unscaled),
                           left.scale - right.scale + 80};
  int digits = kMaxDigits;
  while (sizeOf(precise.unscaled) >= power(digits)) ++digits;
  const int scale = precise.scale - (digits - kMaxDigits);
  return {atScale(precise, scale), scale};
}

TEST_F(Functions, DecimalsAgreeWithWideArithmetic) {
  for (int round = 0; round < 4000; ++round) {
    const Decimal left = decimal();
    const Decimal right = decimal();
    const ResultType type = pick({decimalType(), ResultType{kMaxDigits, between(0, 10)}});
    const auto check = [&](const char* name, Fallible<Decimal> result, BigDecimal precise) {
      const Big expected = atScale(precise, type.scale);
      const bool fits = sizeOf(expected) < power(type.precision);
      EXPECT_TRUE(result.ok() == fits && (!fits || (*result).unscaled == expected))
          << toString(left) << name << toString(right) << " as " << type.precision << ", " << type.scale
          << ": " << outcome(result);
    };
    const int scale = std::max(left.scale, right.scale);
    const BigDecimal first{left.unscaled, left.scale};
    const BigDecimal second{right.unscaled, right.scale};
    const Big a = atScale(first, scale);
    const Big b = atScale(second, scale);
    check(" + ", add(context, left, right, type), {a + b, scale});
    check(" - ", subtract(context, left, right, type), {a - b, scale});
    check(" * ", multiply(context, left, right, type),
          {first.unscaled * second.unscaled, left.scale + right.scale});
    check(" cast, not ", castToDecimal(context, left, type), first);
    if (b != 0) {
      check(" / ", divide(context, left, right, type), quotientOf38Digits(first, second));
      check(" % ", modulo(context, left, right, type), {a - quotientOf(a, b) * b, scale});
    }
    const int places = between(-42, 42);
    check(" rounded, not ", roundTo(context, left, places, type), {atScale(first, places), places});
    EXPECT_EQ(isLess(left, right), a < b);
    EXPECT_EQ(isEqual(left, right), a == b);
    const Big whole = quotientOf(first.unscaled, power(left.scale));
    const Big rest = first.unscaled - whole * power(left.scale);
    EXPECT_TRUE(roundDown(left).unscaled == whole - (rest < 0) &&
                roundUp(left).unscaled == whole + (rest > 0));
    if (HasFailure()) return;
  }
}

TEST_F(Functions, DecimalErrorsNameTheValues) {
  EXPECT_EQ(outcome(add(context, exact("99.5"), exact("0.5"), {3, 1})),
            "99.5 + 0.5 does not fit in DECIMAL(3, 1)");
  EXPECT_EQ(outcome(modulo(context, exact("1.50"), exact("0.0"), {3, 2})),
            "division by zero: cannot divide 1.50 by 0");
  EXPECT_EQ(outcome(castToDecimal(context, 1000, {4, 2})), "1000 does not fit in DECIMAL(4, 2)");
  EXPECT_EQ(outcome(castToDecimal(context, NAN, {4, 2})), "NaN does not fit in DECIMAL(4, 2)");
  EXPECT_EQ(outcome(roundTo(context, exact("99"), -1, {2, 0})),
            "ROUND(99, -1) does not fit in DECIMAL(2, 0)");
}

TEST_F(Functions, RoundingGoesByThePrintedDigits) {
  EXPECT_EQ(roundTo(1.005, 2), 1.01);
  EXPECT_EQ(roundTo(-300.675, -2), -300.0);
  EXPECT_EQ(roundTo(300.675, INT32_MAX), 300.675);
  EXPECT_EQ(roundTo(1e308, INT32_MIN), 0.0);
  EXPECT_EQ(roundTo(HUGE_VAL, 2), HUGE_VAL);
  EXPECT_EQ(toString(roundToWhole(-0.1F)), "0.0");
  EXPECT_EQ(roundTo(-1255, -1), -1260);
  EXPECT_EQ(roundTo(INT64_MAX, INT32_MIN), 0);
  for (int round = 0; round < 20'000; ++round) {
    const Decimal digits{static_cast<int64_t>(bits()) >> between(15, 60), 15, between(0, 8)};
    const int places = between(-2, 8);
    const Decimal rounded = roundToPlaces(digits, places);
    ASSERT_EQ(roundTo(toDouble(digits), places), nearestDouble(rounded.unscaled, rounded.scale))
        << toString(digits);
  }
}

TEST_F(Functions, CastsOfNumbers) {
  EXPECT_EQ((castNumber<double, int32_t>(3e9)), INT32_MAX);
  EXPECT_EQ((castNumber<float, int64_t>(-INFINITY)), INT64_MIN);
  EXPECT_EQ((castNumber<double, int64_t>(NAN)), 0);
  EXPECT_EQ((castNumber<double, int8_t>(300.675)), 44);
  EXPECT_EQ((castNumber<double, int16_t>(3e12)), -1);
  EXPECT_EQ((castNumber<Decimal, int32_t>(exact("1250000000000.9"))), 164516864);
  EXPECT_TRUE((castNumber<Decimal, bool>(exact("0.5"))));
  EXPECT_EQ(outcome(castToDecimal(context, 0.045, {6, 2})), "0.05");
  EXPECT_EQ(outcome(castToDecimal(context, 0.1F, {20, 15})), "0.100000001490116");
  EXPECT_EQ(outcome(castToDecimal(context, 1e-300, {6, 2})), "0.00");
  EXPECT_EQ(outcome(castToDecimal(context, true, {3, 1})), "1.0");
}

TEST_F(Functions, CastsOfText) {
  EXPECT_EQ(castText(text("crème"), {3, 0}).view(), "crè");
  EXPECT_EQ(padText(context, text("水車"), {4, 0}).view(), "水車  ");
  EXPECT_EQ(castToText(context, 1255, {2, 0}).view(), "12");
  EXPECT_EQ(castToText(context, false, kString).view(), "FALSE");
  EXPECT_EQ(outcome(castFromText<int32_t>(context, text("leek"), {})), "cannot cast 'leek' to INT");
  EXPECT_EQ(outcome(castFromText<Decimal>(context, text("300"), {3, 1})),
            "cannot cast '300' to DECIMAL(3, 1)");
}

TEST_F(Functions, TimesBefore1970RoundTowardsThePast) {
  const Timestamp last{-1, 999'999, 9};
  EXPECT_EQ(toString(castToDate(last)), "1969-12-31");
  EXPECT_EQ(toString(castToTime(last, {0, 0})), "23:59:59");
  EXPECT_EQ(castToTimestamp(last, {1, 0}).millis, -100);
  EXPECT_EQ(castToTimestamp(last, {5, 0}).nanos, 990'000);
  EXPECT_EQ(toString(subtractInterval(last, Millis{5000})), "1969-12-31 23:59:54.999999999");
  EXPECT_TRUE(isGreater(last, castToTimestamp(last, {3, 0})));
}

TEST_F(Functions, ComparisonsOfTextAndNan) {
  for (int round = 0; round < 5000; ++round) {
    const std::string start = joined({"a", "é"}, 14);
    const std::string left = start + joined({"a", "7", "é"}, 2);
    const std::string right = start + joined({"a", "7", "é"}, 2);
    ASSERT_EQ(isEqual(text(left), text(right)), left == right);
    ASSERT_EQ(isAtLeast(text(left), text(right)), left >= right);
  }
  EXPECT_TRUE(isUnequal(NAN, NAN));
  EXPECT_FALSE(isAtLeast(NAN, 1.0F));
  EXPECT_TRUE(isEqual(0.0, -0.0));
}

TEST_F(Functions, SubstringAndTrim) {
  EXPECT_EQ(substring(text("Åsa går"), 0, 2)->view(), "Ås");
  EXPECT_EQ(substring(text("Åsa går"), -3, 2)->view(), "gå");
  EXPECT_EQ(substring(text("Åsa går"), 2, INT32_MAX)->view(), "sa går");
  EXPECT_EQ(substring(text("Åsa går"), INT32_MIN).view(), "");
  EXPECT_EQ(substring(text("Åsa går"), 8).view(), "");
  EXPECT_FALSE(substring(text("Åsa"), 1, -1));
  EXPECT_EQ(trimBoth(text("  \ta b ")).view(), "\ta b");
  EXPECT_EQ(trimBoth(text("·-點·"), text("-·")).view(), "點");
  EXPECT_EQ(trimStart(text("éè"), text("è")).view(), "éè");
  EXPECT_EQ(trimEnd(text("aa"), text("")).view(), "aa");
}

TEST_F(Functions, LetterCaseAsInJava) {
  EXPECT_EQ(upper(context, text("`az{@AZ[ and more")).view(), "`AZ{@AZ[ AND MORE");
  EXPECT_EQ(lower(context, text("`az{@AZ[ AND MORE")).view(), "`az{@az[ and more");
  EXPECT_EQ(upper(context, text("Straße ǆǅﬁŉİıſ ᾳᾼẞ")).view(), "STRASSE ǄǄFIʼNİIS ΑΙΑΙẞ");
  EXPECT_EQ(lower(context, text("İ ΑΣ ΑΣΑ Σ Α.Σ ΑΣ.Α")).view(), "i\u0307 ας ασα σ α.ς ασ.α");
}

bool likeByBacktracking(std::string_view text, std::string_view pattern) {
  if (pattern.empty()) return text.empty();
  if (pattern.front() == '%' && likeByBacktracking(text, pattern.substr(1))) return true;
  if (text.empty()) return false;
  const std::string_view rest = text.substr(text.starts_with("é") ? 2 : 1);
  if (pattern.front() == '%') return likeByBacktracking(rest, pattern);
  if (pattern.front() == '_') return likeByBacktracking(rest, pattern.substr(1));
  if (pattern.front() == '!') pattern.remove_prefix(1);
  return text.front() == pattern.front() && likeByBacktracking(text.substr(1), pattern.substr(1));
}

TEST_F(Functions, LikeAgreesWithBacktracking) {
  for (int round = 0; round < 30'000; ++round) {
    const std::string pattern = joined({"a", "a", "é", "%", "%", "%", "_", "_", "!%", "!!"}, 6);
    const std::string value = joined({"a", "a", "a", "é", "é", "%", "!"}, 8);
    ASSERT_EQ(LikePattern(pattern, "!").matches(text(value)), likeByBacktracking(value, pattern))
        << value << " LIKE " << pattern;
  }
}

TEST_F(Functions, LikeEscapes) {
  EXPECT_FALSE(LikePattern("a\\_c").matches(text("abc")));
  EXPECT_TRUE(LikePattern("a\\_c").matches(text("a_c")));
  EXPECT_TRUE(LikePattern("%\\%").matches(text("a\\b")));
  const auto escaped = [&](std::string_view pattern, std::string_view escape) {
    const LikePattern prepared(pattern, escape);
    return outcome(like(context, text("5%"), Prepared<LikePattern, 2>(prepared)));
  };
  EXPECT_EQ(escaped("_é%", "é"), "TRUE");
  EXPECT_EQ(escaped("5!", "!"), "in the LIKE pattern '5!', '!' must be followed by '%', '_' or itself");
  EXPECT_EQ(escaped("5", "!!"), "the ESCAPE of LIKE must be one character, not '!!'");
}

TEST_F(Functions, LikeNeverUndoesAChoice) {
  std::string pattern;
  for (int i = 0; i < 1000; ++i) pattern += "%a_";
  EXPECT_FALSE(LikePattern(pattern + "%b").matches(text(std::string(100'000, 'a'))));
}

TEST_F(Functions, StubsPassEveryKindOfParameter) {
  Cell texts[] = {{}, textCell("a"), textCell(""), textCell(std::string(40, 'b'))};
  ASSERT_TRUE((stub::call<Fallible<String>, Context&, Variadic<String>>(concat, {context, texts, 3})));
  EXPECT_EQ(loadCell<String>(texts[0]).view(), "a" + std::string(40, 'b'));

  const auto halve = [](std::optional<int32_t> value, Context& failures,
                        ResultType type) -> Fallible<std::optional<int32_t>> {
    if (!value) return std::nullopt;
    if (*value % 2 != 0) return failures.fail("odd");
    return *value / 2 + type.scale;
  };
  Cell cells[2] = {{.scale = 100}};
  const auto run = [&](std::optional<int32_t> value) {
    storeCell(cells[1], value);
    return stub::call<Fallible<std::optional<int32_t>>, std::optional<int32_t>, Context&, ResultType>(
        halve, {context, cells, 1});
  };
  EXPECT_TRUE(run(std::nullopt) && cells[0].null);
  EXPECT_TRUE(run(8) && loadCell<std::optional<int32_t>>(cells[0]) == 104);
  EXPECT_FALSE(run(7));
}

TEST_F(Functions, StubsPrepareOnlyWhatChanged) {
  struct Counted {
    explicit Counted(std::string_view /*text*/) {
      static int32_t made = 0;
      serial = ++made;
    }
    int32_t serial;
  };
  const auto serial = [&](std::string_view value, bool constant, int32_t site) {
    Cell cells[] = {{}, textCell(value, constant)};
    cells[1].site = site;
    stub::call<int32_t, Prepared<Counted>>([](Prepared<Counted> counted) { return counted->serial; },
                                           {context, cells, 1});
    return loadCell<int32_t>(cells[0]);
  };
  const int32_t first = serial("a", false, 0);
  EXPECT_EQ(serial("a", false, 0), first);
  EXPECT_EQ(serial("b", true, 5), first + 1);
  EXPECT_EQ(serial("b", false, 0), first + 2);
  EXPECT_EQ(serial("not even looked at", true, 5), first + 1);
}

}  // namespace
}  // namespace headrace::rt
