// The functions of one SELECT that have the same partition and order become one Over. If that is ROW_NUMBER
// alone, it is instead a Top-N of all rows, which a filter on the number later narrows. On the event time it
// becomes one only under such a filter (time_bounds.cpp), so that otherwise each row is numbered once.
#include "frontend/binder/over.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <utility>

#include "frontend/binder/conversions.h"
#include "frontend/binder/expr_list.h"
#include "frontend/binder/extras.h"
#include "frontend/binder/functions.h"
#include "frontend/binder/placeholder.h"
#include "frontend/binder/plans.h"
#include "ir/nodes/rules.h"
#include "ir/windows.h"

namespace headrace::frontend {

/// Until it is attached, the columns of `over` are positions in `inputs`.
struct OverWindow {
  ExprList inputs;
  ir::Over over;
  /// Of each function.
  ir::Exprs placeholders;
  ir::Location location;
  /// The first distance of each function's RANGE, or null.
  std::vector<ir::ExprPtr> reaches;
  size_t firstColumn = 0;
};

namespace {

using Edge = ir::Over::Edge;
using Side = ast::Frame::Edge::Side;

ast::Window windowOf(const ast::Window& written, std::span<const ast::NamedWindow> named) {
  if (!written.base) return written;
  const auto found =
      std::ranges::find(named, written.base->text, [](const ast::NamedWindow& one) { return one.name.text; });
  if (found == named.end()) {
    Names names;
    for (const ast::NamedWindow& one : named) names.push_back(one.name.text);
    unknownName("window", *written.base, names);
  }
  const ast::Window base = windowOf(found->window, {named.begin(), found});
  return {std::nullopt, concatenated(base.partition, written.partition),
          concatenated(base.order, written.order), written.frame ? written.frame : base.frame};
}

bool readsExtra(const ir::ExprPtr& value) {
  return value && (rangeOf(*value) == kExtraRange || std::ranges::any_of(value->operands, readsExtra));
}

/// A stream that is ordered by a time attribute is followed on that clock, and gives each row once.
void followClock(ir::Over& over, const OverWindow& window, const ir::Node& rows) {
  if (over.order.size() != 1 || !rows.times[over.order.front().column].isTime() || rows.changes.retracts())
    return;
  if (over.order.front().descending)
    throw ir::Diagnostic(window.location,
                         "in streaming mode, OVER can follow a time only in ascending order");
  over.emit = rows.times[over.order.front().column].is(ir::Clock::Event) ? ir::Over::Emit::EventTime
                                                                         : ir::Over::Emit::ProcessingTime;
  if (over.emit == ir::Over::Emit::ProcessingTime) over.order.clear();
  for (size_t index = 0; index < over.functions.size(); ++index) {
    auto* framed = std::get_if<ir::Over::Framed>(&over.functions[index]);
    if (framed == nullptr) continue;
    const ir::ExprPtr& reach = window.reaches[index];
    if (framed->frame.end.kind == Edge::Kind::Values)
      ir::notSupportedYet(window.location,
                          "a RANGE of time that ends before the current row, in streaming mode,");
    if (reach && reach->type.kind() != TypeKind::IntervalMillis)
      throw ir::Diagnostic(reach->location,
                           "in streaming mode, a RANGE of time cannot be in months or years");
    if (reach || framed->frame.start.kind == Edge::Kind::Peers)
      framed->frame.start = {Edge::Kind::Time, reach ? -std::get<int64_t>(reach->value) : 0};
  }
}

ir::NodePtr attach(OverWindow& window, ir::NodePtr rows, const ir::Exprs& values, bool streaming) {
  ir::Exprs computed;
  std::vector<int> columns;
  for (const ir::ExprPtr& value : values) {
    const bool isColumn = value->kind == ir::ExprKind::Column && rangeOf(*value) == 0;
    columns.push_back(isColumn ? value->index : rows->schema.size() + computed.size());
    if (!isColumn) computed.push_back(value);
  }
  rows = append(rows, computed);
  window.firstColumn = rows->schema.size();
  ir::Operator op = window.over;
  ir::rulesOf(op).editColumns(op, {&rows, 1}, [&](int /*input*/, int& column) { column = columns[column]; });
  ir::Over& over = std::get<ir::Over>(op);
  const bool waits = streaming && over.order.size() == 1 && !over.order.front().descending &&
                     rows->times[over.order.front().column].is(ir::Clock::Event) && !rows->changes.retracts();
  if (onlyNumbers(over)) {
    ir::NodePtr top =
        ir::closingWindows(ir::makeNode(asTopN(over, *rows, streaming), {rows}, window.location));
    if (!waits || !top->changes.retracts()) return top;
  }
  if (streaming && over.order.empty()) {
    throw ir::Diagnostic(window.location,
                         "in streaming mode, OVER needs an ORDER BY, because a partition never ends");
  }
  if (streaming) followClock(over, window, *rows);
  return ir::makeNode(std::move(op), {rows}, window.location);
}

class Binder final : public OverCall {
 public:
  Binder(const AggregateCall& call, const ast::Window& written, const ExprContext& context)
      : call_(call), written_(written), context_(context), extras_(*context.extras) {
    window_ = std::make_shared<OverWindow>();
    window_->location = call.location;
    ir::Over& over = window_->over;
    over.emit = extras_.streaming ? ir::Over::Emit::Changes : ir::Over::Emit::Final;
    for (const ast::ExprPtr& key : written.partition) over.keys.push_back(input(bindExpr(*key, context)));
    for (const ast::OrderItem& item : written.order) {
      const ir::ExprPtr value = bindExpr(*item.value, context);
      over.order.push_back(orderKey(input(value), *value, item.direction));
    }
    // An earlier window is attached before the subqueries and window functions that have come since.
    const auto earlier =
        std::ranges::find_if(extras_.overWindows, [&](const auto& one) { return isSame(*one); });
    if (earlier == extras_.overWindows.end() || std::ranges::any_of(call.arguments, readsExtra) ||
        readsExtra(call.filter)) {
      extras_.overWindows.push_back(window_);
    } else {
      window_ = *earlier;
    }
  }

