// %2 = union %0, %1
//
// The columns are named as the first input's.

#include "ir/nodes/rules.h"

namespace headrace::ir {
namespace {

void derive(Node& node) {
  deriveFromInput(node);
  for (const NodePtr& input : node.inputs) {
    require(input->schema.size() == node.schema.size(), node,
            "the inputs must have the same number of columns");
    for (size_t i = 0; i < node.schema.size(); ++i) {
      const std::optional<Type> merged = mergeTypes(node.schema[i].type, input->schema[i].type);
      require(merged.has_value(), node, "the inputs' columns must have the same types");
      node.schema[i].type = *merged;
      if (input->times[i] != node.times[i]) node.times[i] = {};
    }
    node.changes.updates |= input->changes.updates;
    node.changes.deletes |= input->changes.deletes;
  }
}

void print(const Node& /*node*/, Printer& /*out*/) {}

Operator parse(Parser& /*in*/, Inputs /*inputs*/) { return Union{}; }

}  // namespace

template <>
const OperatorRules& rulesOf<Union>() {
  static constexpr OperatorRules kRules{"union", OperatorRules::Arity::Many, derive, nullptr, print, parse,
                                        nullptr};
  return kRules;
}

}  // namespace headrace::ir
