#include "frontend/binder/time_bounds.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "frontend/binder/correlation.h"
#include "frontend/binder/over.h"
#include "frontend/binder/placeholder.h"
#include "frontend/binder/plans.h"
#include "ir/passes/join_sides.h"
#include "ir/windows.h"

namespace headrace::frontend {
namespace {

constexpr int kNoColumn = -1;
/// Millions of years, so that no sum with a time overflows.
constexpr int64_t kLargestOffset = int64_t{1} << 58;

/// A column plus a constant.
struct Term {
  int column = kNoColumn;
  int64_t offset = 0;
};

std::optional<Term> termOf(const ir::Expr& value);

std::optional<Term> checked(int column, __int128 offset) {
  if (offset > kLargestOffset || offset < -kLargestOffset) return std::nullopt;
  return Term{column, static_cast<int64_t>(offset)};
}

std::optional<Term> termOfCall(const ir::Expr& call) {
  const std::string_view name = call.function->name();
  const ir::Type& from = call.operands.front()->type;
  const std::optional<Term> left = termOf(*call.operands.front());
  if (!left) return std::nullopt;
  if (name == "CAST") {
    const bool widens = call.type.kind() == TypeKind::BigInt && isInteger(from.kind());
    return widens ? left : std::nullopt;
  }
  if (call.operands.size() == 1)
    return name == "-" && left->column == kNoColumn ? checked(kNoColumn, -left->offset) : std::nullopt;
  const std::optional<Term> right = termOf(*call.operands[1]);
  if (!right) return std::nullopt;
  const int column = std::max(left->column, right->column);
  if (name == "+" && std::min(left->column, right->column) == kNoColumn)
    return checked(column, left->offset + right->offset);
  if (name == "-" && right->column == kNoColumn) return checked(column, left->offset - right->offset);
  // TIMESTAMPADD multiplies with $UNITS.
  if ((name == "*" || name == "$UNITS") && column == kNoColumn)
    return checked(column, static_cast<__int128>(left->offset) * right->offset);
  return std::nullopt;
}

std::optional<Term> termOf(const ir::Expr& value) {
  const TypeKind kind = value.type.kind();
  if (!isTimestamp(kind) && !isInteger(kind) && kind != TypeKind::IntervalMillis) return std::nullopt;
  if (value.kind == ir::ExprKind::Column && rangeOf(value) == 0) return Term{value.index};
  if (const auto* number = std::get_if<int64_t>(&value.value)) return checked(kNoColumn, *number);
  return value.kind == ir::ExprKind::Call && !value.operands.empty() ? termOfCall(value) : std::nullopt;
}

/// `plus` less `minus` is at most `limit`. Without `minus`, `plus` may be a rank.
struct Bound {
  int plus;
  int minus;
  int64_t limit;
  const ir::Expr* test;  // that says so
};
using Bounds = std::vector<Bound>;

Bounds boundsOf(const ir::ExprPtr& condition) {
  Bounds bounds;
  for (const ir::ExprPtr& test : ir::conjunctsOf(condition)) {
    if (test->kind != ir::ExprKind::Call || test->operands.size() != 2) continue;
    const std::string_view name = test->function->name();
    const std::optional<Term> left = termOf(*test->operands[0]), right = termOf(*test->operands[1]);
    const auto add = [&](const Term& lower, const Term& upper) {
      const int64_t limit = upper.offset - lower.offset - (name == "<" || name == ">" ? 1 : 0);
      const bool useful = upper.column == kNoColumn || isTimestamp(test->operands[0]->type.kind());
      if (lower.column != kNoColumn && useful)
        bounds.push_back({lower.column, upper.column, limit, test.get()});
    };
    if (left && right && (name == "<" || name == "<=" || name == "=")) add(*left, *right);
    if (left && right && (name == ">" || name == ">=" || name == "=")) add(*right, *left);
  }
  return bounds;
}

/// Those whose columns all have another place, moved there.
template <typename Place>
Bounds moved(const Bounds& bounds, Place place) {
  Bounds kept;
  for (const Bound& bound : bounds) {
    const std::optional<int> plus = place(bound.plus);
    const std::optional<int> minus = bound.minus == kNoColumn ? kNoColumn : place(bound.minus);
    if (plus && minus) kept.push_back({*plus, *minus, bound.limit, bound.test});
  }
  return kept;
}

/// Takes bounds on a node's columns down to the nodes that can use them.
class Bounder {
 public:
  ir::NodePtr filtered(const ir::NodePtr& input, const ir::ExprPtr& condition, const Bounds& bounds) {
    const ir::NodePtr rows = apply(input, bounds);
    const ir::ExprPtr rest = rows == input ? condition : remaining(condition);
    return rest ? ir::makeNode(ir::Filter{rest}, {rows}, condition->location) : rows;
  }

