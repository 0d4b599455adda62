// %1 = over %0 final by (gauge) order (day) (rank, sum(mm) from rows -2 to peers, shift mm -1 else zero)
//
// An edge is `unbounded`, `rows N`, `peers`, `values KEY LIMIT` or `time N`. A shift may have `times COLUMN`.
// The functions' columns are called $w and their positions.

#include <fmt/core.h>

#include <array>

#include "ir/nodes/accumulator.h"
#include "ir/nodes/order.h"
#include "ir/nodes/state_options.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"

namespace headrace::ir {
namespace {

using Edge = Over::Edge;
using Emit = Over::Emit;

constexpr std::array<std::string_view, 4> kEmitNames{"changes", "final", "event_time", "processing_time"};
constexpr std::array<std::string_view, 3> kPositionNames{"row_number", "rank", "dense_rank"};
constexpr std::array<std::string_view, 5> kEdgeNames{"unbounded", "rows", "peers", "values", "time"};

bool hasOffset(const Edge& edge) { return edge.kind == Edge::Kind::Rows || edge.kind == Edge::Kind::Time; }

void editColumns(Operator& op, Inputs /*inputs*/, const ColumnEditor& edit) {
  Over& over = std::get<Over>(op);
  const auto editIfAny = [&](std::optional<int>& column) {
    if (column) edit(0, *column);
  };
  for (int& key : over.keys) edit(0, key);
  for (OrderKey& key : over.order) edit(0, key.column);
  for (Over::Function& function : over.functions) {
    if (auto* shift = std::get_if<Over::Shift>(&function)) {
      edit(0, shift->value);
      editIfAny(shift->times);
      editIfAny(shift->fallback);
    } else if (auto* framed = std::get_if<Over::Framed>(&function)) {
      editIfAny(framed->accumulator.argument);
      editIfAny(framed->accumulator.filter);
      for (Edge* edge : {&framed->frame.start, &framed->frame.end}) {
        if (edge->kind != Edge::Kind::Values) continue;
        edit(0, edge->key);
        edit(0, edge->limit);
      }
    }
  }
}

void derive(Node& node) {
  const Over& over = *node.as<Over>();
  Operator copy = over;
  editColumns(copy, node.inputs, [&](int /*input*/, int& column) { requireColumn(node, column); });
  deriveFromInput(node);
  for (const Over::Function& function : over.functions)
    node.schema.push_back({fmt::format("$w{}", node.schema.size()), typeOf(function, node.input().schema)});
  if (over.emit != Emit::Changes) return;
  node.changes = {.updates = true, .deletes = node.changes.retracts()};
  node.times.clear();
}

std::optional<Clock> clock(const Node& node) {
  const Emit emit = node.as<Over>()->emit;
  if (emit == Emit::EventTime) return Clock::Event;
  return emit == Emit::ProcessingTime ? std::optional(Clock::Processing) : std::nullopt;
}

void checkEdge(const Node& node, const Edge& edge, bool isEnd) {
  const Over& over = *node.as<Over>();
  const Schema& input = node.input().schema;
  require(
      edge.kind != Edge::Kind::Rows || (edge.offset >= -Over::kMostRows && edge.offset <= Over::kMostRows),
      node, "an edge is too far away");
  require(edge.kind != Edge::Kind::Time || (clock(node) && !isEnd && edge.offset <= 0), node,
          "only a frame on a clock starts at a time, and an earlier one");
  require(edge.kind != Edge::Kind::Values || (over.order.size() == 1 && !clock(node) &&
                                              input[edge.key].type.kind() == input[edge.limit].type.kind()),
          node, "an edge of values needs one order, no clock, and two columns of one kind");
  require(over.emit == Emit::Final || (edge.offset <= 0 && !(isEnd && edge.kind == Edge::Kind::Unbounded)),
          node, "only a final one looks ahead");
}

void check(const Node& node) {
  const Over& over = *node.as<Over>();
  const Node& input = node.input();
  require(over.emit == Emit::Changes || !input.changes.retracts(), node,
          "only one that emits changes takes input that retracts");
  require(over.emit != Emit::EventTime || (over.order.size() == 1 && !over.order[0].descending &&
                                           input.times[over.order[0].column].is(Clock::Event)),
          node, "the order must be the event time");
  require(over.emit != Emit::ProcessingTime || over.order.empty(), node,
          "the processing time is the only order");
  for (const Over::Function& function : over.functions) {
    if (const auto* framed = std::get_if<Over::Framed>(&function)) {
      checkAccumulator(node, framed->accumulator);
      checkEdge(node, framed->frame.start, false);
      checkEdge(node, framed->frame.end, true);
    } else if (const auto* shift = std::get_if<Over::Shift>(&function)) {
      checkEdge(node, {Edge::Kind::Rows, shift->times ? 1 : shift->rows}, false);
      require(!shift->times || input.schema[*shift->times].type.kind() == TypeKind::BigInt, node,
              "a shift is a BIGINT times as far");
      require(!shift->fallback ||
                  mergeTypes(input.schema[shift->value].type, input.schema[*shift->fallback].type),
              node, "a shift's fallback must be like its value");
    }
  }
}

void printEdge(const Edge& edge, const Scope& input, Printer& out) {
  out.text(kEdgeNames[static_cast<size_t>(edge.kind)]);
  if (hasOffset(edge)) out.text(" ").integer(edge.offset);
  if (edge.kind == Edge::Kind::Values)
    out.text(" ").column(edge.key, input).text(" ").column(edge.limit, input);
}

void printFunction(const Over::Function& function, const Scope& input, Printer& out) {
  if (const auto* framed = std::get_if<Over::Framed>(&function)) {
    printAccumulator(framed->accumulator, input, out);
    printEdge(framed->frame.start, input, out.text(" from "));
    printEdge(framed->frame.end, input, out.text(" to "));
  } else if (const auto* shift = std::get_if<Over::Shift>(&function)) {
    out.text("shift ").column(shift->value, input).text(" ").integer(shift->rows);
    if (shift->times) out.text(" times ").column(*shift->times, input);
    if (shift->fallback) out.text(" else ").column(*shift->fallback, input);
  } else {
    out.text(kPositionNames[static_cast<size_t>(std::get<Over::Position>(function))]);
  }
}

void print(const Node& node, Printer& out) {
  const Over& over = *node.as<Over>();
  const Scope input(node.input().schema);
  out.text(" ").text(kEmitNames[static_cast<size_t>(over.emit)]);
  if (!over.keys.empty()) out.text(" by ").list(over.keys, [&](int key) { out.column(key, input); });
  if (!over.order.empty()) printOrder(over.order, input, out.text(" order "));
  out.text(" ").list(over.functions,
                     [&](const Over::Function& function) { printFunction(function, input, out); });
  printTtl(over.ttl, "ttl", out);
}

Edge parseEdge(Parser& in, const Scope& input, std::string_view word) {
  in.expect(word);
  Edge edge{static_cast<Edge::Kind>(in.choice(kEdgeNames))};
  if (hasOffset(edge)) edge.offset = in.signedInteger();
  if (edge.kind == Edge::Kind::Values) {
    edge.key = in.column(input);
    edge.limit = in.column(input);
  }
  return edge;
}

Over::Function parseFunction(Parser& in, const Scope& input) {
  if (in.accept("shift")) {
    Over::Shift shift{in.column(input), in.signedInteger()};
    if (in.accept("times")) shift.times = in.column(input);
    if (in.accept("else")) shift.fallback = in.column(input);
    return shift;
  }
  if (!in.at("(", 1)) return static_cast<Over::Position>(in.choice(kPositionNames));
  return Over::Framed{parseAccumulator(in, input),
                      {parseEdge(in, input, "from"), parseEdge(in, input, "to")}};
}

Operator parse(Parser& in, Inputs inputs) {
  const Scope input(inputs.front()->schema);
  Over over{.emit = static_cast<Emit>(in.choice(kEmitNames))};
  if (in.accept("by")) in.list([&] { over.keys.push_back(in.column(input)); });
  if (in.accept("order")) over.order = parseOrder(in, input);
  in.list([&] { over.functions.push_back(parseFunction(in, input)); });
  over.ttl = parseTtl(in, "ttl");
  return over;
}

std::optional<std::vector<int>> stateKeys(const Node& node, int /*input*/) { return node.as<Over>()->keys; }

}  // namespace

Type typeOf(const Over::Function& function, const Schema& input) {
  if (const auto* framed = std::get_if<Over::Framed>(&function))
    return accumulatorSchema({framed->accumulator}, input).front().type;
  const auto* shift = std::get_if<Over::Shift>(&function);
  if (shift == nullptr) return Type::bigint().notNull();
  const Type& value = input[shift->value].type;
  return mergeTypes(value, input[shift->fallback.value_or(shift->value)].type)
      .value_or(value)
      .withNullable(true);
}

template <>
const OperatorRules& rulesOf<Over>() {
  static constexpr OperatorRules kRules{
      "over", OperatorRules::Arity::One, derive, check, print, parse, nullptr, editColumns, stateKeys, clock};
  return kRules;
}

}  // namespace headrace::ir
