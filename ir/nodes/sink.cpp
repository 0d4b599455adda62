// sink %0 @totals
// sink %1

#include <algorithm>

#include "ir/nodes/rules.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"

namespace headrace::ir {
namespace {

bool sameKinds(const Schema& left, const Schema& right) {
  return std::ranges::equal(left, right, [](const Field& a, const Field& b) {
    return runtimeKind(a.type.kind()) == runtimeKind(b.type.kind()) &&
           sameKinds(a.type.fields(), b.type.fields());
  });
}

void check(const Node& node) {
  const TablePtr& table = node.as<Sink>()->table;
  require(!table || sameKinds(node.schema, table->columns), node, "the input must match the table's columns");
}

void print(const Node& node, Printer& out) {
  if (const TablePtr& table = node.as<Sink>()->table) out.text(" ").table(*table);
}

Operator parse(Parser& in, Inputs /*inputs*/) { return Sink{in.at("@") ? in.table() : nullptr}; }

}  // namespace

template <>
const OperatorRules& rulesOf<Sink>() {
  static constexpr OperatorRules kRules{
      "sink", OperatorRules::Arity::One, deriveFromInput, check, print, parse, nullptr};
  return kRules;
}

}  // namespace headrace::ir
