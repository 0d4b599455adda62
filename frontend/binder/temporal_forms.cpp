#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/suggest.h"
#include "frontend/binder/conversions.h"
#include "frontend/binder/forms.h"
#include "ir/typing.h"

namespace headrace::frontend {
namespace {

/// What a unit is a multiple of.
enum class Scale : uint8_t { Months, Millis, Nanos, None };

struct Unit {
  std::string_view name;
  Scale scale;
  int64_t size;
};

constexpr int64_t kMillisPerDay = 86'400'000;

// clang-format off
constexpr Unit kUnits[] = {
    {"MILLENNIUM", Scale::Months, 12'000}, {"CENTURY", Scale::Months, 1200}, {"DECADE", Scale::Months, 120},
    {"YEAR", Scale::Months, 12}, {"QUARTER", Scale::Months, 3}, {"MONTH", Scale::Months, 1},
    {"WEEK", Scale::Millis, 7 * kMillisPerDay}, {"DAY", Scale::Millis, kMillisPerDay},
    {"HOUR", Scale::Millis, 3'600'000}, {"MINUTE", Scale::Millis, 60'000}, {"SECOND", Scale::Millis, 1000},
    {"MILLISECOND", Scale::Millis, 1}, {"MICROSECOND", Scale::Nanos, 1000}, {"NANOSECOND", Scale::Nanos, 1},
    {"DOY", Scale::None, 0}, {"DOW", Scale::None, 0}, {"ISODOW", Scale::None, 0}, {"ISOYEAR", Scale::None, 0},
    {"EPOCH", Scale::None, 0}};
constexpr std::pair<std::string_view, std::string_view> kUnitAliases[] = {
    {"DAYOFYEAR", "DOY"}, {"DAYOFWEEK", "DOW"}, {"DAYOFMONTH", "DAY"}, {"FRAC_SECOND", "NANOSECOND"}};
// clang-format on

bool isWithinDay(const Unit& unit) {
  return unit.scale == Scale::Nanos || (unit.scale == Scale::Millis && unit.size < kMillisPerDay);
}

bool isTimePoint(TypeKind kind) { return kind >= TypeKind::Date && kind <= TypeKind::TimestampLtz; }
bool isInterval(TypeKind kind) {
  return kind == TypeKind::IntervalMonths || kind == TypeKind::IntervalMillis;
}

const Unit& findUnit(const ir::Expr& keyword) {
  if (keyword.type.kind() != TypeKind::Keyword)
    throw ir::Diagnostic(keyword.location, "expected a unit of time, such as DAY");
  const auto& written = std::get<std::string>(keyword.value);
  std::string_view name = written;
  if (name.starts_with("SQL_TSI_")) name.remove_prefix(8);
  for (const auto& [alias, meaning] : kUnitAliases) {
    if (name == alias) name = meaning;
  }
  if (const Unit* unit = std::ranges::find(kUnits, name, &Unit::name); unit != std::end(kUnits)) return *unit;
  std::vector<std::string> names;
  for (const Unit& unit : kUnits) names.emplace_back(unit.name);
  throw ir::Diagnostic(keyword.location,
                       fmt::format("unknown unit of time '{}'{}", written, didYouMean(name, names)));
}

/// One that has a length.
const Unit& findDuration(const Call& call, const ir::Expr& keyword) {
  const Unit& unit = findUnit(keyword);
  if (unit.scale != Scale::None) return unit;
  throw ir::Diagnostic(keyword.location,
                       fmt::format("{} takes a unit such as DAY, not the field {}", call.name, unit.name));
}

bool hasUnit(TypeKind kind, const Unit& unit) {
  switch (kind) {
    case TypeKind::Time: return isWithinDay(unit);
    case TypeKind::IntervalMonths: return unit.scale == Scale::Months;
    case TypeKind::IntervalMillis: return isWithinDay(unit) || unit.name == "DAY" || unit.name == "EPOCH";
    default: return isTimePoint(kind) || kind == TypeKind::Null;
  }
}

ir::ExprPtr checkedKeyword(const Unit& unit, const ir::Expr& value) {
  if (hasUnit(value.type.kind(), unit)) return ir::makeKeyword(std::string(unit.name), value.location);
  throw ir::Diagnostic(value.location,
                       fmt::format("this is {}, which has no {}", describe(value.type), unit.name));
}

ir::ExprPtr timePoint(const Call& call, const ir::ExprPtr& value) {
  if (isTimePoint(value->type.kind())) return value;
  if (value->type.kind() == TypeKind::Null) return convert(value, ir::Type(TypeKind::Timestamp, 3));
  throw ir::Diagnostic(value->location,
                       fmt::format("{} needs a DATE, TIME or TIMESTAMP, but this is {}",
                                   call.name.starts_with('-') ? "a difference as an interval" : call.name,
                                   describe(value->type)));
}

ir::ExprPtr bigint(int64_t value) { return ir::makeLiteral(ir::Type::bigint(), value); }

ir::ExprPtr bindExtract(Call& call) {
  call.arguments[0] = checkedKeyword(findUnit(*call.arguments[0]), *call.arguments[1]);
  return nullptr;
}

/// YEAR(x) and its like.
ir::ExprPtr bindField(Call& call) {
  const ir::ExprPtr& value = call.arguments[0];
  return ir::resolveCall("EXTRACT", {checkedKeyword(findUnit(*ir::makeKeyword(call.name)), *value), value},
                         call.location);
}

ir::ExprPtr bindRounding(Call& call) {
  if (call.arguments[1]->type.kind() != TypeKind::Keyword) return nullptr;
  call.arguments[0] = timePoint(call, call.arguments[0]);
  call.arguments[1] = checkedKeyword(findDuration(call, *call.arguments[1]), *call.arguments[0]);
  return nullptr;
}

ir::ExprPtr bindAdd(Call& call) {
  const Unit& unit = findDuration(call, *call.arguments[0]);
  const ir::ExprPtr& count = call.arguments[1];
  if (!isInteger(count->type.kind()) && count->type.kind() != TypeKind::Null) {
    throw ir::Diagnostic(
        count->location,
        fmt::format("TIMESTAMPADD adds a whole number of units, but this is {}", describe(count->type)));
  }
  // The result has room for the unit.
  ir::ExprPtr value = timePoint(call, call.arguments[2]);
  if (value->type.kind() == TypeKind::Date && isWithinDay(unit))
    value = convert(value, ir::Type(TypeKind::Timestamp, 6));
  const int32_t digits = unit.name == "NANOSECOND"    ? 9
                         : unit.name == "MICROSECOND" ? 6
                         : unit.name == "MILLISECOND" ? 3
                                                      : 0;
  if (digits > value->type.precision()) value = convert(value, ir::Type(value->type.kind(), digits));

  if (unit.scale == Scale::Nanos) {
    const ir::ExprPtr whole =
        value->type.kind() == TypeKind::Time ? convert(value, ir::Type(TypeKind::Timestamp, digits)) : value;
    return convert(
        ir::resolveCallAs("$ADD_NANOSECONDS", {whole, count, bigint(unit.size)}, whole->type, call.location),
        value->type);
  }
  const ir::Type type(unit.scale == Scale::Months ? TypeKind::IntervalMonths : TypeKind::IntervalMillis);
  // Much further, and the result would wrap around.
  const int64_t years = value->type.kind() == TypeKind::Date ? 5'000'000 : 100'000'000;
  const int64_t most = years * (unit.scale == Scale::Months ? 12 : 365 * kMillisPerDay) / unit.size;
  const ir::ExprPtr interval = ir::resolveCallAs(
      "$UNITS", {count, ir::makeLiteral(type, unit.size), bigint(most)}, type, call.location);
  return ir::resolveCall("+", {value, interval}, call.location);
}

/// The months, milliseconds or nanoseconds from one time to another.
ir::ExprPtr countBetween(const Call& call, Scale scale, const ir::ExprPtr& from, const ir::ExprPtr& to) {
  ir::Exprs ends = {timePoint(call, from), timePoint(call, to)};
  const auto count = [&](TypeKind kind) {
    return std::ranges::count(ends, kind, [](const ir::ExprPtr& end) { return end->type.kind(); });
  };
  if (count(TypeKind::Time) == 1) {
    throw ir::Diagnostic(call.location, fmt::format("there is no difference between {} and {}",
                                                    describe(from->type), describe(to->type)));
  }
  const TypeKind kind = count(TypeKind::TimestampLtz) > 0 ? TypeKind::TimestampLtz : TypeKind::Timestamp;
  for (ir::ExprPtr& end : ends) {
    if (end->type.kind() != kind) end = convert(end, ir::Type(kind, std::max(end->type.precision(), 3)));
  }
  const char* name = scale == Scale::Months   ? "$MONTHS_BETWEEN"
                     : scale == Scale::Millis ? "$MILLISECONDS_BETWEEN"
                                              : "$NANOSECONDS_BETWEEN";
  return ir::resolveCallAs(name, ends, ir::Type::bigint(), call.location);
}

ir::ExprPtr bindDiff(Call& call) {
  const Unit& unit = findDuration(call, *call.arguments[0]);
  ir::ExprPtr count = countBetween(call, unit.scale, call.arguments[1], call.arguments[2]);
  if (unit.name == "NANOSECOND") return count;
  return convert(ir::resolveCall("/", {count, bigint(unit.size)}, call.location), ir::Type::integer());
}

/// `(a - b) DAY`. The third argument is the shortest interval of the type.
ir::ExprPtr bindDifference(Call& call) {
  const ir::ExprPtr& least = call.arguments[2];
  const Scale scale = least->type.kind() == TypeKind::IntervalMonths ? Scale::Months : Scale::Millis;
  return ir::resolveCall("*", {countBetween(call, scale, call.arguments[1], call.arguments[0]), least},
                         call.location);
}

ir::ExprPtr checkMinus(Call& call) {
  if (!isTimePoint(call.arguments[0]->type.kind()) || !isTimePoint(call.arguments[1]->type.kind()))
    return nullptr;
  throw ir::Diagnostic(call.location,
                       "the difference of two times needs a unit: write TIMESTAMPDIFF(DAY, b, a) for a "
                       "number, or (a - b) DAY for an interval");
}

/// `CAST(value AS INTERVAL DAY)`. The second argument is one of that unit.
ir::ExprPtr bindCastToInterval(Call& call) {
  if (isInteger(call.arguments[0]->type.kind())) return ir::resolveCall("*", call.arguments, call.location);
  return ir::cast(call.arguments[0], call.arguments[1]->type, call.location);
}

ir::ExprPtr bindOverlaps(Call& call) {
  const auto atMost = [&](const ir::ExprPtr& left, const ir::ExprPtr& right) {
    return ir::resolveCall("<=", {left, right}, call.location);
  };
  const auto period = [&](const ir::ExprPtr& start, const ir::ExprPtr& end) {
    std::array ends{timePoint(call, start),
                    isInterval(end->type.kind()) ? ir::resolveCall("+", {start, end}, call.location) : end};
    unify(ends, "a period");
    const ir::ExprPtr inOrder = atMost(ends[0], ends[1]);
    return std::pair(ir::makeCase({inOrder, ends[0], ends[1]}, call.location),
                     ir::makeCase({inOrder, ends[1], ends[0]}, call.location));
  };
  const auto [firstStart, firstEnd] = period(call.arguments[0], call.arguments[1]);
  const auto [secondStart, secondEnd] = period(call.arguments[2], call.arguments[3]);
  return ir::makeAnd({atMost(secondStart, firstEnd), atMost(firstStart, secondEnd)}, call.location);
}

/// Flink refuses a DATE, but only its midnight can be meant.
ir::ExprPtr bindDateFormat(Call& call) {
  ir::ExprPtr& value = call.arguments[0];
  if (value->type.kind() == TypeKind::Date) value = convert(value, ir::Type(TypeKind::Timestamp, 0));
  return nullptr;
}

ir::ExprPtr refuseWatermark(Call& call) { ir::notSupportedYet(call.location, "the function " + call.name); }

constexpr std::string_view kFamily = "Dates and times";

// clang-format off
constexpr Form kForms[] = {
    {"EXTRACT", 2, 2, bindExtract, {}},
    {"FLOOR", 2, 2, bindRounding, {}},
    {"CEIL", 2, 2, bindRounding, {}},
    {"CEILING", 2, 2, bindRounding, {}},
    {"-", 2, 2, checkMinus, {}},
    {"DATE_FORMAT", 2, 2, bindDateFormat, {}},
    {"SOURCE_WATERMARK", 0, kAny, refuseWatermark, {}},
    {"YEAR", 1, 1, bindField, {kFamily, "YEAR(time)", "The year.", "YEAR(DATE '2024-02-29')", "2024"}},
    {"QUARTER", 1, 1, bindField, {kFamily, "QUARTER(time)", "The quarter, from 1 to 4.", "QUARTER(DATE '2024-08-15')", "3"}},
    {"MONTH", 1, 1, bindField, {kFamily, "MONTH(time)", "The month, from 1 to 12.", "MONTH(DATE '2024-02-29')", "2"}},
    {"WEEK", 1, 1, bindField, {kFamily, "WEEK(time)", "The week by ISO 8601, from 1 to 53.", "WEEK(DATE '2021-01-03')", "53"}},
    {"DAYOFYEAR", 1, 1, bindField, {kFamily, "DAYOFYEAR(time)", "The day of the year, from 1.", "DAYOFYEAR(DATE '2024-02-29')", "60"}},
    {"DAYOFMONTH", 1, 1, bindField, {kFamily, "DAYOFMONTH(time)", "The day of the month.", "DAYOFMONTH(DATE '2024-02-29')", "29"}},
    {"DAYOFWEEK", 1, 1, bindField, {kFamily, "DAYOFWEEK(time)", "The weekday, from 1 for Sunday.", "DAYOFWEEK(DATE '2024-02-29')", "5"}},
    {"HOUR", 1, 1, bindField, {kFamily, "HOUR(time)", "The hour, from 0 to 23.", "HOUR(TIME '13:45:27')", "13"}},
    {"MINUTE", 1, 1, bindField, {kFamily, "MINUTE(time)", "The minute of the hour.", "MINUTE(TIME '13:45:27')", "45"}},
    {"SECOND", 1, 1, bindField, {kFamily, "SECOND(time)", "The second of the minute.", "SECOND(TIME '13:45:27')", "27"}},
    {"TIMESTAMPADD", 3, 3, bindAdd,
     {kFamily, "TIMESTAMPADD(unit, count, time)",
      "The time that is so many units later. With a unit below DAY, a DATE becomes a TIMESTAMP.",
      "TIMESTAMPADD(WEEK, -2, DATE '2024-01-31')", "2024-01-17"}},
    {"TIMESTAMPDIFF", 3, 3, bindDiff,
     {kFamily, "TIMESTAMPDIFF(unit, from, to)",
      "How many whole units lie between two times. It is an INT, which wraps around, or for NANOSECOND a BIGINT.",
      "TIMESTAMPDIFF(MONTH, DATE '2024-01-31', DATE '2024-03-15')", "1"}},
    {"- AS INTERVAL", 3, 3, bindDifference,
     {kFamily, "(time - time) unit", "The difference as an interval: of months for YEAR and MONTH, and otherwise of milliseconds.",
      "(DATE '2024-03-01' - DATE '2024-02-01') DAY", "+29 00:00:00.000"}},
    {"CAST AS INTERVAL", 2, 2, bindCastToInterval,
     {"Casts", "CAST(count AS INTERVAL unit)", "An interval of so many units, as `INTERVAL count unit` is.",
      "CAST(14 AS INTERVAL MONTH)", "+1-02"}},
    {"OVERLAPS", 4, 4, bindOverlaps,
     {kFamily, "(start, end) OVERLAPS (start, end)",
      "Whether two periods share a moment; their ends count. An interval may stand in place of an end.",
      "(TIME '02:55:00', INTERVAL '1' HOUR) OVERLAPS (TIME '03:30:00', TIME '05:00:00')", "TRUE"}}};
// clang-format on

}  // namespace

std::span<const Form> temporalForms() { return kForms; }

}  // namespace headrace::frontend
