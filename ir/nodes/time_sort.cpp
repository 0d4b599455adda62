// %1 = time_sort %0 (ts, price desc)

#include "ir/nodes/order.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"

namespace headrace::ir {
namespace {

void check(const Node& node) { checkTimeOrder(node, node.as<TimeSort>()->order); }

void print(const Node& node, Printer& out) {
  printOrder(node.as<TimeSort>()->order, Scope(node.input().schema), out.text(" "));
}

Operator parse(Parser& in, Inputs inputs) { return TimeSort{parseOrder(in, Scope(inputs.front()->schema))}; }

void editColumns(Operator& op, Inputs /*inputs*/, const ColumnEditor& edit) {
  for (OrderKey& key : std::get<TimeSort>(op).order) edit(0, key.column);
}

std::optional<std::vector<int>> stateKeys(const Node& /*node*/, int /*input*/) { return std::vector<int>(); }

std::optional<Clock> clock(const Node& node) {
  return node.input().times[node.as<TimeSort>()->order.front().column].clock;
}

}  // namespace

void checkTimeOrder(const Node& node, const std::vector<OrderKey>& order) {
  checkOrder(node, order);
  require(!order.empty() && node.input().times[order.front().column].isTime() && !order.front().descending,
          node, "the order must begin with a time attribute, ascending");
  require(!node.input().changes.retracts(), node, "the input cannot retract");
}

template <>
const OperatorRules& rulesOf<TimeSort>() {
  static constexpr OperatorRules kRules{"time_sort",     OperatorRules::Arity::One,
                                        deriveFromInput, check,
                                        print,           parse,
                                        nullptr,         editColumns,
                                        stateKeys,       clock};
  return kRules;
}

}  // namespace headrace::ir