  int input(const ir::ExprPtr& value) override { return window_->inputs.add(withoutBareNull(value), ""); }

  ir::ExprPtr compute(ir::Over::Function function) override {
    std::vector<ir::Over::Function>& functions = window_->over.functions;
    const size_t index = std::ranges::find(functions, function) - functions.begin();
    if (index < functions.size()) return window_->placeholders[index];
    const auto attachOne = [window = window_, index, streaming = extras_.streaming](ir::NodePtr rows,
                                                                                    const ir::Exprs& values) {
      if (index == 0) rows = attach(*window, rows, values, streaming);
      return Extras::Attached{rows,
                              ir::makeColumn(rows->schema, window->firstColumn + index, window->location)};
    };
    window_->placeholders.push_back(
        extras_.add(ir::typeOf(function, window_->inputs.schema()), {}, attachOne, call_.location));
    extras_.setInputs(*window_->placeholders.front(), window_->inputs.values());
    window_->reaches.push_back(reach_);
    functions.push_back(std::move(function));
    return window_->placeholders.back();
  }

  void lookAhead() const override { refuseOnStream(call_.name + " may need", call_.location); }

  ir::ExprPtr aggregate() {
    const ir::Over::Frame frame = bindFrame();
    return bindAggregate(
        call_, [&](ir::Accumulator accumulator, const ir::ExprPtr& argument, const ir::ExprPtr& filter) {
          if (argument) accumulator.argument = input(argument);
          if (filter) accumulator.filter = input(filter);
          return compute(ir::Over::Framed{accumulator, frame});
        });
  }

 private:
  bool isSame(const OverWindow& other) const {
    const ir::Exprs& own = window_->inputs.values();
    return other.over.keys == window_->over.keys && other.over.order == window_->over.order &&
           std::equal(
               own.begin(), own.end(), other.inputs.values().begin(),
               [](const ir::ExprPtr& left, const ir::ExprPtr& right) { return ir::sameExpr(*left, *right); });
  }

  void refuseOnStream(const std::string& subject, const ir::Location& location) const {
    if (!extras_.streaming) return;
    throw ir::Diagnostic(
        location, subject + " rows that a stream has yet to bring; SET 'execution.runtime-mode' = 'batch'");
  }

  ir::Over::Frame bindFrame() {
    if (!written_.frame) return {{Edge::Kind::Unbounded}, {Edge::Kind::Peers}};
    const auto& [rows, start, end, location] = *written_.frame;
    if (start.side > end.side || (start.side == Side::Following && !start.distance) ||
        (end.side == Side::Preceding && !end.distance))
      throw ir::Diagnostic(location, "this frame ends before it starts");
    const ir::Over::Frame frame{bindEdge(start, rows), bindEdge(end, rows)};
    if (end.side == Side::Following) refuseOnStream("a frame with FOLLOWING needs", location);
    return frame;
  }

  Edge bindEdge(const ast::Frame::Edge& written, bool rows) {
    if (written.side == Side::Current) return {rows ? Edge::Kind::Rows : Edge::Kind::Peers};
    if (!written.distance) return {Edge::Kind::Unbounded};
    const ir::ExprPtr distance = bindExpr(*written.distance, context_);
    if (!(numberIn(*distance).value_or(-1) >= 0) || (rows && !isInteger(distance->type.kind()))) {
      throw ir::Diagnostic(
          distance->location,
          fmt::format("the distance of {} must be a literal {}, and not negative", rows ? "ROWS" : "RANGE",
                      rows ? "whole number" : "number or interval"));
    }
    if (!rows) return edgeOfValues(distance, written.side);
    const int64_t count = std::min(std::get<int64_t>(distance->value), ir::Over::kMostRows);
    return {Edge::Kind::Rows, written.side == Side::Preceding ? -count : count};
  }

