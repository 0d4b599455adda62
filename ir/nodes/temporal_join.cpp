// %2 = temporal_join %0, %1 left at ts versions (code) since valid_from on (currency = code) if (price > 5)

#include <array>

#include "ir/nodes/join_keys.h"
#include "ir/nodes/state_options.h"

namespace headrace::ir {
namespace {

constexpr std::array<std::string_view, 2> kKindNames{"inner", "left"};

void derive(Node& node) {
  deriveFromInput(node);
  for (const auto& [name, type] : node.inputs[1]->schema)
    node.schema.push_back({name, type.withNullable(node.as<TemporalJoin>()->outer || type.nullable())});
}

void check(const Node& node) {
  const TemporalJoin& join = *node.as<TemporalJoin>();
  for (const int side : {0, 1}) {
    const std::vector<TimeAttribute>& times = node.inputs[side]->times;
    require(static_cast<size_t>(join.times[side]) < times.size() && times[join.times[side]].is(Clock::Event),
            node, "each input needs an event time");
  }
  checkPartners(node, join.keys, join.condition, node.inputs[0]->schema, node.inputs[1]->schema);
}

void print(const Node& node, Printer& out) {
  const TemporalJoin& join = *node.as<TemporalJoin>();
  const Scope left(node.inputs[0]->schema), right(node.inputs[1]->schema);
  out.text(" ").text(kKindNames[join.outer]).text(" at ").column(join.times[0], left);
  if (!join.unmatched.empty())
    out.text(" versions ").list(join.unmatched, [&](int column) { out.column(column, right); });
  out.text(" since ").column(join.times[1], right);
  printPartners(join.keys, join.condition, left.schema(), right.schema(), out);
  printTtl(join.ttl, "ttl", out);
}

Operator parse(Parser& in, Inputs inputs) {
  const Scope left(inputs[0]->schema), right(inputs[1]->schema);
  TemporalJoin join{.outer = in.choice(kKindNames) == 1};
  in.expect("at");
  join.times[0] = in.column(left);
  if (in.accept("versions")) in.list([&] { join.unmatched.push_back(in.column(right)); });
  in.expect("since");
  join.times[1] = in.column(right);
  parsePartners(in, left.schema(), right.schema(), join.keys, join.condition);
  join.ttl = parseTtl(in, "ttl");
  return join;
}

void editExprs(Operator& op, Inputs inputs, const ExprEditor& edit) {
  ExprPtr& condition = std::get<TemporalJoin>(op).condition;
  if (condition) edit({&condition, 1}, joinedSchema(inputs[0]->schema, inputs[1]->schema));
}

void editColumns(Operator& op, Inputs /*inputs*/, const ColumnEditor& edit) {
  TemporalJoin& join = std::get<TemporalJoin>(op);
  for (int& column : join.unmatched) edit(1, column);
  for (const int side : {0, 1}) {
    edit(side, join.times[side]);
    for (Join::Key& key : join.keys) edit(side, key.columns[side]);
  }
}

std::optional<std::vector<int>> stateKeys(const Node& node, int input) {
  return keyColumns(node.as<TemporalJoin>()->keys, input);
}

std::optional<Clock> clock(const Node& /*node*/) { return Clock::Event; }

}  // namespace

template <>
const OperatorRules& rulesOf<TemporalJoin>() {
  static constexpr OperatorRules kRules{"temporal_join", OperatorRules::Arity::Two,
                                        derive,          check,
                                        print,           parse,
                                        editExprs,       editColumns,
                                        stateKeys,       clock};
  return kRules;
}

}  // namespace headrace::ir
