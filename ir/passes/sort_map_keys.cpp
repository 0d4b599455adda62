// Puts the entries of each MAP in order where it is, or is part of, a key. Keys are equal when their bytes
// are, but the order of a MAP's entries must not count.
//
//   %1 = aggregate %0 by (m)    ->  %1 = project %0 (m = $SORT_MAPS(m))
//                                   %2 = aggregate %1 by (m)

#include <algorithm>
#include <utility>
#include <vector>

#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"
#include "ir/typing.h"

namespace headrace::ir {
namespace {

bool holdsMap(const Type& type) {
  return type.kind() == TypeKind::Map || type.kind() == TypeKind::Multiset ||
         std::ranges::any_of(type.fields(), [](const Field& field) { return holdsMap(field.type); });
}

std::vector<int> keyColumns(const Node& node, int input) {
  if (const auto* join = node.as<Join>()) return join->keyColumns(input);
  if (const auto* match = node.as<Match>()) return match->keys;
  if (const auto* top = node.as<TopN>()) return top->keys;
  std::vector<int> columns;
  const auto add = [&](const Accumulator& accumulator) {
    if ((accumulator.distinct || accumulator.kind == Accumulator::Kind::Multiset) && accumulator.argument)
      columns.push_back(*accumulator.argument);
  };
  if (const auto* over = node.as<Over>()) {
    columns = over->keys;
    for (const Over::Function& function : over->functions) {
      if (const auto* framed = std::get_if<Over::Framed>(&function)) add(framed->accumulator);
    }
  } else if (const auto* aggregate = node.as<Aggregate>()) {
    columns = aggregate->keys;
    std::ranges::for_each(aggregate->accumulators, add);
  }
  return columns;
}

NodePtr withSortedMaps(const NodePtr& rows, std::vector<int> keys, const Location& location) {
  std::erase_if(keys, [&](int key) { return !holdsMap(rows->schema[key].type); });
  if (keys.empty()) return rows;
  Project project{makeColumns(rows->schema), {}};
  for (const Field& column : rows->schema) project.names.push_back(column.name);
  for (const int key : keys) {
    const ExprPtr column = makeColumn(rows->schema, key, location);
    project.values[key] = resolveCallAs("$SORT_MAPS", {column}, column->type, location);
  }
  return makeNode(std::move(project), {rows}, location);
}

}  // namespace

Plan sortMapKeys(const Plan& plan, const PassContext& /*context*/) {
  return PlanRewriter::run(plan, [](const NodePtr& node, PlanRewriter& rewrite) {
    const NodePtr rewritten = rewrite.descend(node);
    std::vector<NodePtr> inputs = rewritten->inputs;
    for (size_t input = 0; input < inputs.size(); ++input) {
      inputs[input] = withSortedMaps(inputs[input], keyColumns(*rewritten, input), node->location);
    }
    return inputs == rewritten->inputs ? rewritten : withInputs(rewritten, std::move(inputs));
  });
}

}  // namespace headrace::ir
