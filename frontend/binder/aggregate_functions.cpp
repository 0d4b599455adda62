#include "frontend/binder/aggregate_functions.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "frontend/binder/conversions.h"
#include "frontend/binder/functions.h"
#include "frontend/binder/over.h"
#include "ir/typing.h"

namespace headrace::frontend {
namespace {

using Kind = ir::Accumulator::Kind;

ir::Type doubleType() { return ir::Type(TypeKind::Double); }

/// One call, with short ways to put its result together.
struct Parts : AggregateCall {
  const Accumulate& provide;

  ir::ExprPtr accumulate(Kind kind, const ir::ExprPtr& argument, bool keepsNulls = false) const {
    const bool repeatsMatter = kind != Kind::Min && kind != Kind::Max && kind != Kind::First;
    return provide({.kind = kind,
                    .distinct = distinct && repeatsMatter,
                    .location = location,
                    .keepsNulls = keepsNulls && argument->type.nullable()},
                   argument ? withoutBareNull(argument) : nullptr, filter);
  }
  ir::ExprPtr count(const ir::ExprPtr& argument) const {
    return accumulate(Kind::Count, distinct || (argument && argument->type.nullable()) ? argument : nullptr);
  }
  /// The same call on fewer rows.
  Parts where(const ir::ExprPtr& condition) const {
    Parts narrowed = *this;
    narrowed.filter = filter ? ir::makeAnd({filter, condition}, location) : condition;
    return narrowed;
  }

  ir::ExprPtr text(const char* value) const { return ir::makeLiteral(ir::Type::string(), value, location); }
  ir::ExprPtr nullIf(const ir::ExprPtr& condition, const ir::ExprPtr& value) const {
    return ir::makeCase({condition, ir::makeNull(value->type, location), value}, location);
  }
  ir::ExprPtr orZero(const ir::ExprPtr& value) const {
    return ir::makeCoalesce({value, convert(number(0), value->type)}, location);
  }

