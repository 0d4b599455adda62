#include "ir/nodes/rules.h"

#include <fmt/core.h>

#include <array>

namespace headrace::ir {
namespace {

template <typename... Ops>
auto listRules(const std::variant<Ops...>* /*alternatives*/) {
  return std::array{&rulesOf<Ops>()...};
}

}  // namespace

std::span<const OperatorRules* const> allOperatorRules() {
  static const auto kAll = listRules(static_cast<const Operator*>(nullptr));
  return kAll;
}

const OperatorRules& rulesOf(const Operator& op) { return *allOperatorRules()[op.index()]; }

std::optional<Clock> clockOf(const Node& node) {
  const auto clock = rulesOf(node.op).clock;
  return clock == nullptr ? std::nullopt : clock(node);
}

void deriveFromInput(Node& node) {
  node.schema = node.input().schema;
  node.changes = node.input().changes;
  node.times = node.input().times;
}

void require(bool holds, const Node& node, std::string_view rule) {
  if (!holds) throw Diagnostic(node.location, fmt::format("{}: {}", rulesOf(node.op).name, rule));
}

const Type& requireColumn(const Node& node, int column) {
  require(static_cast<size_t>(column) < node.input().schema.size(), node, "a column is not in the input");
  return node.input().schema[column].type;
}

}  // namespace headrace::ir
