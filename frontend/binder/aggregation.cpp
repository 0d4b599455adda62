#include "frontend/binder/aggregation.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "frontend/binder/conversions.h"
#include "frontend/binder/placeholder.h"
#include "frontend/binder/plans.h"
#include "ir/typing.h"

namespace headrace::frontend {

Aggregation::Aggregation(const Relation& input, const ir::Exprs& keys,
                         const std::vector<std::vector<size_t>>& sets)
    : input_(input), inputAndCalls_(input.node->schema) {
  std::vector<int> positions;
  for (const ir::ExprPtr& key : keys) positions.push_back(addInput(key));
  for (const std::vector<size_t>& set : sets) {
    std::vector<bool>& has = sets_.emplace_back(inputs_.values().size());
    for (const size_t key : set) has[positions[key]] = true;
  }
  if (!sets.empty())
    inputs_.add(
        setNumber_ = makePlaceholder(kExtraRange, kPlaceholderRange - 1, ir::Type::integer().notNull(), {}),
        "$set");
  keyCount_ = static_cast<int>(inputs_.values().size());
}

ir::ExprPtr Aggregation::grouping(const ir::Exprs& keys, const ir::Location& location) const {
  constexpr size_t kMostKeys = 63;
  if (keys.empty() || keys.size() > kMostKeys)
    throw ir::Diagnostic(location, fmt::format("GROUPING takes from 1 to {} keys", kMostKeys));
  std::vector<int64_t> masks(std::max<size_t>(sets_.size(), 1));
  for (const ir::ExprPtr& key : keys) {
    const int position = inputs_.find(*key).value_or(keyCount_);
    if (position >= keyCount_)
      throw ir::Diagnostic(key->location, "an argument of GROUPING must be in GROUP BY");
    for (size_t set = 0; set < sets_.size(); ++set)
      masks[set] = 2 * masks[set] + (sets_[set][position] ? 0 : 1);
  }
  return bySet(masks, location);
}

ir::ExprPtr Aggregation::groupId(const ir::Location& location) const {
  std::map<std::vector<bool>, int64_t> seen;
  std::vector<int64_t> repeats(sets_.empty() ? 1 : 0);
  for (const std::vector<bool>& set : sets_) repeats.push_back(seen[set]++);
  return bySet(repeats, location);
}

ir::ExprPtr Aggregation::bySet(const std::vector<int64_t>& numbers, const ir::Location& location) const {
  ir::Exprs branches;
  for (int64_t set = 0; const int64_t number : numbers) {
    if (set + 1 < std::ssize(numbers))
      branches.push_back(
          ir::resolveCall("=", {setNumber_, ir::makeLiteral(ir::Type::integer(), set)}, location));
    branches.push_back(ir::makeLiteral(ir::Type::bigint(), number, location));
    ++set;
  }
  return branches.size() == 1 ? branches.front() : ir::makeCase(std::move(branches), location);
}

/// All of `inputs_`, and with grouping sets the keys once more: an argument is not NULL where it is also a
/// missing key.
ir::NodePtr Aggregation::groupedRows(const ir::Location& location) const {
  ir::Exprs values = inputs_.values();
  if (setNumber_) values[keyCount_ - 1] = ir::makeLiteral(ir::Type::integer(), int64_t{0});
  ir::NodePtr rows = project(input_.node, values, namesOf(inputs_.schema()), location).node;
  std::vector<ir::NodePtr> copies;
  for (const std::vector<bool>& has : sets_) {
    ir::Exprs copy = ir::makeColumns(rows->schema);
    for (size_t key = 0; key < has.size(); ++key)
      copy.push_back(has[key] ? copy[key] : ir::makeNull(copy[key]->type));
    copy.push_back(ir::makeLiteral(ir::Type::integer(), std::ssize(copies)));
    copies.push_back(select(rows, copy));
  }
  return copies.empty() ? rows : ir::makeNode(ir::Union{}, std::move(copies), location);
}

int Aggregation::addInput(const ir::ExprPtr& value) {
  const bool isColumn = value->kind == ir::ExprKind::Column && rangeOf(*value) == 0;
  return inputs_.add(withoutBareNull(value), isColumn ? input_.columns[value->index].name
                                                      : fmt::format("$f{}", inputs_.values().size()));
}

ir::ExprPtr Aggregation::accumulate(ir::Accumulator accumulator, const ir::ExprPtr& argument,
                                    const ir::ExprPtr& filter) {
  if (argument) accumulator.argument = addInput(argument);
  if (filter) accumulator.filter = addInput(filter);
  const auto [entry, isNew] =
      accumulatorPositions_.try_emplace({accumulator.kind, accumulator.argument, accumulator.distinct,
                                         accumulator.filter, accumulator.keepsNulls},
                                        accumulators_.size());
  if (isNew) {
    accumulators_.push_back(accumulator);
    accumulatorRow_.push_back(ir::accumulatorSchema({accumulator}, inputs_.schema()).front());
  }
  return ir::makeColumn(accumulatorRow_, entry->second, accumulator.location);
}

ir::ExprPtr Aggregation::add(const AggregateCall& call) {
  const ir::ExprPtr result = bindAggregate(call, std::bind_front(&Aggregation::accumulate, this));
  const size_t position = input_.columns.size() + results_.add(result, absl::AsciiStrToLower(call.name));
  if (position == inputAndCalls_.size()) inputAndCalls_.push_back(results_.schema().back());
  return ir::makeColumn(inputAndCalls_, static_cast<int>(position), call.location);
}

std::optional<int> Aggregation::outputPosition(const ir::Expr& expr) const {
  const auto inputWidth = static_cast<int>(input_.columns.size());
  if (expr.kind == ir::ExprKind::Column && rangeOf(expr) == 0 && expr.index >= inputWidth)
    return keyCount_ + expr.index - inputWidth;
  if (expr.kind == ir::ExprKind::Literal || keyCount_ == 0) return std::nullopt;
  const std::optional<int> position = inputs_.find(expr);
  return position && *position < keyCount_ ? position : std::nullopt;
}

bool Aggregation::hasEveryKey(std::span<const NamedValue> selected) const {
  std::vector<bool> missing(keyCount_, true);
  for (const NamedValue& item : selected) {
    const int position = outputPosition(*item.value).value_or(keyCount_);
    if (position < keyCount_) missing[position] = false;
  }
  return std::ranges::find(missing, true) == missing.end();
}

ir::NodePtr Aggregation::build(ir::Aggregate::Emit emit, std::span<const NamedValue> selected,
                               const ir::Location& location) const {
  Names names = namesOf(inputs_.schema());
  const ir::NodePtr rows = groupedRows(location);
  names.resize(keyCount_);
  for (const ir::Field& result : results_.schema()) names.push_back(result.name);
  for (const NamedValue& item : selected) {
    if (const std::optional<int> position = outputPosition(*item.value)) names[*position] = item.name;
  }
  const ir::NodePtr groups =
      ir::makeNode(ir::Aggregate{emit, countingFrom(sets_.empty() ? 0 : inputs_.values().size(), keyCount_),
                                 accumulators_, results_.values(), madeUnique(std::move(names))},
                   {rows}, location);
  return emit == ir::Aggregate::Emit::Final ? withTotalsOfNothing(groups) : groups;
}

ir::NodePtr Aggregation::withTotalsOfNothing(const ir::NodePtr& groups) const {
  const ir::Location& location = groups->location;
  std::vector<ir::NodePtr> all = {groups};
  for (int64_t set = 0; set < std::ssize(sets_); ++set) {
    if (std::ranges::count(sets_[set], true) != 0) continue;
    ir::Aggregate total = *groups->as<ir::Aggregate>();
    total.keys.clear();
    total.names.erase(total.names.begin(), total.names.begin() + keyCount_);
    const ir::NodePtr nothing = ir::makeNode(ir::Values{groups->input().schema, {}}, {}, location);
    const ir::NodePtr lone = join(ir::Join::Kind::Anti, ir::makeNode(std::move(total), {nothing}, location),
                                  groups, {}, nullptr, false, location);
    ir::Exprs keys;
    for (int key = 0; key + 1 < keyCount_; ++key) keys.push_back(ir::makeNull(groups->schema[key].type));
    keys.push_back(ir::makeLiteral(ir::Type::integer(), set));
    all.push_back(select(lone, concatenated(keys, ir::makeColumns(lone->schema))));
  }
  return all.size() == 1 ? groups : ir::makeNode(ir::Union{}, std::move(all), location);
}

ir::ExprPtr Aggregation::overGroups(const ir::ExprPtr& expr, const ir::Node& aggregate) const {
  if (const std::optional<int> position = outputPosition(*expr)) {
    return ir::makeColumn(aggregate.schema, *position, expr->location);
  }
  if (rangeOf(*expr) != 0) return expr;
  if (expr->kind == ir::ExprKind::Column) {
    const bool byNumber = keyCount_ > 0 && inputs_.values().front()->kind == ir::ExprKind::Literal;
    throw ir::Diagnostic(expr->location,
                         fmt::format("column '{}' must be in GROUP BY or inside an aggregate function{}",
                                     input_.columns[expr->index].name,
                                     byNumber ? "; a number in GROUP BY is a constant, not a position" : ""));
  }
  // The call under a Try has to stay a call, even if it is also a key.
  const ir::ExprPtr& parent = expr->kind == ir::ExprKind::Try ? expr->operands.front() : expr;
  ir::Exprs operands;
  for (const ir::ExprPtr& operand : parent->operands) operands.push_back(overGroups(operand, aggregate));
  ir::ExprPtr moved = ir::withOperands(parent, std::move(operands));
  return parent == expr ? moved : ir::withOperands(expr, {moved});
}

Relation distinct(const Relation& input, ir::Aggregate::Emit emit, const ir::Location& location) {
  const ir::Schema& schema = input.node->schema;
  const ir::Aggregate aggregate{
      .emit = emit, .keys = countingFrom(0, schema.size()), .names = namesOf(schema)};
  return {ir::makeNode(aggregate, {input.node}, location), input.columns};
}

}  // namespace headrace::frontend
