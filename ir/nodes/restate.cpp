// %1 = restate %0 normalize by (id) ttl 60000 merging

#include <array>

#include "ir/keys.h"
#include "ir/nodes/state_options.h"

namespace headrace::ir {
namespace {

using Kind = Restate::Kind;

constexpr std::array<std::string_view, 3> kKindNames{"normalize", "materialize", "upsert"};

void derive(Node& node) {
  const Restate& restate = *node.as<Restate>();
  deriveFromInput(node);
  if (restate.kind == Kind::Upsert) {
    node.changes.deletes |= node.changes.updates && !isUpsertKey(node.input(), restate.keys);
    node.changes.upserts = true;
  } else {
    node.changes = {
        .updates = true, .deletes = node.changes.retracts(), .upserts = restate.kind == Kind::Materialize};
  }
}

void check(const Node& node) {
  const Restate& restate = *node.as<Restate>();
  for (const int key : restate.keys) requireColumn(node, key);
  require(restate.kind == Kind::Normalize || !node.input().changes.upserts, node,
          "the input is upserts already");
}

void print(const Node& node, Printer& out) {
  const Restate& restate = *node.as<Restate>();
  const Scope input(node.input().schema);
  out.text(" ").text(kKindNames[static_cast<size_t>(restate.kind)]);
  out.text(" by ").list(restate.keys, [&](int key) { out.column(key, input); });
  printStateOptions(restate, out);
}

Operator parse(Parser& in, Inputs inputs) {
  const Scope input(inputs.front()->schema);
  Restate restate{.kind = static_cast<Kind>(in.choice(kKindNames))};
  in.expect("by");
  in.list([&] { restate.keys.push_back(in.column(input)); });
  parseStateOptions(in, restate);
  return restate;
}

void editColumns(Operator& op, Inputs /*inputs*/, const ColumnEditor& edit) {
  for (int& key : std::get<Restate>(op).keys) edit(0, key);
}

std::optional<std::vector<int>> stateKeys(const Node& node, int /*input*/) {
  const Restate& restate = *node.as<Restate>();
  return restate.kind == Kind::Upsert ? std::nullopt : std::optional(restate.keys);
}

}  // namespace

template <>
const OperatorRules& rulesOf<Restate>() {
  static constexpr OperatorRules kRules{
      "restate", OperatorRules::Arity::One, derive, check, print, parse, nullptr, editColumns, stateKeys};
  return kRules;
}

}  // namespace headrace::ir
