// %2 = join %0, %1 changes left on (auction = id, seller same owner) if (price > reserve)
//
// A key is a column of the left input and one of the right; `same` also lets NULL match NULL.

#include <algorithm>
#include <array>

#include "ir/nodes/join_keys.h"
#include "ir/nodes/state_options.h"
#include "ir/windows.h"

namespace headrace::ir {
namespace {

constexpr std::array<std::string_view, 3> kEmitNames{"changes", "final", "windows"};
constexpr std::array<std::string_view, 10> kKindNames{
    "inner", "left", "right", "full", "semi", "anti", "mark", "right_semi", "right_anti", "right_mark"};

using Keep = Join::Keep;
constexpr std::array<Keep, 2> kKept[] = {{Keep::None, Keep::None},      {Keep::Unmatched, Keep::None},
                                         {Keep::None, Keep::Unmatched}, {Keep::Unmatched, Keep::Unmatched},
                                         {Keep::Matched, Keep::None},   {Keep::Unmatched, Keep::None},
                                         {Keep::All, Keep::None},       {Keep::None, Keep::Matched},
                                         {Keep::None, Keep::Unmatched}, {Keep::None, Keep::All}};

void derive(Node& node) {
  const Join& join = *node.as<Join>();
  for (const int side : {0, 1}) {
    const Node& input = *node.inputs[side];
    const Keep keep = join.keep(side);
    if (join.pairs() || keep != Keep::None) {
      const bool padded = join.keep(1 - side) == Keep::Unmatched;
      node.times.resize(node.schema.size());
      if (join.emit == Join::Emit::Windows && !padded)
        node.times.insert(node.times.end(), input.times.begin(), input.times.end());
      for (const auto& [name, type] : input.schema)
        node.schema.push_back({name, type.withNullable(padded || type.nullable())});
      node.changes.updates |= input.changes.updates;
      node.changes.deletes |= input.changes.deletes;
    }
    if (keep == Keep::All) node.schema.push_back({"matched", Type::boolean().notNull()});
    // A row of the other side can take back what was said of this one.
    if (join.emit == Join::Emit::Changes && keep != Keep::None) {
      node.changes.deletes |= keep != Keep::Matched || node.inputs[1 - side]->changes.retracts();
    }
  }
}

void check(const Node& node) {
  const Join& join = *node.as<Join>();
  checkPartners(node, join.keys, join.condition, node.inputs[0]->schema, node.inputs[1]->schema);
  for (const NodePtr& input : node.inputs) {
    require(join.emit == Join::Emit::Changes || !input->changes.retracts(), node,
            "only one that emits changes takes input that retracts");
  }
}

void print(const Node& node, Printer& out) {
  const Join& join = *node.as<Join>();
  out.text(" ")
      .text(kEmitNames[static_cast<size_t>(join.emit)])
      .text(" ")
      .text(kKindNames[static_cast<size_t>(join.kind)]);
  printPartners(join.keys, join.condition, node.inputs[0]->schema, node.inputs[1]->schema, out);
  printTtl(join.ttl[0], "left_ttl", out);
  printTtl(join.ttl[1], "right_ttl", out);
}

Operator parse(Parser& in, Inputs inputs) {
  Join join{.emit = static_cast<Join::Emit>(in.choice(kEmitNames)),
            .kind = static_cast<Join::Kind>(in.choice(kKindNames))};
  parsePartners(in, inputs[0]->schema, inputs[1]->schema, join.keys, join.condition);
  join.ttl = {parseTtl(in, "left_ttl"), parseTtl(in, "right_ttl")};
  return join;
}

void editExprs(Operator& op, Inputs inputs, const ExprEditor& edit) {
  ExprPtr& condition = std::get<Join>(op).condition;
  if (condition) edit({&condition, 1}, joinedSchema(inputs[0]->schema, inputs[1]->schema));
}

}  // namespace

Join::Keep Join::keep(int side) const { return kKept[static_cast<size_t>(kind)][side]; }

std::vector<int> Join::keyColumns(int side) const { return ir::keyColumns(keys, side); }

Schema joinedSchema(Schema left, const Schema& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

template <>
const OperatorRules& rulesOf<Join>() {
  static constexpr OperatorRules kRules{
      "join",  OperatorRules::Arity::Two, derive, check, print, parse, editExprs, nullptr,
      nullptr, clockOfWindowKeys};
  return kRules;
}

}  // namespace headrace::ir
