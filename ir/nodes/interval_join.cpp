// %2 = interval_join %0, %1 final left on (room = room) if (grade >= severity) times (ts, ts) from -1000 to
// 5000
//
// What comes before `times` is a join's, and so are the rules for it.

#include "ir/nodes/rules.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"

namespace headrace::ir {
namespace {

Node plainJoin(const Node& node) {
  return {.op = node.as<IntervalJoin>()->join, .inputs = node.inputs, .location = node.location};
}

void derive(Node& node) {
  Node plain = plainJoin(node);
  rulesOf<Join>().derive(plain);
  node.schema = plain.schema;
  for (const NodePtr& input : node.inputs) {
    for (const TimeAttribute& time : input->times)
      node.times.push_back(time.isTime() ? time : TimeAttribute());
  }
}

void check(const Node& node) {
  const IntervalJoin& interval = *node.as<IntervalJoin>();
  rulesOf<Join>().check(plainJoin(node));
  require(interval.join.pairs() && interval.join.emit == Join::Emit::Final, node,
          "the join must give final pairs");
  for (const int side : {0, 1}) {
    const Node& input = *node.inputs[side];
    const size_t time = interval.times[side];
    require(time < input.schema.size() && isTimestamp(input.schema[time].type.kind()) &&
                input.times[time].clock == clockOf(node),
            node, "the times must be timestamps of one clock");
  }
}

void print(const Node& node, Printer& out) {
  const IntervalJoin& interval = *node.as<IntervalJoin>();
  rulesOf<Join>().print(plainJoin(node), out);
  out.text(" times (").column(interval.times[0], Scope(node.inputs[0]->schema));
  out.text(", ").column(interval.times[1], Scope(node.inputs[1]->schema));
  out.text(") from ").integer(interval.least).text(" to ").integer(interval.most);
}

int64_t parseBound(Parser& in, std::string_view word) {
  in.expect(word);
  return in.signedInteger();
}

Operator parse(Parser& in, Inputs inputs) {
  IntervalJoin interval{.join = std::get<Join>(rulesOf<Join>().parse(in, inputs))};
  in.expect("times");
  for (const int side : {0, 1}) {
    in.expect(side == 0 ? "(" : ",");
    interval.times[side] = in.column(Scope(inputs[side]->schema));
  }
  in.expect(")");
  interval.least = parseBound(in, "from");
  interval.most = parseBound(in, "to");
  return interval;
}

void editExprs(Operator& op, Inputs inputs, const ExprEditor& edit) {
  ExprPtr& condition = std::get<IntervalJoin>(op).join.condition;
  if (condition) edit({&condition, 1}, joinedSchema(inputs[0]->schema, inputs[1]->schema));
}

void editColumns(Operator& op, Inputs /*inputs*/, const ColumnEditor& edit) {
  IntervalJoin& interval = std::get<IntervalJoin>(op);
  for (const int side : {0, 1}) {
    edit(side, interval.times[side]);
    for (Join::Key& key : interval.join.keys) edit(side, key.columns[side]);
  }
}

std::optional<std::vector<int>> stateKeys(const Node& node, int input) {
  return node.as<IntervalJoin>()->join.keyColumns(input);
}

std::optional<Clock> clock(const Node& node) {
  return node.input().times[node.as<IntervalJoin>()->times[0]].clock;
}

}  // namespace

template <>
const OperatorRules& rulesOf<IntervalJoin>() {
  static constexpr OperatorRules kRules{"interval_join", OperatorRules::Arity::Two,
                                        derive,          check,
                                        print,           parse,
                                        editExprs,       editColumns,
                                        stateKeys,       clock};
  return kRules;
}

}  // namespace headrace::ir
