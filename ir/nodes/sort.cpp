// %1 = sort %0 (price desc, name nulls last)

#include "ir/nodes/order.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"

namespace headrace::ir {
namespace {

void check(const Node& node) {
  checkOrder(node, node.as<Sort>()->order);
  require(!node.changes.retracts(), node, "the input cannot retract");
}

void print(const Node& node, Printer& out) {
  printOrder(node.as<Sort>()->order, Scope(node.input().schema), out.text(" "));
}

Operator parse(Parser& in, Inputs inputs) { return Sort{parseOrder(in, Scope(inputs.front()->schema))}; }

}  // namespace

void checkOrder(const Node& node, const std::vector<OrderKey>& order) {
  for (const OrderKey& key : order) requireColumn(node, key.column);
}

void printOrder(const std::vector<OrderKey>& order, const Scope& input, Printer& out) {
  out.list(order, [&](const OrderKey& key) {
    out.column(key.column, input).text(key.descending ? " desc" : "");
    if (key.nullsLast != key.descending) out.text(key.nullsLast ? " nulls last" : " nulls first");
  });
}

std::vector<OrderKey> parseOrder(Parser& in, const Scope& input) {
  std::vector<OrderKey> order;
  in.list([&] {
    OrderKey& key = order.emplace_back(in.column(input));
    key.nullsLast = key.descending = in.accept("desc");
    constexpr std::string_view kPlaces[] = {"first", "last"};
    if (in.accept("nulls")) key.nullsLast = in.choice(kPlaces) == 1;
  });
  return order;
}

template <>
const OperatorRules& rulesOf<Sort>() {
  static constexpr OperatorRules kRules{
      "sort", OperatorRules::Arity::One, deriveFromInput, check, print, parse, nullptr};
  return kRules;
}

}  // namespace headrace::ir
