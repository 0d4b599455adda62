#include "ir/typing.h"

#include <gtest/gtest.h>

#include <array>

namespace headrace::ir {
namespace {

const Type kTiny(TypeKind::TinyInt);
const Type kInt = Type::integer();
const Type kBig = Type::bigint();
const Type kFloat(TypeKind::Float);
const Type kDouble(TypeKind::Double);
const Type kString = Type::string();
const Type kDate(TypeKind::Date);
const Type kTimestamp(TypeKind::Timestamp, 3);
const Type kNull;

Type decimal(int precision, int scale) { return Type::decimal(precision, scale); }
Type fixed(int length) { return Type(TypeKind::Char, length); }
ExprPtr column(const Type& type) { return makeColumn({{"c", type}}, 0); }

/// The type of what `build` gives, or the message that it throws.
template <class Build>
std::string outcome(Build build) {
  try {
    return build()->type.toString();
  } catch (const Diagnostic& diagnostic) {
    return diagnostic.message();
  }
}

std::string call(std::string_view name, std::initializer_list<Type> types) {
  Exprs arguments;
  for (const Type& type : types) arguments.push_back(column(type));
  return outcome([&] { return resolveCall(name, arguments, {}); });
}

std::string casting(const Type& from, const Type& to) {
  return outcome([&] { return cast(column(from), to, {}); });
}

std::string common(std::initializer_list<Type> types) {
  const std::optional<Type> type = commonType(types);
  return type ? type->toString() : "none";
}

TEST(Typing, NumbersWidenToTheNearestOverload) {
  EXPECT_EQ(call("+", {kTiny, kTiny}), "TINYINT");
  EXPECT_EQ(call("*", {kTiny.notNull(), kBig.notNull()}), "BIGINT NOT NULL");
  EXPECT_EQ(call("+", {kBig, kFloat}), "FLOAT");
  EXPECT_EQ(call("*", {kFloat, kDouble}), "DOUBLE");
  EXPECT_EQ(call("/", {decimal(8, 2), kFloat}), "DOUBLE");
  EXPECT_EQ(call("+", {kNull, kTiny}), "TINYINT");
  EXPECT_EQ(call("ABS", {kNull}), "INT");
  EXPECT_EQ(call("SUBSTR", {fixed(4), kTiny, kNull}), "VARCHAR(4)");
}

TEST(Typing, DecimalResults) {
  EXPECT_EQ(call("+", {decimal(8, 2), decimal(5, 3)}), "DECIMAL(10, 3)");
  EXPECT_EQ(call("-", {kBig, decimal(8, 2)}), "DECIMAL(22, 2)");
  EXPECT_EQ(call("+", {decimal(38, 10), decimal(20, 4)}), "DECIMAL(38, 9)");
  EXPECT_EQ(call("-", {decimal(38, 0), decimal(20, 4)}), "DECIMAL(38, 4)");
  EXPECT_EQ(call("*", {decimal(8, 2), kInt}), "DECIMAL(19, 2)");
  EXPECT_EQ(call("*", {decimal(30, 20), decimal(9, 3)}), "DECIMAL(38, 21)");
  EXPECT_EQ(call("/", {decimal(8, 2), decimal(5, 3)}), "DECIMAL(17, 8)");
  EXPECT_EQ(call("/", {kInt, decimal(38, 10)}), "DECIMAL(38, 18)");
  EXPECT_EQ(call("FLOOR", {decimal(8, 2)}), "DECIMAL(8, 0)");
  EXPECT_EQ(call("ROUND", {decimal(7, 3)}), "DECIMAL(5, 0)");
  EXPECT_EQ(call("ROUND", {decimal(7, 3), kInt}), "DECIMAL(7, 3)");
  const auto rounded = [](const ExprPtr& places) {
    return resolveCall("ROUND", {column(decimal(9, 3)), places}, {})->type;
  };
  const ExprPtr two = makeLiteral(kTiny, int64_t{2});
  EXPECT_EQ(rounded(two), decimal(9, 2));
  EXPECT_EQ(rounded(resolveCall("-", {two}, {})), decimal(7, 0));
}

TEST(Typing, AWholeRemainderHasItsDivisorsType) {
  EXPECT_EQ(call("MOD", {kBig, kInt}), "INT");
  EXPECT_EQ(call("%", {decimal(5, 0), kBig}), "BIGINT");
  EXPECT_EQ(call("MOD", {decimal(38, 0), decimal(10, 0)}), "DECIMAL(10, 0)");
  EXPECT_EQ(call("MOD", {decimal(38, 10), kInt}), "DECIMAL(20, 10)");
  EXPECT_EQ(call("MOD", {kDouble, kInt}), "DOUBLE");
}

TEST(Typing, TextAndTimeResults) {
  EXPECT_EQ(call("||", {fixed(4), fixed(2)}), "CHAR(6)");
  EXPECT_EQ(call("||", {kString, kString}), "STRING");
  EXPECT_EQ(call("CONCAT", {fixed(4), kNull, kString}), "STRING");
  EXPECT_EQ(call("UPPER", {fixed(4)}), "CHAR(4)");
  EXPECT_EQ(call("LIKE", {kString, kString, fixed(1)}), "BOOLEAN");
  EXPECT_EQ(call("+", {Type(TypeKind::IntervalMillis), kTimestamp}), "TIMESTAMP(3)");
}

TEST(Typing, ComparisonsReadTextAsTheOtherSide) {
  const auto compared = [](std::string_view name, const Type& left, const Type& right) {
    return resolveCall(name, {column(left), column(right)}, {})->operands.front()->type;
  };
  EXPECT_EQ(compared("=", kString, kDate), kDate);
  EXPECT_EQ(compared("<", kString, kTiny), kBig);
  EXPECT_EQ(compared("<", kDate, kTimestamp), kTimestamp);
  EXPECT_EQ(compared("=", kInt, decimal(8, 2)), decimal(10, 0));
  EXPECT_EQ(call("=", {kInt, kString}),
            "cannot compare INT with STRING; CAST one of them to the other's type");
}

TEST(Typing, RefusedCalls) {
  EXPECT_EQ(call("||", {kDate, kDouble}),
            "cannot apply '||' to DATE and DOUBLE; it joins two texts, so CAST a value to STRING first");
  EXPECT_EQ(call("SUBSTRING", {kString}),
            "cannot apply SUBSTRING to STRING; it takes (STRING, BIGINT) or (STRING, BIGINT, BIGINT)");
  EXPECT_EQ(call("CONCAT", {}), "cannot apply CONCAT to no arguments; it takes (STRING, ...)");
  EXPECT_EQ(call("ROUND", {kString}), "cannot apply ROUND to STRING; it takes (a number) or (a number, INT)");
  EXPECT_EQ(call("UPER", {kString}), "unknown function 'UPER'; did you mean 'UPPER'?");
  EXPECT_EQ(call("MAP_KEYS", {Type::array(kInt)}), "cannot apply MAP_KEYS to ARRAY<INT>; it takes (MAP)");
  EXPECT_EQ(call("ARRAY_CONTAINS", {Type::array(kInt), kDate}),
            "ARRAY_CONTAINS mixes ARRAY<INT> with DATE; CAST one of them");
  EXPECT_EQ(call("ARRAY_SORT", {Type::array(Type::multiset(kInt))}),
            "ARRAY_SORT needs values that have an order, but this is ARRAY<MULTISET<INT>>");
  EXPECT_TRUE(isScalarFunction("MD5") && isScalarFunction("CEILING"));
  EXPECT_FALSE(isScalarFunction("$READ_TEXT") || isScalarFunction("CAST") || isScalarFunction("SUM"));
}

TEST(Typing, CollectionResults) {
  const Type numbers = Type::array(kInt.notNull()).notNull();
  EXPECT_EQ(call("ARRAY_APPEND", {numbers, kNull}), "ARRAY<INT> NOT NULL");
  EXPECT_EQ(call("ARRAY_APPEND", {numbers, kBig.notNull()}), "ARRAY<BIGINT NOT NULL> NOT NULL");
  EXPECT_EQ(call("ARRAY_CONCAT", {Type::array(fixed(2)), kNull, Type::array(fixed(3))}), "ARRAY<VARCHAR(3)>");
  EXPECT_EQ(call("ARRAY_MAX", {numbers}), "INT");
  EXPECT_EQ(call("MAP_ENTRIES", {Type::map(kDate, numbers)}),
            "ARRAY<ROW<`key` DATE, `value` ARRAY<INT NOT NULL> NOT NULL>>");
  EXPECT_EQ(call("CARDINALITY", {kNull}), "INT");
}

TEST(Typing, Casts) {
  const ExprPtr number = column(kInt.notNull());
  EXPECT_EQ(cast(number, kInt, {}), number);
  EXPECT_EQ(casting(kInt.notNull(), fixed(5)), "CHAR(5) NOT NULL");
  EXPECT_EQ(casting(kNull, Type::array(kInt)), "ARRAY<INT>");
  EXPECT_EQ(casting(kDate, Type::boolean()), "cannot cast DATE to BOOLEAN");
  EXPECT_EQ(casting(kInt, Type::array(kInt)), "cannot cast INT to ARRAY<INT>");
  EXPECT_EQ(casting(kBig, kTimestamp),
            "cannot cast BIGINT to TIMESTAMP(3); use TO_TIMESTAMP_LTZ(number, precision)");
  EXPECT_EQ(casting(Type::array(kDate), Type::array(kInt)), "cannot cast DATE to INT");
  EXPECT_EQ(casting(Type::array(kInt), Type::array(kBig.notNull())), "ARRAY<BIGINT>");
  EXPECT_EQ(casting(Type::row({{"a", kInt}}), Type::row({{"b", kString}})), "ROW<`b` STRING>");
  EXPECT_EQ(casting(Type::row({{"a", kInt}}), Type::row({})), "cannot cast ROW<`a` INT> to ROW<>");

  const ExprPtr attempt = tryCast(column(kString.notNull()), kInt, {});
  EXPECT_TRUE(attempt->type.nullable() && !mayFail(*attempt));
}

TEST(Typing, CommonTypes) {
  EXPECT_EQ(common({kInt, decimal(4, 3), decimal(7, 2)}), "DECIMAL(13, 3)");
  EXPECT_EQ(common({decimal(38, 30), kBig}), "DECIMAL(38, 19)");
  EXPECT_EQ(common({decimal(9, 3), kFloat}), "DOUBLE");
  EXPECT_EQ(common({fixed(3).notNull(), fixed(5).notNull()}), "VARCHAR(5) NOT NULL");
  EXPECT_EQ(common({kNull, fixed(3).notNull()}), "CHAR(3)");
  EXPECT_EQ(common({kTimestamp, Type(TypeKind::Timestamp, 9)}), "TIMESTAMP(9)");
  EXPECT_EQ(common({Type::row({{"a", kInt}}), Type::row({{"b", kDouble}})}), "ROW<`a` DOUBLE>");
  EXPECT_EQ(common({kInt, kString, kInt}), "none");
  EXPECT_EQ(common({kDate, kTimestamp}), "none");
}

TEST(Typing, Assignment) {
  EXPECT_TRUE(isAssignable(kInt, kBig) && isAssignable(kDouble, decimal(5, 2)) &&
              isAssignable(fixed(3), kString));
  EXPECT_TRUE(isAssignable(Type::row({{"a", kNull}}), Type::row({{"b", kDate}})));
  EXPECT_FALSE(isAssignable(kBig, kInt) || isAssignable(kInt, kString) || isAssignable(kDouble, kFloat));
  EXPECT_FALSE(isAssignable(Type::row({{"a", kBig}}), Type::row({{"a", kInt}})));
}

TEST(Typing, OverloadsAreFoundByTheirRuntimeKinds) {
  const Function* read = findOverload("$READ_TEXT", std::array{TypeKind::Char}, TypeKind::Date);
  ASSERT_NE(read, nullptr);
  EXPECT_EQ(read->symbol, "hr_readText_VarChar_to_Date");
  EXPECT_TRUE(read->returnsNull && !read->mayFail && read->effects == Effects::Pure);
  EXPECT_EQ(&builtinFunctions()[read->index], read);
  EXPECT_EQ(findOverload("+", std::array{TypeKind::Int, TypeKind::BigInt}, TypeKind::BigInt), nullptr);
}

}  // namespace
}  // namespace headrace::ir