  ir::NodePtr join(const ir::NodePtr& node, Bounds bounds) {
    ir::Join join = *node->as<ir::Join>();
    if (!join.pairs() || join.emit == ir::Join::Emit::Windows) return node;
    std::vector<ir::NodePtr> inputs = node->inputs;
    const auto width = static_cast<int>(inputs[0]->schema.size());
    for (const int side : {0, 1}) {
      if (join.keep(1 - side) != ir::Join::Keep::None) continue;
      inputs[side] = apply(inputs[side], moved(bounds, [&](int column) {
                             return (column >= width) == (side == 1) ? std::optional(column - side * width)
                                                                     : std::nullopt;
                           }));
    }
    // Above an outer join a test is still needed, to drop the padded rows.
    for (Bound& given : bounds) given.test = join.kind == ir::Join::Kind::Inner ? given.test : nullptr;
    for (const Bound& own : boundsOf(join.condition)) bounds.push_back(own);
    // A correlated join is rebuilt for each outer row, whose coming no watermark tells.
    if (!bounds.empty() && readsOuterQuery(*node)) bounds.clear();
    if (std::optional<ir::IntervalJoin> interval =
            intervalOf(inputs, bounds, join.emit == ir::Join::Emit::Final)) {
      join.emit = ir::Join::Emit::Final;
      join.condition = remaining(join.condition);
      interval->join = std::move(join);
      return ir::makeNode(*std::move(interval), inputs, node->location);
    }
    return inputs == node->inputs ? node : ir::makeNode(join, inputs, node->location);
  }

 private:
  ir::NodePtr apply(const ir::NodePtr& node, Bounds bounds) {
    if (bounds.empty()) return node;
    if (node->as<ir::Join>() != nullptr) return join(node, std::move(bounds));
    if (node->as<ir::TopN>() != nullptr) return firstOnly(node, bounds);
    if (const auto* over = node->as<ir::Over>();
        over != nullptr && onlyNumbers(*over) && mostRank(*node, bounds))
      return firstOnly(ir::makeNode(asTopN(*over, node->input(), true), node->inputs, node->location),
                       bounds);
    if (const auto* filter = node->as<ir::Filter>()) {
      // One end of an interval may be in ON and the other in WHERE.
      const Bounds given = bounds;
      for (const Bound& own : boundsOf(filter->condition)) {
        if (std::ranges::any_of(
                given, [&](const Bound& one) { return one.plus == own.minus && one.minus == own.plus; }))
          bounds.push_back(own);
      }
      const ir::NodePtr rebuilt = filtered(node->inputs.front(), filter->condition, bounds);
      return rebuilt->as<ir::Filter>() != nullptr && rebuilt->inputs == node->inputs ? node : rebuilt;
    }
    const auto* project = node->as<ir::Project>();
    if (project == nullptr) return node;
    const ir::NodePtr input = apply(node->inputs.front(), moved(bounds, [&](int column) {
                                      const ir::Expr& value = *project->values[column];
                                      return value.kind == ir::ExprKind::Column && rangeOf(value) == 0
                                                 ? std::optional(value.index)
                                                 : std::nullopt;
                                    }));
    return input == node->inputs.front() ? node : ir::makeNode(*project, {input}, node->location);
  }

  static std::optional<int64_t> mostRank(const ir::Node& ranking, const Bounds& bounds) {
    std::optional<int64_t> most;
    for (const Bound& one : bounds) {
      if (one.plus == std::ssize(ranking.input().schema) && one.minus == kNoColumn)
        most = std::min(most.value_or(one.limit), one.limit);
    }
    return most;
  }

  static ir::NodePtr firstOnly(const ir::NodePtr& node, const Bounds& bounds) {
    if (mostRank(*node, bounds) != 1) return node;
    ir::TopN top = *node->as<ir::TopN>();
    top.count = std::min<int64_t>(top.count, 1);
    const ir::NodePtr first = ir::makeNode(top, node->inputs, node->location);
    return ir::keepsEarliest(*first) ? first : node;
  }

