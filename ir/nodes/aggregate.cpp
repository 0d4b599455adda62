// %1 = aggregate %0 changes by (boat) (n = count(), kinds = count(distinct fish), cod = sum(kilos if is_cod))
// %2 = aggregate %0 final (n = count(kilos), $1 = sum(kilos)) giving (n, mean = $1 / CAST(n AS DOUBLE))
//
// The list after the keys holds the accumulators. Without `giving`, they are the results too.

#include <algorithm>
#include <array>

#include "ir/nodes/accumulator.h"
#include "ir/nodes/state_options.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"
#include "ir/verifier.h"
#include "ir/windows.h"

namespace headrace::ir {
namespace {

constexpr std::array<std::string_view, 4> kEmitNames{"changes", "final", "partial", "windows"};

void derive(Node& node) {
  const Aggregate& aggregate = *node.as<Aggregate>();
  require(aggregate.names.size() == aggregate.keys.size() + aggregate.results.size(), node,
          "each key and result must have one name");
  auto name = aggregate.names.begin();
  for (const int key : aggregate.keys) node.schema.push_back({*name++, requireColumn(node, key)});
  for (const ExprPtr& result : aggregate.results) node.schema.push_back({*name++, result->type});
  if (aggregate.emit == Aggregate::Emit::Windows) {
    for (const int key : aggregate.keys) node.times.push_back(node.input().times[key]);
  } else if (aggregate.emit == Aggregate::Emit::Changes) {
    node.changes = {.updates = !aggregate.results.empty(), .deletes = node.input().changes.retracts()};
  }
}

bool resultsAreAccumulators(const Aggregate& aggregate) {
  int next = 0;
  return aggregate.results.size() == aggregate.accumulators.size() &&
         std::ranges::all_of(aggregate.results, [&](const ExprPtr& result) {
           return result->kind == ExprKind::Column && result->index == next++;
         });
}

void check(const Node& node) {
  const Aggregate& aggregate = *node.as<Aggregate>();
  for (const Accumulator& accumulator : aggregate.accumulators) checkAccumulator(node, accumulator);
  const Schema accumulators = accumulatorSchema(aggregate.accumulators, node.input().schema);
  for (const ExprPtr& result : aggregate.results) verifyExpr(*result, accumulators);
  require(aggregate.emit == Aggregate::Emit::Changes || clockOfWindowKeys(node) ||
              !node.input().changes.retracts(),
          node, "only one that emits changes or windows takes input that retracts");
  if (aggregate.emit == Aggregate::Emit::Partial) {
    require(resultsAreAccumulators(aggregate), node, "a partial one's results must be its accumulators");
    require(std::ranges::none_of(aggregate.accumulators, &Accumulator::distinct), node,
            "a partial one cannot be distinct");
  }
}

void print(const Node& node, Printer& out) {
  const Aggregate& aggregate = *node.as<Aggregate>();
  const Scope input(node.input().schema);
  const std::span<const std::string> resultNames = std::span(aggregate.names).subspan(aggregate.keys.size());

  out.text(" ").text(kEmitNames[static_cast<size_t>(aggregate.emit)]);
  Exprs keys;
  for (const int key : aggregate.keys) keys.push_back(makeColumn(input.schema(), key));
  if (!keys.empty()) out.text(" by ").definitions(aggregate.names, keys, input);

  // An accumulator goes by the name of the first result that is just its value.
  Schema accumulators = accumulatorSchema(aggregate.accumulators, input.schema());
  for (size_t i = aggregate.results.size(); i-- > 0;) {
    const Expr& result = *aggregate.results[i];
    if (result.kind == ExprKind::Column) accumulators[result.index].name = resultNames[i];
  }
  auto field = accumulators.begin();
  out.text(" ").list(aggregate.accumulators, [&](const Accumulator& accumulator) {
    printAccumulator(accumulator, input, out.name(field++->name).text(" = "));
  });
  if (!resultsAreAccumulators(aggregate)) {
    out.text(" giving ").definitions(resultNames, aggregate.results, Scope(accumulators));
  }
  printStateOptions(aggregate, out);
}

Operator parse(Parser& in, Inputs inputs) {
  const Scope input(inputs.front()->schema);
  Aggregate aggregate{.emit = static_cast<Aggregate::Emit>(in.choice(kEmitNames))};
  if (in.accept("by")) {
    for (const ExprPtr& key : in.definitions(input, aggregate.names)) {
      if (key->kind != ExprKind::Column) throw Diagnostic(key->location, "a key must be a column");
      aggregate.keys.push_back(key->index);
    }
  }

  std::vector<std::string> labels;
  in.list([&] {
    labels.push_back(in.name());
    in.expect("=");
    aggregate.accumulators.push_back(parseAccumulator(in, input));
  });
  Schema accumulators = accumulatorSchema(aggregate.accumulators, input.schema());
  for (size_t i = 0; i < labels.size(); ++i) accumulators[i].name = labels[i];

  if (in.accept("giving")) {
    aggregate.results = in.definitions(Scope(accumulators), aggregate.names);
  } else {
    aggregate.results = makeColumns(accumulators);
    aggregate.names.insert(aggregate.names.end(), labels.begin(), labels.end());
  }
  parseStateOptions(in, aggregate);
  return aggregate;
}

void editExprs(Operator& op, Inputs inputs, const ExprEditor& edit) {
  Aggregate& aggregate = std::get<Aggregate>(op);
  edit(aggregate.results, accumulatorSchema(aggregate.accumulators, inputs.front()->schema));
}

}  // namespace

template <>
const OperatorRules& rulesOf<Aggregate>() {
  static constexpr OperatorRules kRules{
      "aggregate", OperatorRules::Arity::One, derive, check, print, parse, editExprs, nullptr,
      nullptr,     clockOfWindowKeys};
  return kRules;
}

}  // namespace headrace::ir