  const ir::ExprPtr& required(size_t index, bool fits, std::string_view what) const {
    if (fits) return arguments[index];
    throw ir::Diagnostic(arguments[index]->location, fmt::format("{} needs {}, but this is {}", name, what,
                                                                 describe(arguments[index]->type)));
  }
  TypeKind kindOf(size_t index) const { return arguments[index]->type.kind(); }
  const ir::ExprPtr& numeric() const { return required(0, isNumeric(kindOf(0)), "a number"); }
  const ir::ExprPtr& textual(size_t index) const { return required(index, isText(kindOf(index)), "text"); }
};

/// COUNT(a, b) counts the rows in which neither is NULL.
ir::ExprPtr count(const Parts& call) {
  if (call.arguments.size() < 2) return call.count(call.arguments.empty() ? nullptr : call.arguments.front());
  ir::Exprs nulls;
  for (const ir::ExprPtr& part : call.arguments) nulls.push_back(call.apply("IS NULL", {part}));
  return call.count(call.nullIf(ir::makeOr(nulls, call.location),
                                call.distinct ? withoutBareNull(call.apply("ROW", call.arguments))
                                              : ir::makeBoolean(true, call.location)));
}

ir::ExprPtr approximateCount(const Parts& call) {
  Parts exact = call;
  exact.distinct = true;
  return count(exact);
}

/// A sum of integers wraps around in their own type, as in Flink.
ir::ExprPtr sumOf(const Parts& call, const ir::ExprPtr& terms) {
  const ir::Type& type = terms->type;
  return call.accumulate(Kind::Sum,
                         type.kind() == TypeKind::Decimal
                             ? convert(terms, ir::Type::decimal(ir::Type::kMaxDecimalPrecision, type.scale()))
                             : terms);
}

ir::ExprPtr sum(const Parts& call) { return sumOf(call, call.numeric()); }
ir::ExprPtr sumOrZero(const Parts& call) { return call.orZero(sum(call)); }

/// With no values the sum is NULL, so nothing is divided by zero.
ir::ExprPtr average(const Parts& call) {
  const ir::ExprPtr& argument = call.numeric();
  const ir::Type& type = argument->type;
  const ir::Type wide = isInteger(type.kind())    ? ir::Type::bigint()
                        : isFloating(type.kind()) ? doubleType()
                                                  : type;
  const ir::ExprPtr quotient = call.apply("/", {sumOf(call, convert(argument, wide)), call.count(argument)});
  // A quotient of decimals is Flink's DECIMAL(38, max(6, s)) already.
  return type.kind() == TypeKind::Decimal ? quotient : convert(quotient, type);
}

ir::ExprPtr sumOfSquares(const Parts& call, const ir::ExprPtr& value) {
  const ir::ExprPtr square = call.apply("*", {value, value});
  if (!call.distinct) return sumOf(call, square);
  // -2 and 2 are two values with one square.
  const auto ofSign = [&](const char* test) {
    return call.orZero(sumOf(call.where(call.apply(test, {value, call.number(0)})), square));
  };
  return call.apply("+", {ofSign("<"), ofSign(">")});
}

/// Flink's formula, (sum(x * x) - sum(x) * sum(x) / n) / n, in types that are wide enough for it.
template <bool OfSample, bool Root>
ir::ExprPtr variance(const Parts& call) {
  constexpr int32_t kDigitsOfBigInt = 19, kLeastScale = 6;
  const ir::Type& type = call.numeric()->type;
  const ir::ExprPtr value =
      convert(call.numeric(), isInteger(type.kind())    ? ir::Type::decimal(kDigitsOfBigInt, 0)
                              : isFloating(type.kind()) ? doubleType()
                                                        : type);
  const ir::ExprPtr squares = sumOfSquares(call, value), total = sumOf(call, value);
  const ir::ExprPtr values = call.count(call.numeric());
  const ir::ExprPtr divisor = OfSample ? call.apply("-", {values, call.number(1)}) : values;
  ir::ExprPtr result;
  if (isInteger(type.kind())) {
    result =
        ir::resolveCallAs("$WHOLE_VARIANCE", {squares, total, values, divisor}, total->type, call.location);
  } else {
    const ir::ExprPtr spread =
        call.apply("-", {squares, call.apply("/", {call.apply("*", {total, total}), values})});
    result = call.apply("/", {spread, divisor});
    // Rounding can take it below zero.
    result = ir::makeCase(
        {call.apply("<", {result, call.number(0)}), convert(call.number(0), result->type), result},
        call.location);
  }
  if (Root) result = call.apply("SQRT", {convert(result, doubleType())});
  const ir::Type shown =
      type.kind() == TypeKind::Decimal
          ? ir::Type::decimal(ir::Type::kMaxDecimalPrecision, std::max(type.scale(), kLeastScale))
          : type;
  return call.nullIf(call.apply("<", {divisor, call.number(1)}), convert(result, shown));
}

template <Kind Which>
ir::ExprPtr extreme(const Parts& call) {
  return call.accumulate(
      Which, call.required(0, call.arguments[0]->type.fields().empty(), "values that have an order"));
}

template <Kind Which, bool IgnoresNulls>
ir::ExprPtr held(const Parts& call) {
  return call.accumulate(Which, call.arguments[0], !call.ignoresNulls.value_or(IgnoresNulls));
}

ir::ExprPtr collect(const Parts& call) { return call.accumulate(Kind::Multiset, call.arguments[0]); }

ir::ExprPtr singleValue(const Parts& call) {
  const ir::ExprPtr isAlone =
      ir::resolveCallAs("$AT_MOST_ONE_ROW", {call.count(call.distinct ? call.arguments[0] : nullptr)},
                        ir::Type::boolean(), call.location);
  return call.nullIf(call.apply("NOT", {isAlone}), call.accumulate(Kind::First, call.arguments[0]));
}

ir::ExprPtr listText(const Parts& call) {
  const ir::ExprPtr separator = call.arguments.size() == 1 ? call.text(",") : call.textual(1);
  if (separator->kind != ir::ExprKind::Literal)
    throw ir::Diagnostic(separator->location, "the separator of LISTAGG must be a literal");
  return call.apply("ARRAY_JOIN", {call.accumulate(Kind::List, call.textual(0)), separator});
}

/// What is not a literal is checked when the job runs.
void checkFractions(const ir::Expr& fractions) {
  if (fractions.kind == ir::ExprKind::Call &&
      (fractions.function->name() == "$LIST" || fractions.function->name() == "CAST")) {
    for (const ir::ExprPtr& operand : fractions.operands) checkFractions(*operand);
  }
  const std::optional<double> fraction = numberIn(fractions);
  if (fraction && (*fraction < 0 || *fraction > 1)) {
    throw ir::Diagnostic(fractions.location,
                         fmt::format("a fraction of PERCENTILE must be from 0 to 1, not {}", *fraction));
  }
}

ir::ExprPtr percentile(const Parts& call) {
  const ir::Type& given = call.arguments[1]->type;
  const bool several = given.kind() == TypeKind::Array;
  const ir::ExprPtr& fractions =
      call.required(1, isNumeric((several ? given.fields().front().type : given).kind()),
                    "a fraction or an array of fractions");
  checkFractions(*fractions);
  const ir::ExprPtr frequency = call.arguments.size() == 2 ? call.number(1)
                                                           : call.required(2, isInteger(call.kindOf(2)),
                                                                           "a whole number as its frequency");
  const ir::Exprs fields = {
      convert(call.numeric(), doubleType()), convert(frequency, ir::Type::bigint()),
      convert(several ? fractions : call.apply("ARRAY", {fractions}), ir::Type::array(doubleType()))};
  const ir::ExprPtr counts = ir::makeAnd({call.apply("NOT", {call.apply("IS NULL", {call.numeric()})}),
                                          call.apply(">", {frequency, call.number(0)})},
                                         call.location);
  const ir::ExprPtr all = call.where(counts).accumulate(
      Kind::Percentiles, ir::makeRow(fields, {"number", "frequency", "fractions"}, call.location));
  return several ? all : call.apply("ITEM", {all, call.number(1)});
}

/// The arguments are those of JSON_ARRAY or JSON_OBJECT, with one member.
template <bool HasKeys>
ir::ExprPtr json(const Parts& call) {
  const size_t first = call.arguments.size() - (HasKeys ? 2 : 1);
  const ir::ExprPtr onNull = first == 0
                                 ? ir::makeKeyword(HasKeys ? "NULL" : "ABSENT", call.location)
                                 : call.required(0, call.kindOf(0) == TypeKind::Keyword, "NULL or ABSENT");
  ir::ExprPtr member = call.apply("JSON_STRING", {call.arguments.back()});
  if (HasKeys) member = ir::makeRow({call.textual(first), member}, {"key", "value"}, call.location);
  return ir::resolveCallAs("$" + call.name, {onNull, call.accumulate(Kind::List, member, true)},
                           ir::Type::string(), call.location);
}

struct AggregateFunction {
  Form form;
  ir::ExprPtr (*bind)(const Parts&);
};

constexpr AggregateFunction entry(std::string_view syntax, size_t fewest, size_t most,
                                  ir::ExprPtr (*bind)(const Parts&), std::string_view description,
                                  std::string_view example, std::string_view result) {
  return {describedForm({"Aggregates", syntax, description, example, result}, fewest, most), bind};
}

// clang-format off
constexpr AggregateFunction kFunctions[] = {
    entry("COUNT(* | value, ...)", 1, kAny, count,
          "The number of rows, or of those in which no value is NULL.", "COUNT(x)", "4"),
    entry("APPROX_COUNT_DISTINCT(value)", 1, 1, approximateCount,
          "The same as `COUNT(DISTINCT value)`, and so exact.", "APPROX_COUNT_DISTINCT(x)", "3"),
    entry("SUM(number)", 1, 1, sum,
          "Integers wrap around in their own type. A sum of DECIMAL has 38 digits.", "SUM(x)", "16"),
    entry("SUM0(number)", 1, 1, sumOrZero, "As SUM, but zero where there is no value.", "SUM0(x)", "16"),
    entry("AVG(number)", 1, 1, average, "The mean. Of integers it is an integer.", "AVG(x)", "4"),
    entry("MIN(value)", 1, 1, extreme<Kind::Min>, "The least value.", "MIN(x)", "1"),
    entry("MAX(value)", 1, 1, extreme<Kind::Max>, "The greatest value.", "MAX(x)", "9"),
    entry("VAR_POP(number)", 1, 1, variance<false, false>,
          "The population variance. Like those below, it has the type that AVG has.", "VAR_POP(x)", "9"),
    entry("VAR_SAMP(number)", 1, 1, variance<true, false>,
          "The sample variance, which is NULL for one value.", "VAR_SAMP(x)", "12"),
    entry("VARIANCE(number)", 1, 1, variance<true, false>, "The same as VAR_SAMP.", "VARIANCE(x)", "12"),
    entry("STDDEV_POP(number)", 1, 1, variance<false, true>, "The square root of VAR_POP.",
          "STDDEV_POP(x)", "3"),
    entry("STDDEV_SAMP(number)", 1, 1, variance<true, true>, "The square root of VAR_SAMP.",
          "STDDEV_SAMP(x)", "3"),
    entry("STDDEV(number)", 1, 1, variance<true, true>, "The same as STDDEV_SAMP.", "STDDEV(x)", "3"),
    entry("PERCENTILE(number, fraction | fractions [, frequency])", 2, 3, percentile,
          "The exact percentile as a DOUBLE, between the two nearest values; an array of them for an array of "
          "fractions. Each number counts as often as its frequency says.", "PERCENTILE(x, 0.25)", "2.5"),
    entry("FIRST_VALUE(value) [{IGNORE | RESPECT} NULLS]", 1, 1, held<Kind::First, true>,
          "The first value to arrive.", "FIRST_VALUE(x)", "3"),
    entry("LAST_VALUE(value) [{IGNORE | RESPECT} NULLS]", 1, 1, held<Kind::Last, true>,
          "The last value to arrive.", "LAST_VALUE(x)", "9"),
    entry("SINGLE_VALUE(value)", 1, 1, singleValue, "The value of the only row. A second row fails the job.",
          "SINGLE_VALUE(x) FILTER (WHERE x > 3)", "9"),
    entry("LISTAGG(text [, separator])", 1, 2, listText,
          "The texts in the order of their arrival, with commas or a literal between them.",
          "LISTAGG(CAST(x AS STRING), '-')", "3-1-3-9"),
    entry("ARRAY_AGG(value [{RESPECT | IGNORE} NULLS])", 1, 1, held<Kind::List, false>,
          "The values in the order of their arrival, NULL included unless told otherwise.",
          "ARRAY_AGG(x)", "[3, 1, 3, 9]"),
    entry("COLLECT(value)", 1, 1, collect, "A MULTISET of the values, which is empty where there is none.",
          "COLLECT(x)", "{1=1, 3=2, 9=1}"),
    entry("JSON_ARRAYAGG(value [{ABSENT | NULL} ON NULL])", 1, 2, json<false>,
          "As JSON_ARRAY, with an element for each row.", "JSON_ARRAYAGG(x)", "[3,1,3,9]"),
    entry("JSON_OBJECTAGG([KEY] key VALUE value [{NULL | ABSENT} ON NULL])", 2, 3, json<true>,
          "As JSON_OBJECT, with a member for each row. A repeated key fails the job.",
          "JSON_OBJECTAGG('top' VALUE x) FILTER (WHERE x > 3)", R"({"top":9})")};
// clang-format on

const AggregateFunction* findFunction(std::string_view name) {
  // Flink's SQL calls it $SUM0.
  const auto* found = std::ranges::find(kFunctions, name == "$SUM0" ? "SUM0" : name,
                                        [](const AggregateFunction& one) { return one.form.name; });
  return found == std::end(kFunctions) ? nullptr : found;
}

}  // namespace

ir::ExprPtr AggregateCall::apply(const std::string& function, ir::Exprs operands) const {
  return bindFunction({function, std::move(operands), location, settings});
}

std::vector<const Form*> aggregateForms() {
  std::vector<const Form*> forms;
  for (const AggregateFunction& function : kFunctions) forms.push_back(&function.form);
  return forms;
}

bool isAggregate(std::string_view name) { return findFunction(name) != nullptr; }

AggregateCall bindAggregateCall(const ast::Expr& expr, const ExprContext& context) {
  const ast::Call& written = *expr.as<ast::Call>();
  AggregateCall call{.name = absl::AsciiStrToUpper(written.name),
                     .distinct = written.distinct,
                     .ignoresNulls = written.ignoresNulls,
                     .location = expr.location,
                     .settings = context.scope.settings()};
  std::span<const ast::ExprPtr> arguments = expr.operands;
  if (written.filtered) {
    call.filter =
        bindCondition(*arguments.back(), {context.scope, "FILTER", context.aggregation, context.extras});
    arguments = arguments.first(arguments.size() - 1);
  }
  const AggregateFunction* aggregate = findFunction(call.name);
  const std::vector<const Form*> others = windowForms();
  const Form& form =
      aggregate != nullptr ? aggregate->form : **std::ranges::find(others, call.name, &Form::name);
  checkArgumentCount(form, arguments.size(), expr.location);
  if (call.ignoresNulls && aggregate != nullptr &&
      !absl::StrContains(std::string(form.entry.syntax), "} NULLS"))
    throw ir::Diagnostic(expr.location,
                         fmt::format("{} takes neither IGNORE NULLS nor RESPECT NULLS", call.name));
  const ast::Star* star = arguments.size() == 1 ? arguments[0]->as<ast::Star>() : nullptr;
  if (call.name == "COUNT" && !call.distinct && star != nullptr && star->qualifier.empty()) return call;
  for (const ast::ExprPtr& argument : arguments) {
    const auto* literal = argument->as<ast::Literal>();
    const bool saysOnNull =
        call.name.starts_with("JSON_") && call.arguments.empty() && arguments.size() == form.most;
    call.arguments.push_back(saysOnNull && literal != nullptr
                                 ? ir::makeLiteral(literal->type, literal->value, argument->location)
                                 : bindExpr(*argument, context));
  }
  return call;
}

ir::ExprPtr bindAggregate(const AggregateCall& call, const Accumulate& accumulate) {
  return findFunction(call.name)->bind({call, accumulate});
}

}  // namespace headrace::frontend
