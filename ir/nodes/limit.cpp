// %1 = limit %0 10 offset 20

#include "ir/nodes/rules.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"

namespace headrace::ir {
namespace {

void derive(Node& node) {
  deriveFromInput(node);
  require(!node.changes.retracts(), node, "the input cannot retract");
}

void check(const Node& node) {
  const Limit& limit = *node.as<Limit>();
  require(limit.count >= 0 && limit.offset >= 0, node, "the count and offset cannot be negative");
}

void print(const Node& node, Printer& out) {
  const Limit& limit = *node.as<Limit>();
  out.text(" ").integer(limit.count);
  if (limit.offset != 0) out.text(" offset ").integer(limit.offset);
}

Operator parse(Parser& in, Inputs /*inputs*/) {
  Limit limit{.count = in.integer()};
  if (in.accept("offset")) limit.offset = in.integer();
  return limit;
}

}  // namespace

template <>
const OperatorRules& rulesOf<Limit>() {
  static constexpr OperatorRules kRules{"limit", OperatorRules::Arity::One, derive, check, print, parse,
                                        nullptr};
  return kRules;
}

}  // namespace headrace::ir
