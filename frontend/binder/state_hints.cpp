#include "frontend/binder/state_hints.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/quantity.h"
#include "frontend/binder/plans.h"

namespace headrace::frontend {
namespace {

/// The alias, and the name of the table or view.
Names namesOfSource(const ast::Query& source) {
  if (const auto* alias = std::get_if<ast::Alias>(&source.form))
    return concatenated(Names{alias->name.text}, namesOfSource(*alias->query));
  const auto* table = std::get_if<ast::TableName>(&source.form);
  return table != nullptr ? Names{table->name.back().text} : Names();
}

Names namesInFrom(const ast::Query& source) {
  const auto* join = std::get_if<ast::Join>(&source.form);
  return join != nullptr ? concatenated(namesInFrom(*join->left), namesInFrom(*join->right))
                         : namesOfSource(source);
}

ir::NodePtr withGroupTtl(const ir::NodePtr& node, const ir::NodePtr& from, const ir::Ttl& ttl) {
  if (node == from || node->inputs.empty()) return node;
  std::vector<ir::NodePtr> inputs = node->inputs;
  // The other inputs of a join are subqueries.
  for (ir::NodePtr& input : std::span(inputs).first(node->as<ir::Union>() != nullptr ? inputs.size() : 1))
    input = withGroupTtl(input, from, ttl);
  ir::Operator op = node->op;
  auto* aggregate = std::get_if<ir::Aggregate>(&op);
  const bool groups = aggregate != nullptr && aggregate->emit == ir::Aggregate::Emit::Changes;
  if (groups) aggregate->ttl = ttl;
  return groups || inputs != node->inputs ? ir::makeNode(std::move(op), std::move(inputs), node->location)
                                          : node;
}

}  // namespace

StateHints::StateHints(const ast::Select& select) {
  for (const ast::Hint& hint : select.hints) {
    if (hint.name.text != "STATE_TTL") continue;
    const Names tables = select.from ? namesInFrom(*select.from) : Names();
    for (const auto& [name, option] : hint.options) {
      if (std::ranges::count(tables, name) == 0) unknownName("table", {name, option.keyLocation}, tables);
      const std::optional<int64_t> millis = parseMillis(option.value);
      if (!millis) {
        throw ir::Diagnostic(option.valueLocation,
                             fmt::format("STATE_TTL needs a duration for '{0}', as in '{0}' = '1 d'", name));
      }
      millis_.emplace(name, *millis);
    }
  }
}

ir::Ttl StateHints::of(const ast::Query& source) const {
  for (const std::string& name : namesOfSource(source)) {
    if (millis_.contains(name)) return millis_.at(name);
  }
  return std::nullopt;
}

Relation withGroupTtl(Relation result, const ir::NodePtr& from, const ir::Ttl& ttl) {
  if (ttl) result.node = withGroupTtl(result.node, from, ttl);
  return result;
}

}  // namespace headrace::frontend