  /// Of the first two time attributes that are bounded both ways. In batch mode, any timestamps in
  /// milliseconds will do.
  std::optional<ir::IntervalJoin> intervalOf(const std::vector<ir::NodePtr>& inputs, const Bounds& bounds,
                                             bool batch) {
    const ir::Node& left = *inputs[0];
    const ir::Node& right = *inputs[1];
    const auto width = static_cast<int>(left.schema.size());
    if (left.changes.retracts() || right.changes.retracts()) return std::nullopt;
    for (const Bound& upper : bounds) {
      if (upper.minus == kNoColumn || upper.minus >= width || upper.plus < width) continue;
      const ir::TimeAttribute time = left.times[upper.minus];
      const ir::Type &leftType = left.schema[upper.minus].type,
                     &rightType = right.schema[upper.plus - width].type;
      const bool ordered = batch ? !time.is(ir::Clock::Processing) &&
                                       !right.times[upper.plus - width].is(ir::Clock::Processing) &&
                                       time.clock == right.times[upper.plus - width].clock &&
                                       leftType.precision() <= 3 && rightType.precision() <= 3
                                 : time.isTime() && right.times[upper.plus - width].is(time.clock);
      if (!ordered || leftType.kind() != rightType.kind()) continue;
      const auto isLower = [&](const Bound& one) {
        return one.plus == upper.minus && one.minus == upper.plus;
      };
      const auto lower = std::ranges::find_if(bounds, isLower);
      if (lower == bounds.end()) continue;
      ir::IntervalJoin interval{
          .times = {upper.minus, upper.plus - width}, .least = -lower->limit, .most = upper.limit};
      if (batch && interval.least == interval.most) continue;  // an equality is a key
      for (const Bound& one : bounds) {
        const bool isUpper = one.plus == upper.plus && one.minus == upper.minus;
        if (isUpper) interval.most = std::min(interval.most, one.limit);
        if (isLower(one)) interval.least = std::max(interval.least, -one.limit);
        if (isUpper || isLower(one)) applied_.insert(one.test);
      }
      return interval;
    }
    return std::nullopt;
  }

  /// Null if nothing does.
  ir::ExprPtr remaining(const ir::ExprPtr& condition) const {
    ir::Exprs tests = ir::conjunctsOf(condition);
    if (std::erase_if(tests, [&](const ir::ExprPtr& test) { return applied_.contains(test.get()); }) == 0)
      return condition;
    return tests.empty() ? nullptr : ir::makeAnd(std::move(tests), condition->location);
  }

  std::unordered_set<const ir::Expr*> applied_;
};

/// The window join that a join's condition makes it, with `more` added to that; or null.
ir::NodePtr joinOfWindows(const ir::Node& node, const ir::ExprPtr& more) {
  const auto* plain = node.as<ir::Join>();
  if (plain == nullptr || !plain->pairs() || plain->emit != ir::Join::Emit::Changes ||
      (more && plain->kind != ir::Join::Kind::Inner))
    return nullptr;
  ir::Join join = *plain;
  const auto width = static_cast<int>(node.input().schema.size());
  ir::Exprs tests = concatenated(ir::conjunctsOf(join.condition), ir::conjunctsOf(more));
  std::erase_if(tests, [&](const ir::ExprPtr& test) {
    const auto isColumn = [](const ir::ExprPtr& value) {
      return value->kind == ir::ExprKind::Column && rangeOf(*value) == 0;
    };
    if (test->kind != ir::ExprKind::Call || test->function->name() != "=" ||
        !std::ranges::all_of(test->operands, isColumn))
      return false;
    const auto [left, right] = std::minmax(test->operands[0]->index, test->operands[1]->index);
    if (left >= width || right < width ||
        node.input().times[left].role < ir::TimeAttribute::Role::WindowStart ||
        node.input().times[left] != node.inputs[1]->times[right - width])
      return false;
    join.keys.push_back({{left, right - width}});
    return true;
  });
  if (join.keys.size() == plain->keys.size()) return nullptr;
  join.condition = tests.empty() ? nullptr : ir::makeAnd(std::move(tests), node.location);
  const ir::NodePtr closing = ir::closingWindows(ir::makeNode(std::move(join), node.inputs, node.location));
  return closing->as<ir::Join>()->emit == ir::Join::Emit::Windows ? closing : nullptr;
}

}  // namespace

ir::NodePtr filteredOnTime(const ir::NodePtr& input, const ir::ExprPtr& condition) {
  if (ir::NodePtr windowed = joinOfWindows(*input, condition)) return windowed;
  return Bounder().filtered(input, condition, boundsOf(condition));
}

ir::NodePtr boundedInTime(const ir::NodePtr& join) {
  const ir::NodePtr windowed = joinOfWindows(*join, nullptr);
  return windowed ? windowed : Bounder().join(join, {});
}

std::optional<int64_t> constantOf(const ir::Expr& value) {
  const std::optional<Term> term = termOf(value);
  return term && term->column == kNoColumn ? std::optional(term->offset) : std::nullopt;
}

}  // namespace headrace::frontend
