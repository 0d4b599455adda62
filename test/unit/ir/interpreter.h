#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "ir/plan.h"
#include "tools/fold/evaluate.h"

namespace headrace::ir {

/// The plainest reading of what a plan over one table means: its final rows, with no changelog. A value is
/// a literal or a ROW of values.
class Interpreter {
 public:
  using Rows = std::vector<Exprs>;
  /// Thrown when a call fails.
  struct Failure {};

  explicit Interpreter(Rows table) : table_(std::move(table)) {}

  /// Integers, booleans, strings and ROWs of them.
  static std::string show(const Exprs& row) {
    std::string text;
    for (const ExprPtr& value : row) {
      if (const auto* number = std::get_if<int64_t>(&value->value)) text += std::to_string(*number);
      if (const auto* truth = std::get_if<bool>(&value->value)) text += *truth ? "true" : "false";
      if (const auto* string = std::get_if<std::string>(&value->value)) text += "'" + *string + "'";
      text += value->kind == ExprKind::MakeRow ? "(" + show(value->operands) + ")," : ",";
    }
    return text;
  }

  const Rows& rowsOf(const Node& node) {
    if (!done_.contains(&node))
      done_[&node] = std::visit([&](const auto& op) { return run(op, node); }, node.op);
    return done_[&node];
  }

 private:
  static ExprPtr call(const ExprPtr& expr, const Exprs& row, bool tries) {
    const std::optional<Constant> value =
        nativePassContext().evaluate(*withOperands(expr, evaluate(expr->operands, row)));
    if (!value && !tries) throw Failure();
    return makeLiteral(expr->type, value.value_or(Constant()));
  }

  static ExprPtr evaluate(const ExprPtr& expr, const Exprs& row) {
    const Exprs& operands = expr->operands;
    ExprPtr value;
    switch (expr->kind) {
      case ExprKind::Column: return row[expr->index];
      case ExprKind::Literal: return expr;
      case ExprKind::Call: return call(expr, row, false);
      case ExprKind::Try: return call(operands[0], row, true);
      case ExprKind::MakeRow: return withOperands(expr, evaluate(operands, row));
      case ExprKind::IsNull: return makeBoolean(isNullLiteral(*evaluate(operands[0], row)));
      case ExprKind::Field:
        value = evaluate(operands[0], row);
        return isNullLiteral(*value) ? makeNull(expr->type) : value->operands[expr->index];
      case ExprKind::And:
      case ExprKind::Or:
        for (const ExprPtr& operand : operands) {
          ExprPtr next = evaluate(operand, row);
          if (isBooleanLiteral(*next, expr->kind == ExprKind::Or)) return next;
          if (!value || isNullLiteral(*next)) value = next;
        }
        return value;
      case ExprKind::Case:
        for (size_t i = 0; i + 1 < operands.size(); i += 2) {
          if (holds(operands[i], row)) return evaluate(operands[i + 1], row);
        }
        return evaluate(operands.back(), row);
      case ExprKind::Coalesce:
        for (const ExprPtr& operand : operands) {
          if (!value || isNullLiteral(*value)) value = evaluate(operand, row);
        }
    }
    return value;
  }

  static Exprs evaluate(const Exprs& exprs, const Exprs& row) {
    Exprs values;
    for (const ExprPtr& expr : exprs) values.push_back(evaluate(expr, row));
    return values;
  }

  static bool holds(const ExprPtr& condition, const Exprs& row) {
    return isBooleanLiteral(*evaluate(condition, row), true);
  }

  static Exprs select(const Exprs& row, const Schema& stored, const Schema& read) {
    Exprs values;
    for (const Field& field : read) {
      const auto match = std::ranges::find(stored, field.name, &Field::name);
      const ExprPtr& value = row[match - stored.begin()];
      values.push_back(value->kind != ExprKind::MakeRow
                           ? value
                           : makeRow(select(value->operands, match->type.fields(), field.type.fields()),
                                     fieldNames(field.type.fields()), {}));
    }
    return values;
  }

