// Removes the columns, ROW fields and accumulators that nothing reads.
//
//   %0 = scan @events (id, person, bid)                     %0 = scan @events (person(), bid(price))
//   %1 = filter %0 (person is null)                         %1 = filter %0 (person is null)
//   %2 = project %1 (id, price = bid.price)             ->  %2 = project %1 (price = bid.price)
//   %3 = aggregate %2 changes (a = sum(id), b = max(price)) %3 = aggregate %2 changes (b = max(price))
//   %4 = project %3 (b)                                     %4 = project %3 (b)
//
// One walk from the sinks finds what the readers of each node need, and one from the sources rebuilds. A node
// may keep more than is needed, such as a column that it tests. Where rows will cross an exchange, or must be
// alike as in a Union, a projection cuts that off.
//
// Dropping a result of a streaming aggregate also drops the changes that only it caused, as in Flink.

#include <unordered_map>
#include <utility>

#include "ir/passes/parts.h"
#include "ir/passes/passes.h"

namespace headrace::ir {
namespace {

Parts wholeColumns(const std::vector<int>& columns) {
  Parts parts;
  for (const int column : columns) parts.add(Parts::only(column, Parts::whole()));
  return parts;
}

std::vector<int> neededResults(const Aggregate& aggregate, const Parts& needed) {
  const auto keys = static_cast<int>(aggregate.keys.size());
  std::vector<int> results;
  for (const int column : needed.indexes(aggregate.names.size())) {
    if (column >= keys) results.push_back(column - keys);
  }
  // Flink leaves an aggregate without keys its first result, whose changes then show.
  if (aggregate.emit == Aggregate::Emit::Changes && keys == 0 && results.empty() &&
      !aggregate.results.empty()) {
    results.push_back(0);
  }
  return results;
}

Parts neededAccumulators(const Aggregate& aggregate, const Parts& needed) {
  Parts accumulators;
  for (const int result : neededResults(aggregate, needed)) {
    forEachRead(*aggregate.results[result], [&](int column) { accumulators.add(wholeColumns({column})); });
  }
  return accumulators;
}

// What each operator reads of its inputs, or a Scan of its table, to give the `needed` parts of its output.

Parts reads(const Scan& scan, Parts needed) {
  for (const ExprPtr& filter : scan.filters) addReads(*filter, Parts::whole(), needed);
  return needed;
}

Parts reads(const Values& /*op*/, const Parts& /*needed*/) { return {}; }

Parts reads(const Filter& filter, Parts needed) {
  addReads(*filter.condition, Parts::whole(), needed);
  return needed;
}

Parts reads(const Project& project, const Parts& needed) {
  Parts input;
  for (const int column : needed.indexes(project.values.size()))
    addReads(*project.values[column], needed.field(column), input);
  return input;
}

Parts reads(const Aggregate& aggregate, const Parts& needed) {
  Parts input = wholeColumns(aggregate.keys);
  for (const int index : neededAccumulators(aggregate, needed).indexes(aggregate.accumulators.size())) {
    const Accumulator& accumulator = aggregate.accumulators[index];
    const bool testsForNull = accumulator.kind == Accumulator::Kind::Count && !accumulator.distinct;
    if (accumulator.argument)
      input.add(Parts::only(*accumulator.argument, testsForNull ? Parts() : Parts::whole()));
    if (accumulator.filter) input.add(wholeColumns({*accumulator.filter}));
  }
  return input;
}

Parts reads(const Union& /*op*/, const Parts& needed) { return needed; }
Parts reads(const Limit& /*op*/, const Parts& needed) { return needed; }

Parts reads(const Exchange& exchange, Parts needed) {
  needed.add(wholeColumns(exchange.keys));
  return needed;
}

Parts reads(const Sink& /*op*/, const Parts& /*needed*/) { return Parts::whole(); }

/// Flink prunes only below something that picks columns. A streaming COUNT(*) picks none, so an aggregate
/// under it keeps every result, and each change of those shows in the count's changelog. Gives the node that
/// keeps its columns for that reason, or null.
const Node* countedUpdates(const Node& node) {
  const auto* aggregate = node.as<Aggregate>();
  if (aggregate == nullptr || !node.input().changes.updates || !aggregate->keys.empty()) return nullptr;
  for (const Accumulator& accumulator : aggregate->accumulators) {
    if (accumulator.argument || accumulator.filter) return nullptr;
  }
  const Node& input = node.input();
  return input.as<Project>() != nullptr && input.schema.empty() ? &input.input() : &input;
}

struct Pruned {
  Parts needed;
  Parts read;
  /// Its replacement, and the parts of the original output that this has: at least the needed ones.
  NodePtr node;
  Parts kept;
};

class Pruner {
 public:
  Plan run(const Plan& plan) {
    const std::vector<const Node*> order = nodesInOrder(plan);
    for (size_t i = order.size(); i-- > 0;) {
      Pruned& own = nodes_[order[i]];
      own.read = std::visit([&](const auto& op) { return reads(op, own.needed); }, order[i]->op);
      for (const NodePtr& input : order[i]->inputs) nodes_[input.get()].needed.add(own.read);
      if (const Node* counted = countedUpdates(*order[i])) nodes_[counted].needed = Parts::whole();
    }
    for (const Node* node : order) {
      Pruned& own = nodes_[node];
      own.node = std::visit([&](const auto& op) { return rebuild(op, *node, own); }, node->op);
    }
    Plan result{.name = plan.name};
    for (const NodePtr& sink : plan.sinks) result.sinks.push_back(nodes_[sink.get()].node);
    return result;
  }

