#include "ir/windows.h"

#include <algorithm>

namespace headrace::ir {
namespace {

using Role = TimeAttribute::Role;

std::optional<size_t> windowEndOfJoin(const Node& node, const Join& join) {
  std::vector<int> alike;  // left columns, of the keys that mean the same on both sides
  for (const Join::Key& key : join.keys) {
    if (node.inputs[0]->times[key.columns[0]] == node.inputs[1]->times[key.columns[1]])
      alike.push_back(key.columns[0]);
  }
  const std::optional<size_t> end = windowEndAmong(node.input(), alike);
  if (!end) return std::nullopt;
  const std::vector<int> left = join.keyColumns(0);
  return std::ranges::find(left, alike[*end]) - left.begin();
}

std::vector<int> firstKeys(const Node& node) {
  if (const auto* aggregate = node.as<Aggregate>()) return aggregate->keys;
  if (const auto* top = node.as<TopN>()) return top->keys;
  return node.as<Join>()->keyColumns(0);
}

template <typename Op>
bool emits(const Node& node, typename Op::Emit emit) {
  return node.as<Op>() != nullptr && node.as<Op>()->emit == emit;
}

template <typename Op>
NodePtr closing(const NodePtr& node) {
  const bool retracts =
      std::ranges::any_of(node->inputs, [](auto& input) { return input->changes.retracts(); });
  if (!emits<Op>(*node, Op::Emit::Changes) || !windowEndKey(*node) ||
      (retracts && !std::same_as<Op, Aggregate>))
    return node;
  Op op = *node->as<Op>();
  op.emit = Op::Emit::Windows;
  return makeNode(std::move(op), node->inputs, node->location);
}

}  // namespace

std::optional<size_t> windowEndAmong(const Node& input, std::span<const int> keys) {
  const auto find = [&](Role role) {
    return std::ranges::find(keys, role, [&](int key) { return input.times[key].role; });
  };
  if (find(Role::WindowStart) == keys.end() || find(Role::WindowEnd) == keys.end()) return std::nullopt;
  return find(Role::WindowEnd) - keys.begin();
}

std::optional<size_t> windowEndKey(const Node& node) {
  const auto* join = node.as<Join>();
  return join != nullptr ? windowEndOfJoin(node, *join) : windowEndAmong(node.input(), firstKeys(node));
}

std::optional<Clock> clockOfWindowKeys(const Node& node) {
  if (!emits<Aggregate>(node, Aggregate::Emit::Windows) && !emits<TopN>(node, TopN::Emit::Windows) &&
      !emits<Join>(node, Join::Emit::Windows))
    return std::nullopt;
  return windowEndOf(node).clock;
}

const TimeAttribute& windowEndOf(const Node& node) {
  const std::optional<size_t> end = windowEndKey(node);
  if (!end) throw Diagnostic(node.location, "to close windows, the keys must hold a window's start and end");
  return node.input().times[firstKeys(node)[*end]];
}

NodePtr closingWindows(const NodePtr& node) { return closing<Aggregate>(closing<TopN>(closing<Join>(node))); }

Clock clockOf(const Windows& windows) { return windows.time ? Clock::Event : Clock::Processing; }

bool isLocal(const Windows& windows, const Schema& input) {
  return !windows.time || input[*windows.time].type.kind() == TypeKind::TimestampLtz;
}

}  // namespace headrace::ir
