#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "ir/plan.h"

namespace headrace::ir {

class Parser;
class Printer;

using Inputs = std::span<const NodePtr>;
/// Gets expressions that it may replace, and the row that they read.
using ExprEditor = std::function<void(std::span<ExprPtr> exprs, const Schema& input)>;
/// Gets the number of a column of one input, and may replace it.
using ColumnEditor = std::function<void(int input, int& column)>;

/// All that the IR knows of one operator.
struct OperatorRules {
  enum class Arity : uint8_t { None, One, Two, Many };

  std::string_view name;
  Arity arity;
  /// Sets the node's schema, changelog mode and time attributes.
  void (*derive)(Node& node);
  /// Throws a Diagnostic when the node breaks a rule. Null when there is nothing to check.
  void (*check)(const Node& node);
  /// Both cover what follows the name and the inputs.
  void (*print)(const Node& node, Printer& out);
  Operator (*parse)(Parser& in, Inputs inputs);
  /// Null for an operator without expressions.
  void (*editExprs)(Operator& op, Inputs inputs, const ExprEditor& edit);
  /// For an operator whose output is its inputs' columns and then any of its own, and whose expressions read
  /// the inputs' columns side by side: visits each column that it needs besides. Its inputs are then pruned.
  void (*editColumns)(Operator& op, Inputs inputs, const ColumnEditor& edit) = nullptr;
  /// The keys by which it keeps state for one input, if it does. An exchange then brings each row to its key.
  std::optional<std::vector<int>> (*stateKeys)(const Node& node, int input) = nullptr;
  /// The clock whose watermark it needs, if any. A watermark that nothing needs is not computed.
  std::optional<Clock> (*clock)(const Node& node) = nullptr;

  bool takes(size_t inputs) const {
    return arity == Arity::Many ? inputs > 1 : inputs == static_cast<size_t>(arity);
  }
};

template <typename Op>
const OperatorRules& rulesOf();
template <>
const OperatorRules& rulesOf<Scan>();
template <>
const OperatorRules& rulesOf<Values>();
template <>
const OperatorRules& rulesOf<Filter>();
template <>
const OperatorRules& rulesOf<Project>();
template <>
const OperatorRules& rulesOf<Watermark>();
template <>
const OperatorRules& rulesOf<CurrentWatermark>();
template <>
const OperatorRules& rulesOf<Windows>();
template <>
const OperatorRules& rulesOf<Aggregate>();
template <>
const OperatorRules& rulesOf<WindowAggregate>();
template <>
const OperatorRules& rulesOf<Union>();
template <>
const OperatorRules& rulesOf<Limit>();
template <>
const OperatorRules& rulesOf<Sort>();
template <>
const OperatorRules& rulesOf<TopN>();
template <>
const OperatorRules& rulesOf<Over>();
template <>
const OperatorRules& rulesOf<Unnest>();
template <>
const OperatorRules& rulesOf<Join>();
template <>
const OperatorRules& rulesOf<IntervalJoin>();
template <>
const OperatorRules& rulesOf<TimeSort>();
template <>
const OperatorRules& rulesOf<Match>();
template <>
const OperatorRules& rulesOf<Restate>();
template <>
const OperatorRules& rulesOf<LookupJoin>();
template <>
const OperatorRules& rulesOf<TemporalJoin>();
template <>
const OperatorRules& rulesOf<Exchange>();
template <>
const OperatorRules& rulesOf<Sink>();

const OperatorRules& rulesOf(const Operator& op);
/// In the order of Operator's alternatives.
std::span<const OperatorRules* const> allOperatorRules();

std::optional<Clock> clockOf(const Node& node);

/// The `derive` of an operator that emits some of its input's changes as they are.
void deriveFromInput(Node& node);
/// Throws "<operator>: <rule>" at the node unless the rule holds.
void require(bool holds, const Node& node, std::string_view rule);
/// Requires that the node's input has the column, and gives its type.
const Type& requireColumn(const Node& node, int column);

}  // namespace headrace::ir