 private:
  /// The node's inputs, with just the parts that it reads.
  std::vector<NodePtr> narrowInputs(const Node& node, const Parts& read) {
    std::vector<NodePtr> inputs;
    for (const NodePtr& original : node.inputs) {
      const Pruned& input = nodes_[original.get()];
      const Schema& schema = input.node->schema;
      std::optional<Project> project = narrow(makeColumns(schema), schema, input.kept, read);
      inputs.push_back(project ? makeNode(*std::move(project), {input.node}, node.location) : input.node);
    }
    return inputs;
  }

  // Each of these gives the node's replacement, and sets `own.kept`.

  static NodePtr rebuild(const Scan& scan, const Node& node, Pruned& own) {
    own.kept = own.read;
    Scan result{.table = scan.table, .columns = pruneSchema(scan.columns, own.kept)};
    ExprPruner exprs(result.columns, own.kept);
    for (const ExprPtr& filter : scan.filters) result.filters.push_back(exprs.whole(filter));
    return makeNode(std::move(result), {}, node.location);
  }

  static NodePtr rebuild(const Values& values, const Node& node, Pruned& own) {
    const std::vector<int> columns = own.needed.indexes(values.columns.size());
    own.kept = wholeColumns(columns);
    Values result{.columns = pruneSchema(values.columns, own.kept)};
    for (const Exprs& row : values.rows) {
      Exprs& cells = result.rows.emplace_back();
      for (const int column : columns) cells.push_back(row[column]);
    }
    return makeNode(std::move(result), {}, node.location);
  }

  NodePtr rebuild(const Filter& filter, const Node& node, Pruned& own) {
    const Pruned& input = nodes_[&node.input()];
    own.kept = input.kept;
    return makeNode(Filter{ExprPruner(input.node->schema, input.kept).whole(filter.condition)}, {input.node},
                    node.location);
  }

  NodePtr rebuild(const Project& project, const Node& node, Pruned& own) {
    const Pruned& input = nodes_[&node.input()];
    ExprPruner exprs(input.node->schema, input.kept);
    Project result;
    for (const int column : own.needed.indexes(project.values.size())) {
      ExprPruner::Result value = exprs.prune(project.values[column], own.needed.field(column));
      result.values.push_back(value.expr);
      result.names.push_back(project.names[column]);
      own.kept.add(Parts::only(column, std::move(value.kept)));
    }
    return makeNode(std::move(result), {input.node}, node.location);
  }

  NodePtr rebuild(const Aggregate& aggregate, const Node& node, Pruned& own) {
    std::vector<NodePtr> inputs = narrowInputs(node, own.read);
    Aggregate result{.emit = aggregate.emit};
    const auto keep = [&](size_t column) {
      result.names.push_back(aggregate.names[column]);
      own.kept.add(wholeColumns({static_cast<int>(column)}));
    };
    for (const int key : aggregate.keys) {
      keep(result.keys.size());
      result.keys.push_back(own.read.position(key));
    }
    const Parts accumulators = neededAccumulators(aggregate, own.needed);
    for (const int index : accumulators.indexes(aggregate.accumulators.size())) {
      Accumulator& accumulator = result.accumulators.emplace_back(aggregate.accumulators[index]);
      if (accumulator.argument) accumulator.argument = own.read.position(*accumulator.argument);
      if (accumulator.filter) accumulator.filter = own.read.position(*accumulator.filter);
    }
    const Schema values = accumulatorSchema(result.accumulators, inputs.front()->schema);
    ExprPruner exprs(values, accumulators);
    for (const int index : neededResults(aggregate, own.needed)) {
      keep(aggregate.keys.size() + index);
      result.results.push_back(exprs.whole(aggregate.results[index]));
    }
    return makeNode(std::move(result), std::move(inputs), node.location);
  }

  NodePtr rebuild(Exchange exchange, const Node& node, Pruned& own) {
    for (int& key : exchange.keys) key = own.read.position(key);
    return passOn(std::move(exchange), node, own);
  }

  NodePtr rebuild(const Union& op, const Node& node, Pruned& own) { return passOn(op, node, own); }
  NodePtr rebuild(const Limit& op, const Node& node, Pruned& own) { return passOn(op, node, own); }
  NodePtr rebuild(const Sink& op, const Node& node, Pruned& own) { return passOn(op, node, own); }

  NodePtr passOn(Operator op, const Node& node, Pruned& own) {
    own.kept = own.read;
    return makeNode(std::move(op), narrowInputs(node, own.read), node.location);
  }

  std::unordered_map<const Node*, Pruned> nodes_;
};

}  // namespace

Plan pruneColumns(const Plan& plan, const PassContext& /*context*/) { return Pruner().run(plan); }

}  // namespace headrace::ir