  Edge edgeOfValues(const ir::ExprPtr& distance, Side side) {
    if (window_->over.order.size() != 1)
      throw ir::Diagnostic(distance->location, "a RANGE with a distance needs an ORDER BY of just one value");
    const ir::OrderKey order = window_->over.order.front();
    ir::ExprPtr key = window_->inputs.values()[order.column];
    const TypeKind kind = key->type.kind(), unit = distance->type.kind();
    const bool isTime =
        kind == TypeKind::Date || kind == TypeKind::Timestamp || kind == TypeKind::TimestampLtz;
    if (isTime ? unit != TypeKind::IntervalMillis && unit != TypeKind::IntervalMonths
               : !isNumeric(kind) || !isNumeric(unit)) {
      throw ir::Diagnostic(distance->location, fmt::format("a RANGE over {} cannot have a distance of {}",
                                                           describe(key->type), describe(distance->type)));
    }
    // In a wider type the limit cannot wrap around.
    constexpr int32_t kDigitsOfBigInt = 19;
    if (isInteger(kind)) {
      const bool isWide = kind == TypeKind::BigInt || unit == TypeKind::BigInt;
      key = convert(key, isWide ? ir::Type::decimal(kDigitsOfBigInt, 0) : ir::Type::bigint());
    } else if (kind == TypeKind::Date) {
      key = convert(key, ir::Type(TypeKind::Timestamp, 3));
    }
    ir::Exprs both = {
        key, call_.apply((side == Side::Preceding) == order.descending ? "+" : "-", {key, distance})};
    unify(both, "RANGE");
    if (!reach_) reach_ = distance;
    return {.kind = Edge::Kind::Values, .key = input(both[0]), .limit = input(both[1])};
  }

  const AggregateCall& call_;
  const ast::Window& written_;
  const ExprContext& context_;
  Extras& extras_;
  std::shared_ptr<OverWindow> window_;
  ir::ExprPtr reach_;
};

}  // namespace

bool onlyNumbers(const ir::Over& over) {
  return over.functions == std::vector<ir::Over::Function>{ir::Over::Position::RowNumber};
}

ir::TopN asTopN(const ir::Over& over, const ir::Node& rows, bool streaming) {
  ir::TopN top{.emit = topEmit(streaming),
               .count = std::numeric_limits<int64_t>::max(),
               .keys = over.keys,
               .rank = "$rank"};
  for (const ir::OrderKey& key : over.order) {
    // Processing time is the order of arrival. Of equal event times, the last to arrive is the latest.
    const ir::TimeAttribute time = rows.times[key.column];
    top.newestFirst = key.descending && (time.is(ir::Clock::Processing) || (time.isTime() && streaming));
    if (time.is(ir::Clock::Processing)) break;
    top.order.push_back(key);
  }
  return top;
}

ir::OrderKey orderKey(int column, const ir::Expr& value, const ast::Direction& direction) {
  const auto holdsMap = [](const auto& self, const ir::Type& type) -> bool {
    return (isCollection(type.kind()) && type.kind() != TypeKind::Array) ||
           std::ranges::any_of(type.fields(), [&](const ir::Field& field) { return self(self, field.type); });
  };
  if (holdsMap(holdsMap, value.type))
    ir::notSupportedYet(value.location, "ordering by " + describe(value.type));
  return {column, direction.descending, direction.nullsLast.value_or(direction.descending)};
}

ir::ExprPtr bindOver(const ast::Expr& expr, const ExprContext& context) {
  if (context.extras == nullptr || !context.extras->allowsWindows) {
    throw ir::Diagnostic(expr.location,
                         fmt::format("a window function cannot be used in {}{}", context.place,
                                     context.place == "WHERE" ? "; filter on it with QUALIFY" : ""));
  }
  const ast::Window window = windowOf(expr.as<ast::Over>()->window, context.extras->windows);
  const ast::Expr& written = *expr.operands.front();
  const std::string name = absl::AsciiStrToUpper(written.as<ast::Call>()->name);
  if (!isAggregate(name) && !isWindowFunction(name)) {
    checkIsFunction(name, written.as<ast::Call>()->name, expr.location);
    throw ir::Diagnostic(expr.location,
                         name + " is neither an aggregate nor a window function, so it takes no OVER");
  }
  if (window.order.empty() && name.ends_with("RANK"))
    throw ir::Diagnostic(expr.location, name + " needs an ORDER BY");
  const AggregateCall call = bindAggregateCall(written, context);
  Binder binder(call, window, context);
  return isAggregate(name) ? binder.aggregate() : bindWindowFunction(call, binder);
}

}  // namespace headrace::frontend
