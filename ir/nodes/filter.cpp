// %1 = filter %0 (auction > 100 and price is not null)

#include "ir/nodes/rules.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"
#include "ir/verifier.h"

namespace headrace::ir {
namespace {

void check(const Node& node) { verifyCondition(*node.as<Filter>()->condition, node.input().schema); }

void print(const Node& node, Printer& out) {
  out.text(" (").expr(*node.as<Filter>()->condition, Scope(node.input().schema)).text(")");
}

Operator parse(Parser& in, Inputs inputs) {
  in.expect("(");
  Filter filter{in.expr(Scope(inputs.front()->schema))};
  in.expect(")");
  return filter;
}

void editExprs(Operator& op, Inputs inputs, const ExprEditor& edit) {
  edit({&std::get<Filter>(op).condition, 1}, inputs.front()->schema);
}

}  // namespace

template <>
const OperatorRules& rulesOf<Filter>() {
  static constexpr OperatorRules kRules{
      "filter", OperatorRules::Arity::One, deriveFromInput, check, print, parse, editExprs};
  return kRules;
}

}  // namespace headrace::ir
