// %1 = aggregate %0 changes by (boat) (n = count(), kinds = count(distinct fish), cod = sum(kilos if is_cod))
// %2 = aggregate %0 final (n = count(kilos), $1 = sum(kilos)) giving (n, mean = $1 / CAST(n AS DOUBLE))
//
// The list after the keys holds the accumulators. Without `giving`, they are the results too.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/check.h"
#include "ir/nodes/rules.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"
#include "ir/verifier.h"

namespace headrace::ir {
namespace {

constexpr std::array<std::string_view, 3> kEmitNames{"changes", "final", "partial"};
constexpr std::array<std::string_view, 6> kAccumulatorNames{"count", "sum",   "min",
                                                            "max",   "terms", "sum_of_terms"};

void derive(Node& node) {
  const Aggregate& aggregate = *node.as<Aggregate>();
  require(aggregate.names.size() == aggregate.keys.size() + aggregate.results.size(), node,
          "each key and result must have one name");
  auto name = aggregate.names.begin();
  for (const int key : aggregate.keys) node.schema.push_back({*name++, requireColumn(node, key)});
  for (const ExprPtr& result : aggregate.results) node.schema.push_back({*name++, result->type});
  if (aggregate.emit == Aggregate::Emit::Changes) {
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

void checkAccumulator(const Node& node, const Accumulator& accumulator) {
  if (accumulator.argument) {
    const TypeKind kind = requireColumn(node, *accumulator.argument).kind();
    require(accumulator.kind != Accumulator::Kind::Sum || isNumeric(kind), node, "a sum takes numbers");
    require(accumulator.kind != Accumulator::Kind::Terms ||
                (kind == TypeKind::Double && node.as<Aggregate>()->emit == Aggregate::Emit::Partial),
            node, "only a partial one lists terms, and only of DOUBLE");
    require(accumulator.kind != Accumulator::Kind::SumOfTerms || isBinary(kind), node,
            "a sum of terms takes lists of terms");
  } else {
    require(!accumulator.distinct, node, "a distinct accumulator needs an argument");
  }
  if (accumulator.filter) {
    require(requireColumn(node, *accumulator.filter).kind() == TypeKind::Boolean, node,
            "an accumulator's filter must be BOOLEAN");
  }
}

void check(const Node& node) {
  const Aggregate& aggregate = *node.as<Aggregate>();
  for (const Accumulator& accumulator : aggregate.accumulators) checkAccumulator(node, accumulator);
  const Schema accumulators = accumulatorSchema(aggregate.accumulators, node.input().schema);
  for (const ExprPtr& result : aggregate.results) verifyExpr(*result, accumulators);
  require(aggregate.emit == Aggregate::Emit::Changes || !node.input().changes.retracts(), node,
          "only one that emits changes takes input that retracts");
  if (aggregate.emit == Aggregate::Emit::Partial) {
    require(resultsAreAccumulators(aggregate), node, "a partial one's results must be its accumulators");
    require(std::ranges::none_of(aggregate.accumulators, &Accumulator::distinct), node,
            "a partial one cannot be distinct");
  }
}

void printAccumulator(const Accumulator& accumulator, const Scope& input, Printer& out) {
  out.text(kAccumulatorNames[static_cast<size_t>(accumulator.kind)])
      .text(accumulator.distinct ? "(distinct " : "(");
  if (accumulator.argument) out.column(*accumulator.argument, input);
  if (accumulator.filter) out.text(accumulator.argument ? " if " : "if ").column(*accumulator.filter, input);
  out.text(")");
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
}

Accumulator parseAccumulator(Parser& in, const Scope& input) {
  Accumulator accumulator{.location = in.location()};
  accumulator.kind = static_cast<Accumulator::Kind>(in.choice(kAccumulatorNames));
  in.expect("(");
  accumulator.distinct = in.accept("distinct");
  if (accumulator.kind != Accumulator::Kind::Count || !(in.at(")") || in.at("if"))) {
    accumulator.argument = in.column(input);
  }
  if (in.accept("if")) accumulator.filter = in.column(input);
  in.expect(")");
  return accumulator;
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
  return aggregate;
}

void editExprs(Operator& op, Inputs inputs, const ExprEditor& edit) {
  Aggregate& aggregate = std::get<Aggregate>(op);
  edit(aggregate.results, accumulatorSchema(aggregate.accumulators, inputs.front()->schema));
}

}  // namespace

Schema accumulatorSchema(const std::vector<Accumulator>& accumulators, const Schema& input) {
  Schema schema;
  for (const Accumulator& accumulator : accumulators) {
    Type type = Type::bigint().notNull();
    if (accumulator.kind == Accumulator::Kind::Terms) {
      type = Type(TypeKind::VarBinary, Type::kUnlimited).notNull();
    } else if (accumulator.kind == Accumulator::Kind::SumOfTerms) {
      type = Type(TypeKind::Double);
    } else if (accumulator.kind != Accumulator::Kind::Count) {
      HEADRACE_CHECK(accumulator.argument && static_cast<size_t>(*accumulator.argument) < input.size());
      type = input[*accumulator.argument].type.withNullable(true);
    }
    schema.push_back({fmt::format("${}", schema.size()), type});
  }
  return schema;
}

template <>
const OperatorRules& rulesOf<Aggregate>() {
  static constexpr OperatorRules kRules{"aggregate", OperatorRules::Arity::One, derive, check, print, parse,
                                        editExprs};
  return kRules;
}

}  // namespace headrace::ir
