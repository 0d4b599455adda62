// %1 = top %0 changes 10 offset 2 by (auction) order (price desc) newest rank rn

#include <array>

#include "ir/nodes/order.h"
#include "ir/nodes/state_options.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"
#include "ir/windows.h"

namespace headrace::ir {
namespace {

constexpr std::array<std::string_view, 3> kEmitNames{"changes", "final", "windows"};

void derive(Node& node) {
  const TopN& top = *node.as<TopN>();
  deriveFromInput(node);
  if (top.rank) node.schema.push_back({*top.rank, Type::bigint().notNull()});
  const bool retracts = node.input().changes.retracts();
  if (top.emit != TopN::Emit::Changes || (top.order.empty() && !top.newestFirst && !retracts)) return;
  if (keepsEarliest(node)) return;
  // Rows come back out of their order, so only the times of a deduplication still tell how far it has come.
  const bool byTime = top.order.empty() || node.times[top.order.front().column].isTime();
  for (TimeAttribute& time : node.times) {
    if (!byTime || !time.isTime()) time = {};
  }
  const bool updates = top.rank || top.count == 1;
  node.changes = {.updates = updates, .deletes = retracts || !updates};
}

void check(const Node& node) {
  const TopN& top = *node.as<TopN>();
  for (const int key : top.keys) requireColumn(node, key);
  checkOrder(node, top.order);
  require(top.count >= 0 && top.offset >= 0, node, "the count and offset cannot be negative");
  require(!top.merges || (node.changes.updates && !node.input().changes.retracts()), node,
          "only one that makes updates of insert-only input can merge them");
  require(top.emit == TopN::Emit::Changes || !node.input().changes.retracts(), node,
          "only one that emits changes takes input that retracts");
}

void print(const Node& node, Printer& out) {
  const TopN& top = *node.as<TopN>();
  const Scope input(node.input().schema);
  out.text(" ").text(kEmitNames[static_cast<size_t>(top.emit)]).text(" ").integer(top.count);
  if (top.offset != 0) out.text(" offset ").integer(top.offset);
  if (!top.keys.empty()) out.text(" by ").list(top.keys, [&](int key) { out.column(key, input); });
  if (!top.order.empty()) printOrder(top.order, input, out.text(" order "));
  if (top.newestFirst) out.text(" newest");
  if (top.rank) out.text(" rank ").name(*top.rank);
  printStateOptions(top, out);
}

Operator parse(Parser& in, Inputs inputs) {
  const Scope input(inputs.front()->schema);
  TopN top{.emit = static_cast<TopN::Emit>(in.choice(kEmitNames)), .count = in.integer()};
  if (in.accept("offset")) top.offset = in.integer();
  if (in.accept("by")) in.list([&] { top.keys.push_back(in.column(input)); });
  if (in.accept("order")) top.order = parseOrder(in, input);
  top.newestFirst = in.accept("newest");
  if (in.accept("rank")) top.rank = in.name();
  parseStateOptions(in, top);
  return top;
}

std::optional<Clock> clock(const Node& node) {
  return keepsEarliest(node) ? Clock::Event : clockOfWindowKeys(node);
}

}  // namespace

bool keepsEarliest(const Node& node) {
  const TopN& top = *node.as<TopN>();
  return top.emit == TopN::Emit::Changes && top.count == 1 && top.offset == 0 && top.order.size() == 1 &&
         !top.order.front().descending && top.rank &&
         node.input().times[top.order.front().column].is(Clock::Event) && !node.input().changes.retracts();
}

template <>
const OperatorRules& rulesOf<TopN>() {
  static constexpr OperatorRules kRules{
      "top", OperatorRules::Arity::One, derive, check, print, parse, nullptr, nullptr, nullptr, clock};
  return kRules;
}

}  // namespace headrace::ir
