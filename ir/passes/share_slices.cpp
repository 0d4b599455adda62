// Lets an aggregate of windows add each row once, in place of once for each window that it lies in.
//
//   %1 = windows %0 hop of ts size 10000 step 2000
//   %2 = filter %1 (window_end < TIMESTAMP '2030-01-01 00:00:00')
//   %3 = aggregate %2 windows by (window_start, window_end, k) (n = count())
// ->
//   %1 = window_aggregate %0 hop of ts size 10000 step 2000, final by (k) (n = count())
//   %2 = filter %1 (window_end < TIMESTAMP '2030-01-01 00:00:00')
//   %3 = project %2 (window_start, window_end, k, n)
//
// The windows' columns must serve only as keys and in such a filter. Sessions must be of the other keys.

#include <algorithm>
#include <set>
#include <utility>

#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"
#include "ir/windows.h"

namespace headrace::ir {
namespace {

class Fusion {
 public:
  explicit Fusion(const Node& node) : node_(node), aggregate_(*node.as<Aggregate>()), below_(&node.input()) {
    values_ = makeColumns(below_->schema);
    if (const auto* project = below_->as<Project>()) {
      values_ = project->values;
      below_ = &below_->input();
    }
    if (const auto* filter = below_->as<Filter>()) {
      condition_ = filter->condition;
      below_ = &below_->input();
    }
  }

  /// Null where it cannot be done.
  NodePtr fuse() {
    const auto* windows = below_->as<Windows>();
    if (windows == nullptr || windows->kind == Windows::Kind::Tumble || !isPossible(*windows)) return nullptr;
    WindowAggregate fused{*windows, aggregate_};
    fused.windows.keys.clear();
    fused.aggregate.emit = Aggregate::Emit::Final;
    fused.aggregate.keys.clear();
    fused.aggregate.names.clear();
    Project rows;
    const auto place = [&](const ExprPtr& value, const std::string& name) -> int {
      const auto found =
          std::ranges::find_if(rows.values, [&](auto& other) { return sameExpr(*other, *value); });
      if (found != rows.values.end()) return found - rows.values.begin();
      rows.values.push_back(value);
      rows.names.push_back(name);
      return rows.values.size() - 1;
    };
    const auto moved = [&](int column) { return place(values_[column], node_.input().schema[column].name); };
    for (size_t column = 0; column < aggregate_.names.size(); ++column) {
      if (windowColumnAt(column)) continue;
      if (column < aggregate_.keys.size()) fused.aggregate.keys.push_back(moved(aggregate_.keys[column]));
      fused.aggregate.names.push_back(aggregate_.names[column]);
    }
    for (Accumulator& accumulator : fused.aggregate.accumulators) {
      if (accumulator.argument) accumulator.argument = moved(*accumulator.argument);
      if (accumulator.filter) accumulator.filter = moved(*accumulator.filter);
    }
    if (const std::optional<int> time = windows->time)
      fused.windows.time = place(makeColumn(below_->schema, *time), below_->schema[*time].name);

    NodePtr input = below_->inputs.front();
    if (filtersRows(*windows))
      input = makeNode(Filter{std::exchange(condition_, nullptr)}, {input}, node_.location);
    return inOrder(
        makeNode(std::move(fused), {makeNode(std::move(rows), {input}, node_.location)}, below_->location));
  }

 private:
  int width() const { return below_->input().schema.size(); }

  bool readsOnly(const Expr& value, bool windowColumns) const {
    bool only = true;
    forEachRead(value, [&](int column) { only = only && (column >= width()) == windowColumns; });
    return only;
  }

  /// Which of the windows' columns one of the aggregate's is.
  std::optional<int> windowColumnAt(size_t column) const {
    if (column >= aggregate_.keys.size()) return std::nullopt;
    const Expr& key = *values_[aggregate_.keys[column]];
    return key.kind == ExprKind::Column && key.index >= width() ? std::optional(key.index - width())
                                                                : std::nullopt;
  }

