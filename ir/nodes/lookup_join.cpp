// %1 = lookup %0 left @rates (code, rate) giving (code, percent = rate * 100) on (currency = code) if (price
// > 5)
//
// What follows the kind is as in a scan. `giving` makes the columns that are joined.

#include <array>

#include "ir/nodes/join_keys.h"
#include "ir/verifier.h"

namespace headrace::ir {
namespace {

constexpr std::array<std::string_view, 2> kKindNames{"inner", "left"};

Node scanOf(const Node& node) { return {.op = node.as<LookupJoin>()->scan, .location = node.location}; }

void derive(Node& node) {
  const LookupJoin& join = *node.as<LookupJoin>();
  deriveFromInput(node);
  require(join.table.names.size() == join.table.values.size(), node, "each value must have one name");
  for (const auto& [name, type] : join.schema())
    node.schema.push_back({name, type.withNullable(join.outer || type.nullable())});
}

void check(const Node& node) {
  const LookupJoin& join = *node.as<LookupJoin>();
  rulesOf<Scan>().check(scanOf(node));
  require(!join.scan.table->changes.retracts(), node, "the table cannot hold changes");
  for (const ExprPtr& value : join.table.values) verifyExpr(*value, join.scan.columns);
  checkPartners(node, join.keys, join.condition, node.input().schema, join.schema());
}

void print(const Node& node, Printer& out) {
  const LookupJoin& join = *node.as<LookupJoin>();
  out.text(" ").text(kKindNames[join.outer]);
  rulesOf<Scan>().print(scanOf(node), out);
  out.text(" giving ").definitions(join.table.names, join.table.values, Scope(join.scan.columns));
  printPartners(join.keys, join.condition, node.input().schema, join.schema(), out);
}

Operator parse(Parser& in, Inputs inputs) {
  LookupJoin join{.outer = in.choice(kKindNames) == 1, .scan = std::get<Scan>(rulesOf<Scan>().parse(in, {}))};
  in.expect("giving");
  join.table.values = in.definitions(Scope(join.scan.columns), join.table.names);
  parsePartners(in, inputs.front()->schema, join.schema(), join.keys, join.condition);
  return join;
}

void editExprs(Operator& op, Inputs inputs, const ExprEditor& edit) {
  LookupJoin& join = std::get<LookupJoin>(op);
  edit(join.scan.filters, join.scan.columns);
  edit(join.table.values, join.scan.columns);
  if (join.condition) edit({&join.condition, 1}, joinedSchema(inputs.front()->schema, join.schema()));
}

}  // namespace

Schema LookupJoin::schema() const {
  Schema columns;
  for (const ExprPtr& value : table.values) columns.push_back({table.names[columns.size()], value->type});
  return columns;
}

template <>
const OperatorRules& rulesOf<LookupJoin>() {
  static constexpr OperatorRules kRules{"lookup", OperatorRules::Arity::One, derive, check, print, parse,
                                        editExprs};
  return kRules;
}

}  // namespace headrace::ir
