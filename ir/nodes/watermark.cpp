// %1 = watermark %0 for ts as (ts - INTERVAL '5' SECOND)
// %2 = current_watermark %1 of ts

#include "ir/nodes/rules.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"
#include "ir/verifier.h"

namespace headrace::ir {
namespace {

namespace declared {

void derive(Node& node) {
  const int column = node.as<Watermark>()->column;
  require(isTimestamp(requireColumn(node, column).kind()), node, "the event time must be a timestamp");
  deriveFromInput(node);
  node.times[column] = {TimeAttribute::Role::Time, Clock::Event};
}

void check(const Node& node) {
  const Expr& value = *node.as<Watermark>()->value;
  verifyExpr(value, node.input().schema);
  require(isTimestamp(value.type.kind()), node, "the value must be a timestamp");
  const Node* source = &node.input();
  while (source->as<Project>() != nullptr) source = &source->input();
  require(source->inputs.empty(), node, "only projections may lie between it and its source");
}

void print(const Node& node, Printer& out) {
  const Scope input(node.input().schema);
  const Watermark& watermark = *node.as<Watermark>();
  out.text(" for ").column(watermark.column, input).text(" as (").expr(*watermark.value, input).text(")");
}

Operator parse(Parser& in, Inputs inputs) {
  const Scope input(inputs.front()->schema);
  in.expect("for");
  Watermark watermark{.column = in.column(input)};
  in.expect("as");
  in.expect("(");
  watermark.value = in.expr(input);
  in.expect(")");
  return watermark;
}

void editExprs(Operator& op, Inputs inputs, const ExprEditor& edit) {
  edit({&std::get<Watermark>(op).value, 1}, inputs.front()->schema);
}

void editColumns(Operator& op, Inputs /*inputs*/, const ColumnEditor& edit) {
  edit(0, std::get<Watermark>(op).column);
}

}  // namespace declared

namespace current {

void derive(Node& node) {
  const Type& time = requireColumn(node, node.as<CurrentWatermark>()->time);
  require(isTimestamp(time.kind()), node, "the event time must be a timestamp");
  deriveFromInput(node);
  node.schema.push_back({"$watermark", Type(time.kind(), 3)});
}

void print(const Node& node, Printer& out) {
  out.text(" of ").column(node.as<CurrentWatermark>()->time, Scope(node.input().schema));
}

Operator parse(Parser& in, Inputs inputs) {
  in.expect("of");
  return CurrentWatermark{in.column(Scope(inputs.front()->schema))};
}

void editColumns(Operator& op, Inputs /*inputs*/, const ColumnEditor& edit) {
  edit(0, std::get<CurrentWatermark>(op).time);
}

}  // namespace current
}  // namespace

template <>
const OperatorRules& rulesOf<Watermark>() {
  static constexpr OperatorRules kRules{.name = "watermark",
                                        .arity = OperatorRules::Arity::One,
                                        .derive = declared::derive,
                                        .check = declared::check,
                                        .print = declared::print,
                                        .parse = declared::parse,
                                        .editExprs = declared::editExprs,
                                        .editColumns = declared::editColumns};
  return kRules;
}

template <>
const OperatorRules& rulesOf<CurrentWatermark>() {
  static constexpr OperatorRules kRules{
      .name = "current_watermark",
      .arity = OperatorRules::Arity::One,
      .derive = current::derive,
      .print = current::print,
      .parse = current::parse,
      .editColumns = current::editColumns,
      // A block's watermark is known only once the blocks before it are, so its rows cross an exchange.
      .stateKeys = [](const Node&, int) { return std::optional(std::vector<int>()); },
      .clock = [](const Node&) { return std::optional(Clock::Event); }};
  return kRules;
}

}  // namespace headrace::ir