  static ExprPtr accumulate(const Accumulator& accumulator, const Type& type, const Rows& group) {
    std::set<std::string> seen;
    Exprs values;
    for (const Exprs& row : group) {
      const ExprPtr value = accumulator.argument ? row[*accumulator.argument] : makeBoolean(true);
      if (isNullLiteral(*value) || (accumulator.filter && !isBooleanLiteral(*row[*accumulator.filter], true)))
        continue;
      if (!accumulator.distinct || seen.insert(show({value})).second) values.push_back(value);
    }
    if (accumulator.kind == Accumulator::Kind::Count) return makeLiteral(type, std::ssize(values));
    if (values.empty()) return makeNull(type);
    int64_t result = accumulator.kind == Accumulator::Kind::Sum ? 0 : std::get<int64_t>(values[0]->value);
    for (const ExprPtr& value : values) {
      const int64_t number = std::get<int64_t>(value->value);
      if (accumulator.kind == Accumulator::Kind::Sum) result += number;
      if (accumulator.kind == Accumulator::Kind::Min) result = std::min(result, number);
      if (accumulator.kind == Accumulator::Kind::Max) result = std::max(result, number);
    }
    return makeLiteral(type, result);
  }

  Rows run(const Scan& scan, const Node& /*node*/) {
    Rows rows;
    for (const Exprs& stored : table_) {
      const Exprs row = select(stored, scan.table->columns, scan.columns);
      if (std::ranges::all_of(scan.filters, [&](const ExprPtr& filter) { return holds(filter, row); }))
        rows.push_back(row);
    }
    return rows;
  }

  static Rows run(const Values& values, const Node& /*node*/) {
    Rows rows;
    for (const Exprs& row : values.rows) rows.push_back(evaluate(row, {}));
    return rows;
  }

  Rows run(const Filter& filter, const Node& node) {
    Rows rows = rowsOf(node.input());
    std::erase_if(rows, [&](const Exprs& row) { return !holds(filter.condition, row); });
    return rows;
  }

  Rows run(const Project& project, const Node& node) {
    Rows rows = rowsOf(node.input());
    for (Exprs& row : rows) row = evaluate(project.values, row);
    return rows;
  }

  Rows run(const Aggregate& aggregate, const Node& node) {
    const auto keysOf = [&](const Exprs& row) {
      Exprs keys;
      for (const int key : aggregate.keys) keys.push_back(row[key]);
      return keys;
    };
    std::map<std::string, Rows> groups;
    if (aggregate.keys.empty() && aggregate.emit == Aggregate::Emit::Final) groups[""];
    for (const Exprs& row : rowsOf(node.input())) groups[show(keysOf(row))].push_back(row);
    const Schema types = accumulatorSchema(aggregate.accumulators, node.input().schema);
    Rows rows;
    for (const auto& [key, group] : groups) {
      Exprs values;
      for (const Accumulator& each : aggregate.accumulators)
        values.push_back(accumulate(each, types[values.size()].type, group));
      rows.push_back(group.empty() ? Exprs() : keysOf(group.front()));
      for (const ExprPtr& result : aggregate.results) rows.back().push_back(evaluate(result, values));
    }
    return rows;
  }

  Rows run(const Limit& limit, const Node& node) {
    const Rows& rows = rowsOf(node.input());
    return {rows.begin() + std::min(limit.offset, std::ssize(rows)),
            rows.begin() + std::min(limit.offset + limit.count, std::ssize(rows))};
  }

  /// A Union, an Exchange or a Sink.
  Rows run(const auto& /*op*/, const Node& node) {
    Rows rows;
    for (const NodePtr& input : node.inputs) std::ranges::copy(rowsOf(*input), std::back_inserter(rows));
    return rows;
  }

  Rows table_;
  std::map<const Node*, Rows> done_;
};

}  // namespace headrace::ir
