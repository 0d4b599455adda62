#include "frontend/binder/extras.h"

#include <utility>

#include "frontend/binder/placeholder.h"
#include "frontend/binder/plans.h"
#include "ir/passes/join_sides.h"

namespace headrace::frontend {

ir::ExprPtr Extras::add(const ir::Type& type, ir::Exprs inputs, Attach attach, const ir::Location& location) {
  pending_.emplace_back(std::move(inputs), std::move(attach));
  return makePlaceholder(kExtraRange, pending_.size() - 1, type, location);
}

void Extras::setInputs(const ir::Expr& placeholder, ir::Exprs inputs) {
  pending_[positionOf(placeholder)].first = std::move(inputs);
}

ir::NodePtr Extras::attachTo(ir::NodePtr rows, const std::function<ir::ExprPtr(const ir::ExprPtr&)>& move) {
  for (auto& [inputs, attach] : pending_) {
    for (ir::ExprPtr& input : inputs) input = filledIn(move ? move(input) : input);
    Attached attached = attach(rows, inputs);
    rows = std::move(attached.node);
    values_.push_back(std::move(attached.value));
  }
  return rows;
}

ir::ExprPtr Extras::filledIn(const ir::ExprPtr& expr) const {
  if (values_.empty()) return expr;
  return ir::ExprRewriter([&](const ir::ExprPtr& part, ir::ExprRewriter& self) {
    return rangeOf(*part) == kExtraRange ? values_[positionOf(*part)] : self.descend(part);
  })(expr);
}

ir::NodePtr Extras::filter(ir::NodePtr rows, const ir::ExprPtr& condition) {
  if (pending_.empty()) return filtered(rows, condition);
  // The tests that need no subquery come first, so that a subquery runs only for the rows that pass them.
  ir::Exprs plain, rest;
  for (const ir::ExprPtr& test : ir::conjunctsOf(condition)) {
    bool isPlain = ir::isPure(*test) && (rest.empty() || !ir::mayFail(*test));
    ir::forEachRead(*test, [&](int column) { isPlain = isPlain && column < kPlaceholderRange; });
    (isPlain ? plain : rest).push_back(test);
  }
  const ir::Exprs columns = ir::makeColumns(rows->schema);
  if (!plain.empty()) rows = filtered(rows, ir::makeAnd(plain, condition->location));
  rows = attachTo(rows);
  return select(filtered(rows, filledIn(ir::makeAnd(rest, condition->location))), columns);
}

ir::ExprPtr Extras::attachToSides(std::array<ir::NodePtr, 2>& sides, const ir::ExprPtr& condition) {
  const int leftWidth = sides[0]->schema.size();
  const ir::Exprs ofRight = ir::makeColumns(sides[1]->schema);
  const ir::Exprs withinSide = concatenated(ir::makeColumns(sides[0]->schema), ofRight);
  std::vector<int> sideOfValue;
  for (auto& [inputs, attach] : pending_) {
    bool reads[2] = {};
    for (ir::ExprPtr& input : inputs) {
      ir::forEachRead(*input, [&](int column) {
        if (column < kPlaceholderRange) reads[column >= leftWidth] = true;
        if (column / kPlaceholderRange == kExtraRange) reads[sideOfValue[column % kPlaceholderRange]] = true;
      });
      input = filledIn(rebound(input, withinSide, -1, {}));
    }
    if (reads[0] && reads[1])
      ir::notSupportedYet(condition->location, "a subquery that needs both inputs of an outer join");
    ir::NodePtr& rows = sides[sideOfValue.emplace_back(reads[0] ? 0 : 1)];
    Attached attached = attach(rows, inputs);
    rows = std::move(attached.node);
    values_.push_back(std::move(attached.value));
  }
  const ir::Node both{.schema = ir::joinedSchema(sides[0]->schema, sides[1]->schema)};
  ir::Exprs right = columnsAt(both, countingFrom(sides[0]->schema.size(), sides[1]->schema.size()));
  for (size_t value = 0; value < values_.size(); ++value) {
    if (sideOfValue[value] == 1) values_[value] = rebound(values_[value], right, -1, {});
  }
  right.resize(ofRight.size());
  return rebound(condition, concatenated(columnsAt(both, countingFrom(0, leftWidth)), right), kExtraRange,
                 values_);
}

}  // namespace headrace::frontend