  bool isPossible(const Windows& windows) const {
    std::set<int> bounds;
    Exprs keys;
    for (size_t key = 0; key < aggregate_.keys.size(); ++key) {
      windowColumnAt(key) ? (void)bounds.insert(*windowColumnAt(key))
                          : keys.push_back(values_[aggregate_.keys[key]]);
    }
    for (int column = 0; column < std::ssize(values_); ++column) {
      const Expr& value = *values_[column];
      if (!isPure(value) ||
          (!readsOnly(value, false) && (value.kind != ExprKind::Column || isAccumulated(column))))
        return false;
    }
    return bounds.contains(0) && bounds.contains(1) &&
           (!condition_ || filtersRows(windows) || (isPure(*condition_) && readsOnly(*condition_, true))) &&
           (windows.kind != Windows::Kind::Session || arePartition(keys, windows));
  }

  /// As in Flink, the rows that WHERE drops are then no part of any session, and do not prolong one
  /// (time-windows-more/filter-between-sessions-and-their-aggregate).
  bool filtersRows(const Windows& windows) const {
    return condition_ && windows.kind == Windows::Kind::Session && readsOnly(*condition_, false);
  }

  bool isAccumulated(int column) const {
    return std::ranges::any_of(aggregate_.accumulators, [&](const Accumulator& accumulator) {
      return accumulator.argument == column || accumulator.filter == column;
    });
  }

  /// GROUP BY SESSION computes a key once for the sessions, and again for the groups.
  bool arePartition(const Exprs& keys, const Windows& windows) const {
    const Node& input = below_->input();
    const Exprs own = makeColumns(input.schema);
    const Exprs& definitions = input.as<Project>() != nullptr ? input.as<Project>()->values : own;
    const auto same = [&](const ExprPtr& key, int column) {
      return canSubstitute(*key, definitions) &&
             sameExpr(*substituting(definitions)(key), *definitions[column]);
    };
    const auto isKey = [&](int column) {
      return std::ranges::any_of(keys, [&](const ExprPtr& key) { return same(key, column); });
    };
    const auto isInPartition = [&](const ExprPtr& key) {
      return std::ranges::any_of(windows.keys, [&](int column) { return same(key, column); });
    };
    return std::ranges::all_of(windows.keys, isKey) && std::ranges::all_of(keys, isInPartition);
  }

  /// The filter, and then the aggregate's columns.
  NodePtr inOrder(NodePtr groups) const {
    const Exprs columns = makeColumns(groups->schema);
    const auto bounds = columns.end() - kWindowColumns;
    if (condition_) {
      Exprs read(width());
      read.insert(read.end(), bounds, columns.end());
      groups = makeNode(Filter{substituting(read)(condition_)}, {groups}, condition_->location);
    }
    Project ordered{.names = aggregate_.names};
    for (auto next = columns.begin(); ordered.values.size() < ordered.names.size();) {
      const std::optional<int> bound = windowColumnAt(ordered.values.size());
      ordered.values.push_back(bound ? bounds[*bound] : *next++);
    }
    return makeNode(std::move(ordered), {groups}, node_.location);
  }

  const Node& node_;
  const Aggregate& aggregate_;
  const Node* below_;
  Exprs values_;  // the aggregate's input, over `below_`
  ExprPtr condition_;
};

}  // namespace

Plan shareSlices(const Plan& plan, const PassContext& /*context*/) {
  return PlanRewriter::run(plan, [](const NodePtr& original, PlanRewriter& rewrite) {
    const NodePtr node = rewrite.descend(original);
    const auto* aggregate = node->as<Aggregate>();
    const bool closes = aggregate != nullptr && (aggregate->emit == Aggregate::Emit::Windows ||
                                                 aggregate->emit == Aggregate::Emit::Final);
    const NodePtr fused = closes ? Fusion(*node).fuse() : nullptr;
    return fused ? fused : node;
  });
}

}  // namespace headrace::ir
