#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>

#include "frontend/binder/aggregate_functions.h"
#include "frontend/binder/expr_list.h"
#include "frontend/binder/scope.h"

namespace headrace::frontend {

/// Turns the GROUP BY and the aggregate calls of one SELECT into a Project and an Aggregate.
///
/// The select list and HAVING are bound once, over the input's columns and, past those, a column for each
/// aggregate call. Only then is it known whether the query aggregates; if so, `overGroups` moves them on
/// to the Aggregate's output.
///
/// The Aggregate's results are the distinct calls and no more. Flink holds back a change only when all of
/// those are unchanged, so whatever is computed from them has to come above.
class Aggregation {
 public:
  /// With grouping sets, which are positions in `keys`, each row is copied once for each set, with NULL for
  /// the keys that the set lacks and with the set's number as one more key.
  Aggregation(const Relation& input, const ir::Exprs& keys, const std::vector<std::vector<size_t>>& sets);

  /// Gives the column that stands for the call.
  ir::ExprPtr add(const AggregateCall& call);
  /// GROUPING(keys): a bit for each, which is set where the row's grouping set lacks it.
  ir::ExprPtr grouping(const ir::Exprs& keys, const ir::Location& location) const;
  /// GROUP_ID(): how many earlier grouping sets have the same keys as the row's.
  ir::ExprPtr groupId(const ir::Location& location) const;
  bool hasCalls() const { return !results_.values().empty(); }

  /// If so, the selected rows all differ.
  bool hasEveryKey(std::span<const NamedValue> selected) const;

  /// Keys and calls that are in `selected` take their names from it.
  ir::NodePtr build(ir::Aggregate::Emit emit, std::span<const NamedValue> selected,
                    const ir::Location& location) const;
  /// Throws if the expression reads a column outside every key and aggregate call.
  ir::ExprPtr overGroups(const ir::ExprPtr& expr, const ir::Node& aggregate) const;

 private:
  using Kind = ir::Accumulator::Kind;

  int addInput(const ir::ExprPtr& value);
  ir::NodePtr groupedRows(const ir::Location& location) const;
  /// A grouping set without keys has a row even for no input.
  ir::NodePtr withTotalsOfNothing(const ir::NodePtr& groups) const;
  /// The column of the accumulators' row that holds this one.
  ir::ExprPtr accumulate(ir::Accumulator accumulator, const ir::ExprPtr& argument, const ir::ExprPtr& filter);
  /// Chooses among these numbers by the row's grouping set.
  ir::ExprPtr bySet(const std::vector<int64_t>& numbers, const ir::Location& location) const;
  /// Where the Aggregate's output has the value of this key or call.
  std::optional<int> outputPosition(const ir::Expr& expr) const;

  const Relation& input_;
  ir::Schema inputAndCalls_;
  ExprList inputs_;  // the keys, then arguments and filters
  /// For each grouping set, which keys it has. The last key is then `setNumber_`.
  std::vector<std::vector<bool>> sets_;
  ir::ExprPtr setNumber_;
  int keyCount_ = 0;
  std::vector<ir::Accumulator> accumulators_;
  ir::Schema accumulatorRow_;
  std::map<std::tuple<Kind, std::optional<int>, bool, std::optional<int>, bool>, int> accumulatorPositions_;
  ExprList results_;
};

/// SELECT DISTINCT: every column is a key.
Relation distinct(const Relation& input, ir::Aggregate::Emit emit, const ir::Location& location);

}  // namespace headrace::frontend
