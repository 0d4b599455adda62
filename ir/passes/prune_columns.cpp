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

#include "ir/nodes/rules.h"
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

Parts reads(const Sort& sort, Parts needed) {
  for (const OrderKey& key : sort.order) needed.add(wholeColumns({key.column}));
  return needed;
}

/// Of the columns from `first` up to `first + count`, the parts in `parts`, numbered from `to`.
Parts slice(const Parts& parts, size_t first, size_t count, size_t to = 0) {
  Parts sliced;
  for (const size_t column : parts.indexes(first + count)) {
    if (column >= first && column < first + count)
      sliced.add(Parts::only(column - first + to, parts.field(column)));
  }
  return sliced;
}

/// Of the input's columns and then the table's.
Parts pairedParts(const LookupJoin& join, size_t width, Parts needed) {
  if (join.condition) addReads(*join.condition, Parts::whole(), needed);
  for (const Join::Key& key : join.keys)
    needed.add(wholeColumns({key.columns[0], static_cast<int>(width) + key.columns[1]}));
  return needed;
}

/// Where a side's columns start in a join's output, if they are in it.
std::optional<size_t> placeInOutput(const Node& node, int side) {
  const Join& join = *node.as<Join>();
  if (join.pairs()) return side == 0 ? 0 : node.inputs[0]->schema.size();
  return join.keep(side) == Join::Keep::None ? std::nullopt : std::optional<size_t>(0);
}

/// For an operator that this file does not know: see OperatorRules::editColumns.
std::vector<Parts> readsByRules(const Node& node, Parts needed) {
  const OperatorRules& rules = rulesOf(node.op);
  std::vector<Parts> inputs(node.inputs.size(), Parts::whole());
  if (rules.editColumns == nullptr) return inputs;
  Operator op = node.op;
  if (rules.editExprs != nullptr) {
    rules.editExprs(op, node.inputs, [&](std::span<ExprPtr> exprs, const Schema& /*input*/) {
      for (const ExprPtr& expr : exprs) addReads(*expr, Parts::whole(), needed);
    });
  }
  for (size_t input = 0, first = 0; input < inputs.size(); first += node.inputs[input++]->schema.size())
    inputs[input] = slice(needed, first, node.inputs[input]->schema.size());
  rules.editColumns(op, node.inputs,
                    [&](int input, int& column) { inputs[input].add(wholeColumns({column})); });
  return inputs;
}

