// The functions that exist only with OVER. They take no notice of its frame.
#include <fmt/core.h>

#include <algorithm>

#include "frontend/binder/conversions.h"
#include "frontend/binder/over.h"

namespace headrace::frontend {
namespace {

using Edge = ir::Over::Edge;
using Position = ir::Over::Position;

/// The rows from the partition's start.
ir::ExprPtr rowsUpTo(Edge::Kind end, const AggregateCall& call, OverCall& over) {
  if (end == Edge::Kind::Unbounded) over.lookAhead();
  return over.compute(ir::Over::Framed{{.kind = ir::Accumulator::Kind::Count, .location = call.location},
                                       {{Edge::Kind::Unbounded}, {end}}});
}

template <Position Which>
ir::ExprPtr position(const AggregateCall& /*call*/, OverCall& over) {
  return over.compute(Which);
}

ir::ExprPtr ratio(const AggregateCall& call, const ir::ExprPtr& part, const ir::ExprPtr& whole) {
  return call.apply("/", {convert(part, ir::Type(TypeKind::Double)), whole});
}

ir::ExprPtr percentRank(const AggregateCall& call, OverCall& over) {
  const ir::ExprPtr others = call.apply("-", {rowsUpTo(Edge::Kind::Unbounded, call, over), call.number(1)});
  return ratio(call, call.apply("-", {over.compute(Position::Rank), call.number(1)}),
               call.apply("GREATEST", {others, call.number(1)}));
}

ir::ExprPtr cumulativeShare(const AggregateCall& call, OverCall& over) {
  return ratio(call, rowsUpTo(Edge::Kind::Peers, call, over), rowsUpTo(Edge::Kind::Unbounded, call, over));
}

/// The first `larger` tiles have one row more than `size`.
ir::ExprPtr tile(const AggregateCall& call, OverCall& over) {
  const ir::ExprPtr& tiles = call.arguments[0];
  if (!isInteger(tiles->type.kind()) || numberIn(*tiles).value_or(0) < 1)
    throw ir::Diagnostic(tiles->location, "NTILE needs a positive whole number, written as a literal");
  const ir::ExprPtr one = call.number(1), rows = rowsUpTo(Edge::Kind::Unbounded, call, over);
  const ir::ExprPtr before = call.apply("-", {over.compute(Position::RowNumber), one});
  const ir::ExprPtr size = call.apply("/", {rows, tiles}), larger = call.apply("MOD", {rows, tiles});
  const ir::ExprPtr ifLarger = call.apply("/", {before, call.apply("+", {size, one})});
  const ir::ExprPtr otherwise = call.apply("/", {call.apply("-", {before, larger}), size});
  return call.apply(
      "+", {ir::makeCase({call.apply("<", {ifLarger, larger}), ifLarger, otherwise}, call.location), one});
}

template <int64_t Direction>
ir::ExprPtr shifted(const AggregateCall& call, OverCall& over) {
  if (call.ignoresNulls.value_or(false)) ir::notSupportedYet(call.location, call.name + " with IGNORE NULLS");
  const ir::ExprPtr value = withoutBareNull(call.arguments[0]);
  const ir::ExprPtr offset = call.arguments.size() > 1 ? call.arguments[1] : call.number(1);
  if (!isInteger(offset->type.kind())) {
    throw ir::Diagnostic(offset->location,
                         fmt::format("{} needs a whole number as its offset, but this is {}", call.name,
                                     describe(offset->type)));
  }
  ir::Over::Shift shift{.value = over.input(value), .rows = Direction};
  if (const auto* rows = std::get_if<int64_t>(&offset->value)) {
    shift.rows *= std::clamp(*rows, -ir::Over::kMostRows, ir::Over::kMostRows);
  } else {
    shift.times = over.input(convert(offset, ir::Type::bigint()));
  }
  if (shift.times || shift.rows > 0) over.lookAhead();
  if (call.arguments.size() > 2) {
    // A longer text stays whole.
    const ir::ExprPtr& fallback = call.arguments[2];
    const bool fits = ir::mergeTypes(value->type, fallback->type).has_value();
    shift.fallback =
        over.input(fits ? fallback : ir::cast(fallback, value->type.withNullable(true), call.location));
  }
  return over.compute(shift);
}

struct WindowFunction {
  Form form;
  ir::ExprPtr (*bind)(const AggregateCall&, OverCall&);
};

constexpr Form form(std::string_view syntax, size_t fewest, size_t most, std::string_view description,
                    std::string_view example, std::string_view result) {
  return describedForm({"Window functions", syntax, description, example, result}, fewest, most);
}

// clang-format off
constexpr WindowFunction kFunctions[] = {
    {form("ROW_NUMBER()", 0, 0, "The row's place in its partition, from 1.",
          "ROW_NUMBER() OVER (ORDER BY x)", "1 2 3 4"), position<Position::RowNumber>},
    {form("RANK()", 0, 0, "The place of the first of the row's peers, which are equal to it in the order.",
          "RANK() OVER (ORDER BY x)", "1 2 2 4"), position<Position::Rank>},
    {form("DENSE_RANK()", 0, 0, "As RANK, without gaps.",
          "DENSE_RANK() OVER (ORDER BY x)", "1 2 2 3"), position<Position::DenseRank>},
    {form("PERCENT_RANK()", 0, 0, "The share of the other rows that come before the row's peers. Batch mode only.",
          "3 * PERCENT_RANK() OVER (ORDER BY x)", "0.0 1.0 1.0 3.0"), percentRank},
    {form("CUME_DIST()", 0, 0, "The share of the rows up to the row's last peer. Batch mode only.",
          "CUME_DIST() OVER (ORDER BY x)", "0.25 0.75 0.75 1.0"), cumulativeShare},
    {form("NTILE(count)", 1, 1,
          "Which of so many equal runs of rows the row is in; the first ones take the remainder. Batch mode only.",
          "NTILE(3) OVER (ORDER BY x)", "1 1 2 3"), tile},
    {form("LAG(value [, offset [, default]])", 1, 3,
          "The value of the row that is one, or so many, before. Where there is no such row, the default or NULL.",
          "LAG(x, 1, 0) OVER (ORDER BY x)", "0 1 3 3"), shifted<-1>},
    {form("LEAD(value [, offset [, default]])", 1, 3, "As LAG, of a later row. Batch mode only.",
          "LEAD(x, 2, 0) OVER (ORDER BY x)", "3 9 0 0"), shifted<1>}};
// clang-format on

const WindowFunction* findFunction(std::string_view name) {
  return std::ranges::find(kFunctions, name, [](const WindowFunction& one) { return one.form.name; });
}

}  // namespace

std::vector<const Form*> windowForms() {
  std::vector<const Form*> forms;
  for (const WindowFunction& function : kFunctions) forms.push_back(&function.form);
  return forms;
}

bool isWindowFunction(std::string_view name) { return findFunction(name) != std::end(kFunctions); }

ir::ExprPtr bindWindowFunction(const AggregateCall& call, OverCall& over) {
  if (call.distinct || call.filter) {
    throw ir::Diagnostic(call.location, fmt::format("{} is not an aggregate function, so it takes no {}",
                                                    call.name, call.distinct ? "DISTINCT" : "FILTER"));
  }
  return findFunction(call.name)->bind(call, over);
}

}  // namespace headrace::frontend
