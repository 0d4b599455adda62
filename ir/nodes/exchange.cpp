// %1 = exchange %0 hash (boat, fish)
// %2 = exchange %0 single

#include <array>

#include "ir/nodes/rules.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"

namespace headrace::ir {
namespace {

constexpr std::array<std::string_view, 3> kKindNames{"hash", "single", "merge"};

void check(const Node& node) {
  const Exchange& exchange = *node.as<Exchange>();
  require((exchange.kind == Exchange::Kind::Hash) != exchange.keys.empty(), node,
          "a hash exchange must have keys, and no other may");
  for (const int key : exchange.keys) requireColumn(node, key);
}

void print(const Node& node, Printer& out) {
  const Exchange& exchange = *node.as<Exchange>();
  out.text(" ").text(kKindNames[static_cast<size_t>(exchange.kind)]);
  if (exchange.keys.empty()) return;
  const Scope input(node.input().schema);
  out.text(" ").list(exchange.keys, [&](int key) { out.column(key, input); });
}

Operator parse(Parser& in, Inputs inputs) {
  Exchange exchange{.kind = static_cast<Exchange::Kind>(in.choice(kKindNames))};
  const Scope input(inputs.front()->schema);
  if (in.at("(")) in.list([&] { exchange.keys.push_back(in.column(input)); });
  return exchange;
}

}  // namespace

template <>
const OperatorRules& rulesOf<Exchange>() {
  static constexpr OperatorRules kRules{
      "exchange", OperatorRules::Arity::One, deriveFromInput, check, print, parse, nullptr};
  return kRules;
}

}  // namespace headrace::ir