/// By input.
std::vector<Parts> readsOf(const Node& node, const Parts& needed) {
  return std::visit(
      [&]<typename Op>(const Op& op) -> std::vector<Parts> {
        if constexpr (std::same_as<Op, Join>) {
          Parts tested;
          if (op.condition) addReads(*op.condition, Parts::whole(), tested);
          std::vector<Parts> sides;
          for (const int side : {0, 1}) {
            const size_t width = node.inputs[side]->schema.size();
            Parts& read =
                sides.emplace_back(slice(tested, side == 0 ? 0 : node.inputs[0]->schema.size(), width));
            read.add(wholeColumns(op.keyColumns(side)));
            if (const std::optional<size_t> first = placeInOutput(node, side))
              read.add(slice(needed, *first, width));
          }
          return sides;
        } else if constexpr (std::same_as<Op, LookupJoin>) {
          const size_t width = node.input().schema.size();
          return {slice(pairedParts(op, width, needed), 0, width)};
        } else if constexpr (std::same_as<Op, TopN>) {
          Parts read = reads(Sort{op.order}, slice(needed, 0, node.input().schema.size()));
          read.add(wholeColumns(op.keys));
          // Rows that tie go by their arrival, and a retraction must find the very row that it means.
          if (node.input().changes.retracts()) read = Parts::whole();
          return {read};
        } else if constexpr (requires { reads(op, needed); }) {
          return std::vector(std::max<size_t>(node.inputs.size(), 1), reads(op, needed));
        } else {
          return readsByRules(node, needed);
        }
      },
      node.op);
}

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
  /// By input, and the same of the first input or of a Scan's table.
  std::vector<Parts> reads;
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
      own.reads = readsOf(*order[i], own.needed);
      own.read = own.reads.front();
      for (auto read = own.reads.begin(); const NodePtr& input : order[i]->inputs)
        nodes_[input.get()].needed.add(*read++);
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
  std::vector<NodePtr> narrowInputs(const Node& node) {
    std::vector<NodePtr> inputs;
    for (const NodePtr& original : node.inputs) {
      const Parts& read = nodes_[&node].reads[inputs.size()];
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
    std::vector<NodePtr> inputs = narrowInputs(node);
    Aggregate result{.emit = aggregate.emit,
                     .ttl = aggregate.ttl,
                     .merges = aggregate.merges,
                     .stateName = aggregate.stateName};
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

  NodePtr rebuild(Sort sort, const Node& node, Pruned& own) {
    for (OrderKey& key : sort.order) key.column = own.read.position(key.column);
    return passOn(std::move(sort), node, own);
  }

  NodePtr rebuild(TopN top, const Node& node, Pruned& own) {
    for (int& key : top.keys) key = own.read.position(key);
    for (OrderKey& key : top.order) key.column = own.read.position(key.column);
    const size_t width = node.input().schema.size();
    own.kept = slice(own.read, 0, width);
    if (slice(own.needed, width, node.schema.size() - width).indexes(1).empty() && !keepsEarliest(node))
      top.rank.reset();
    if (top.rank) own.kept.add(wholeColumns({static_cast<int>(width)}));
    return makeNode(std::move(top), narrowInputs(node), node.location);
  }

  NodePtr rebuild(Join join, const Node& node, Pruned& own) {
    std::vector<NodePtr> inputs = narrowInputs(node);
    Parts both;
    for (const int side : {0, 1}) {
      const Parts& read = own.reads[side];
      const size_t width = node.inputs[side]->schema.size();
      for (Join::Key& key : join.keys) key.columns[side] = read.position(key.columns[side]);
      both.add(slice(read, 0, width, side == 0 ? 0 : node.inputs[0]->schema.size()));
      if (const std::optional<size_t> first = placeInOutput(node, side))
        own.kept.add(slice(read, 0, width, *first));
      if (join.keep(side) == Join::Keep::All) own.kept.add(wholeColumns({static_cast<int>(width)}));
    }
    const Schema tested = joinedSchema(inputs[0]->schema, inputs[1]->schema);
    if (join.condition) join.condition = ExprPruner(tested, both).whole(join.condition);
    return makeNode(std::move(join), std::move(inputs), node.location);
  }

  /// Its table is pruned as a plan of its own.
  NodePtr rebuild(LookupJoin join, const Node& node, Pruned& own) {
    const size_t width = node.input().schema.size();
    const NodePtr scan = makeNode(join.scan, {}, node.location);
    const NodePtr table = makeNode(join.table, {scan}, node.location);
    Pruned values{.needed = slice(pairedParts(join, width, own.needed), width, table->schema.size())};
    Pruned& stored = nodes_[scan.get()];
    stored.read = reads(join.scan, reads(join.table, values.needed));
    stored.node = rebuild(join.scan, *scan, stored);
    join.scan = *stored.node->as<Scan>();
    join.table = *rebuild(join.table, *table, values)->as<Project>();
    nodes_.erase(scan.get());

    own.kept = slice(own.read, 0, width);
    own.kept.add(slice(values.kept, 0, table->schema.size(), width));
    for (Join::Key& key : join.keys)
      key.columns = {own.read.position(key.columns[0]), values.kept.position(key.columns[1])};
    std::vector<NodePtr> inputs = narrowInputs(node);
    const Schema tested = joinedSchema(inputs.front()->schema, join.schema());
    if (join.condition) join.condition = ExprPruner(tested, own.kept).whole(join.condition);
    return makeNode(std::move(join), std::move(inputs), node.location);
  }

  NodePtr rebuild(const Union& op, const Node& node, Pruned& own) { return passOn(op, node, own); }
  NodePtr rebuild(const Limit& op, const Node& node, Pruned& own) { return passOn(op, node, own); }
  NodePtr rebuild(const Sink& op, const Node& node, Pruned& own) { return passOn(op, node, own); }

  template <typename Op>
  NodePtr rebuild(const Op& /*op*/, const Node& node, Pruned& own) {
    return rebuildByRules(node, own);
  }

  NodePtr rebuildByRules(const Node& node, Pruned& own) {
    const OperatorRules& rules = rulesOf(node.op);
    Operator op = node.op;
    std::vector<NodePtr> inputs = narrowInputs(node);
    if (rules.editColumns == nullptr) {
      own.kept = Parts::whole();
      return makeNode(std::move(op), std::move(inputs), node.location);
    }
    size_t first = 0;
    for (auto read = own.reads.begin(); const NodePtr& input : node.inputs) {
      own.kept.add(slice(*read++, 0, input->schema.size(), first));
      first += input->schema.size();
    }
    for (; first < node.schema.size(); ++first) own.kept.add(wholeColumns({static_cast<int>(first)}));
    rules.editColumns(op, node.inputs,
                      [&](int input, int& column) { column = own.reads[input].position(column); });
    if (rules.editExprs != nullptr) {
      rules.editExprs(op, inputs, [&](std::span<ExprPtr> exprs, const Schema& input) {
        ExprPruner pruner(input, own.kept);
        for (ExprPtr& expr : exprs) expr = pruner.whole(expr);
      });
    }
    return makeNode(std::move(op), std::move(inputs), node.location);
  }

  NodePtr passOn(Operator op, const Node& node, Pruned& own) {
    own.kept = own.read;
    return makeNode(std::move(op), narrowInputs(node), node.location);
  }

  std::unordered_map<const Node*, Pruned> nodes_;
};

}  // namespace

Plan pruneColumns(const Plan& plan, const PassContext& /*context*/) { return Pruner().run(plan); }

}  // namespace headrace::ir
