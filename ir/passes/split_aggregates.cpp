// In batch mode and under mini-batch, aggregates each block where it was read, so that only its groups cross
// the exchange.
//
//   %1 = aggregate %0 final by (k) (n = count(), top = max(x))
// ->
//   %1 = aggregate %0 partial by (k) ($0 = count(), $1 = max(x))
//   %2 = aggregate %1 final by (k) ($0 = sum($0), top = max($1)) giving (n = coalesce($0, 0::BIGINT), top)
//
// A block with no rows gives no partial row, so a sum of counts may be NULL. DISTINCT cannot be merged from
// partial values, and any other aggregate would lose changes; both stay whole. A floating-point sum
// depends on the order of its terms: of DOUBLE they cross as lists, and a sum of FLOAT stays whole too.
// So do the accumulators that hold their values or go by their order.

#include <algorithm>
#include <utility>

#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"

namespace headrace::ir {
namespace {

bool readsPartials(const Node& node) {
  const Node& input = node.input();
  if (input.as<Exchange>() != nullptr || input.as<Union>() != nullptr) return readsPartials(input);
  const auto* aggregate = input.as<Aggregate>();
  return aggregate != nullptr && aggregate->emit == Aggregate::Emit::Partial;
}

using Kind = Accumulator::Kind;

bool sums(const Accumulator& accumulator, TypeKind kind, const Node& node) {
  return accumulator.kind == Kind::Sum && node.input().schema[*accumulator.argument].type.kind() == kind;
}

Kind mergedBy(Kind partial) {
  if (partial == Kind::Terms) return Kind::SumOfTerms;
  return partial == Kind::Count ? Kind::Sum : partial;
}

bool canSplit(const Node& node) {
  const auto staysWhole = [&](const Accumulator& accumulator) {
    return accumulator.distinct || accumulator.kind >= Kind::First ||
           sums(accumulator, TypeKind::Float, node);
  };
  const auto* aggregate = node.as<Aggregate>();
  return aggregate != nullptr && (aggregate->emit == Aggregate::Emit::Final || aggregate->merges) &&
         !node.input().changes.retracts() && std::ranges::none_of(aggregate->accumulators, staysWhole) &&
         !readsPartials(node);
}

NodePtr makePartial(const Node& node) {
  Aggregate partial = *node.as<Aggregate>();
  for (Accumulator& accumulator : partial.accumulators) {
    if (sums(accumulator, TypeKind::Double, node)) accumulator.kind = Kind::Terms;
  }
  const Schema values = accumulatorSchema(partial.accumulators, node.input().schema);
  partial.emit = Aggregate::Emit::Partial;
  partial.ttl = {};
  partial.merges = false;
  partial.results = makeColumns(values);
  partial.names.resize(partial.keys.size());
  for (const Field& value : values) partial.names.push_back(value.name);
  return makeNode(std::move(partial), node.inputs, node.location);
}

NodePtr split(const Node& node) {
  const Aggregate& whole = *node.as<Aggregate>();
  const NodePtr partial = makePartial(node);
  Aggregate merging{.emit = whole.emit, .names = whole.names, .ttl = whole.ttl, .merges = whole.merges};
  int column = 0;
  while (column < std::ssize(whole.keys)) merging.keys.push_back(column++);
  for (const Accumulator& accumulator : partial->as<Aggregate>()->accumulators) {
    merging.accumulators.push_back(
        {.kind = mergedBy(accumulator.kind), .argument = column++, .location = accumulator.location});
  }

  Exprs values = makeColumns(accumulatorSchema(merging.accumulators, partial->schema));
  for (size_t i = 0; i < values.size(); ++i) {
    if (whole.accumulators[i].kind == Accumulator::Kind::Count) {
      values[i] = makeCoalesce({values[i], makeLiteral(Type::bigint(), int64_t{0})}, node.location);
    }
  }
  ExprRewriter substitute = substituting(values);
  for (const ExprPtr& result : whole.results) merging.results.push_back(substitute(result));
  return makeNode(std::move(merging), {partial}, node.location);
}

}  // namespace

Plan splitAggregates(const Plan& plan, const PassContext& /*context*/) {
  return PlanRewriter::run(plan, [](const NodePtr& original, PlanRewriter& rewrite) {
    NodePtr node = rewrite.descend(original);
    return canSplit(*node) ? split(*node) : node;
  });
}

}  // namespace headrace::ir
