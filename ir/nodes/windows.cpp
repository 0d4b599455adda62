// %1 = windows %0 hop of ts size 10000 step 2000 offset 500
// %2 = windows %0 session by (bidder) size 10000
// %3 = window_aggregate %0 hop of ts size 10000 step 2000, final by (auction) (n = count())
//
// Without `of`, the windows are of the processing time.

#include "ir/windows.h"

#include <array>

#include "ir/nodes/rules.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"

namespace headrace::ir {
namespace {

using Kind = Windows::Kind;
using Role = TimeAttribute::Role;

constexpr std::array<std::string_view, 4> kKindNames{"tumble", "hop", "cumulate", "session"};

/// As in Flink, window_time takes over from the time attributes that there were.
void addWindowColumns(Node& node, const Windows& windows) {
  require(!windows.time || isTimestamp(requireColumn(node, *windows.time).kind()), node,
          "the time must be a timestamp");
  const bool local = isLocal(windows, node.input().schema);
  const Clock clock = clockOf(windows);
  node.times.assign(node.schema.size(), {});
  node.times.insert(
      node.times.end(),
      {{Role::WindowStart, clock, local}, {Role::WindowEnd, clock, local}, {Role::Time, clock}});
  const Type bound = Type(TypeKind::Timestamp, 3).notNull();
  node.schema.insert(node.schema.end(),
                     {{"window_start", bound},
                      {"window_end", bound},
                      {"window_time", local ? Type(TypeKind::TimestampLtz, 3).notNull() : bound}});
}

void checkWindows(const Node& node, const Windows& windows) {
  const bool steps = windows.kind == Kind::Hop || windows.kind == Kind::Cumulate;
  require(windows.size > 0 && (steps ? windows.step > 0 : windows.step == 0), node,
          "the size must be positive, and so must the step of just hop and cumulate");
  require(windows.kind != Kind::Cumulate || windows.size % windows.step == 0, node,
          "the size must be a multiple of the step");
  require(windows.kind == Kind::Session ? windows.offset == 0 : windows.keys.empty(), node,
          "only a session has keys, and it has no offset");
  for (const int key : windows.keys) requireColumn(node, key);
}

void printWindows(const Windows& windows, const Scope& input, Printer& out) {
  out.text(" ").text(kKindNames[static_cast<size_t>(windows.kind)]);
  if (windows.time) out.text(" of ").column(*windows.time, input);
  if (!windows.keys.empty()) out.text(" by ").list(windows.keys, [&](int key) { out.column(key, input); });
  out.text(" size ").integer(windows.size);
  if (windows.step != 0) out.text(" step ").integer(windows.step);
  if (windows.offset != 0) out.text(" offset ").integer(windows.offset);
}

Windows parseWindows(Parser& in, const Scope& input) {
  Windows windows{.kind = static_cast<Kind>(in.choice(kKindNames))};
  if (in.accept("of")) windows.time = in.column(input);
  if (in.accept("by")) in.list([&] { windows.keys.push_back(in.column(input)); });
  in.expect("size");
  windows.size = in.integer();
  if (in.accept("step")) windows.step = in.integer();
  if (in.accept("offset")) windows.offset = in.signedInteger();
  return windows;
}

namespace rows {

bool isSession(const Node& node) { return node.as<Windows>()->kind == Kind::Session; }

void derive(Node& node) {
  deriveFromInput(node);
  addWindowColumns(node, *node.as<Windows>());
}

void check(const Node& node) { checkWindows(node, *node.as<Windows>()); }
void print(const Node& node, Printer& out) {
  printWindows(*node.as<Windows>(), Scope(node.input().schema), out);
}
Operator parse(Parser& in, Inputs inputs) { return parseWindows(in, Scope(inputs.front()->schema)); }

void editColumns(Operator& op, Inputs /*inputs*/, const ColumnEditor& edit) {
  Windows& windows = std::get<Windows>(op);
  if (windows.time) edit(0, *windows.time);
  for (int& key : windows.keys) edit(0, key);
}

std::optional<std::vector<int>> stateKeys(const Node& node, int /*input*/) {
  return isSession(node) ? std::optional(node.as<Windows>()->keys) : std::nullopt;
}

std::optional<Clock> clock(const Node& node) {
  return isSession(node) ? std::optional(clockOf(*node.as<Windows>())) : std::nullopt;
}

}  // namespace rows

namespace groups {

/// The Aggregate alone, as one that takes any changelog.
NodePtr aggregateOf(const Node& node) {
  Aggregate aggregate = node.as<WindowAggregate>()->aggregate;
  aggregate.emit = Aggregate::Emit::Changes;
  return makeNode(std::move(aggregate), node.inputs, node.location);
}

void derive(Node& node) {
  node.schema = aggregateOf(node)->schema;
  addWindowColumns(node, node.as<WindowAggregate>()->windows);
}

void check(const Node& node) {
  const auto& [windows, aggregate] = *node.as<WindowAggregate>();
  checkWindows(node, windows);
  require(windows.keys.empty(), node, "its sessions are those of the aggregate's keys");
  rulesOf<Aggregate>().check(*aggregateOf(node));
}

void print(const Node& node, Printer& out) {
  const auto& [windows, aggregate] = *node.as<WindowAggregate>();
  printWindows(windows, Scope(node.input().schema), out);
  rulesOf<Aggregate>().print({.op = aggregate, .inputs = node.inputs}, out.text(","));
}

Operator parse(Parser& in, Inputs inputs) {
  Windows windows = parseWindows(in, Scope(inputs.front()->schema));
  in.expect(",");
  return WindowAggregate{std::move(windows), std::get<Aggregate>(rulesOf<Aggregate>().parse(in, inputs))};
}

void editExprs(Operator& op, Inputs inputs, const ExprEditor& edit) {
  Aggregate& aggregate = std::get<WindowAggregate>(op).aggregate;
  edit(aggregate.results, accumulatorSchema(aggregate.accumulators, inputs.front()->schema));
}

std::optional<std::vector<int>> stateKeys(const Node& node, int /*input*/) {
  return node.as<WindowAggregate>()->aggregate.keys;
}

std::optional<Clock> clock(const Node& node) { return clockOf(node.as<WindowAggregate>()->windows); }

}  // namespace groups
}  // namespace

template <>
const OperatorRules& rulesOf<Windows>() {
  static constexpr OperatorRules kRules{.name = "windows",
                                        .arity = OperatorRules::Arity::One,
                                        .derive = rows::derive,
                                        .check = rows::check,
                                        .print = rows::print,
                                        .parse = rows::parse,
                                        .editColumns = rows::editColumns,
                                        .stateKeys = rows::stateKeys,
                                        .clock = rows::clock};
  return kRules;
}

template <>
const OperatorRules& rulesOf<WindowAggregate>() {
  static constexpr OperatorRules kRules{.name = "window_aggregate",
                                        .arity = OperatorRules::Arity::One,
                                        .derive = groups::derive,
                                        .check = groups::check,
                                        .print = groups::print,
                                        .parse = groups::parse,
                                        .editExprs = groups::editExprs,
                                        .stateKeys = groups::stateKeys,
                                        .clock = groups::clock};
  return kRules;
}

}  // namespace headrace::ir
