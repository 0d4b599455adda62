#include <gtest/gtest.h>

#include <cmath>

#include "ir/text.h"
#include "ir/verifier.h"
#include "test/unit/ir/interpreter.h"
#include "test/unit/ir/random_plan.h"

namespace headrace::ir {
namespace {

Plan parseOne(const std::string& text) {
  return parse(std::make_shared<const SourceFile>("test.ir", text)).at(0);
}

Plan planOf(const NodePtr& node) { return {"p", {makeNode(Sink{}, {node}, {})}}; }

void expectRoundTrip(const Plan& plan) {
  const std::string text = print(plan);
  const Plan parsed = parseOne(text);
  verify(parsed);
  EXPECT_EQ(print(parsed), text);
  for (size_t i = 0; i < plan.sinks.size(); ++i)
    EXPECT_TRUE(parsed.sinks[i]->schema == plan.sinks[i]->schema) << text;
}

/// Each sink's column names and rows, or nothing when a call fails.
std::optional<std::string> resultOf(const Plan& plan, const Interpreter::Rows& table) {
  Interpreter interpreter(table);
  std::string text;
  try {
    for (const NodePtr& sink : plan.sinks) {
      for (const Field& column : sink->schema) text += column.name + "\n";
      for (const Exprs& row : interpreter.rowsOf(*sink)) text += Interpreter::show(row) + "\n";
    }
  } catch (const Interpreter::Failure&) {
    return std::nullopt;
  }
  return text;
}

void expectStages(const Plan& plan) {
  std::map<const Node*, int> readers;
  for (const Node* node : nodesInOrder(plan)) {
    for (const NodePtr& input : node->inputs) {
      ++readers[input.get()];
      EXPECT_TRUE(!input->as<Union>() || node->as<Exchange>() || node->as<Sink>());
    }
  }
  for (const auto& [node, count] : readers) {
    const auto* aggregate = node->as<Aggregate>();
    if (aggregate != nullptr ? aggregate->emit == Aggregate::Emit::Partial : !node->as<Limit>()) continue;
    const auto* exchange = node->input().as<Exchange>();
    ASSERT_TRUE(exchange != nullptr && exchange->kind != Exchange::Kind::Merge);
    EXPECT_EQ(exchange->keys, aggregate != nullptr ? aggregate->keys : std::vector<int>());
    EXPECT_EQ(readers[&node->input()], 1);
  }
}

TEST(RandomPlans, KeepTheirTextAndMeaningThroughEveryPass) {
  constexpr int kPlans = 1000;
  int compared = 0;
  for (int seed = 0; seed < kPlans && !HasFailure(); ++seed) {
    const RandomPlan random(seed);
    Plan plan = random.plan;
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + print(plan));
    expectRoundTrip(plan);
    std::optional<std::string> result = resultOf(plan, random.rows);
    compared += result ? 1 : 0;
    for (const Pass& pass : passes()) {
      plan = pass.run(plan, nativePassContext());
      SCOPED_TRACE("after " + std::string(pass.name) + "\n" + print(plan));
      verify(plan);
      expectRoundTrip(plan);
      // A pass may spare a job a failure, but never cause one.
      const std::optional<std::string> before = std::exchange(result, resultOf(plan, random.rows));
      if (before) ASSERT_EQ(result, before);
      if (pass.name == "place-exchanges") expectStages(plan);
    }
  }
  EXPECT_GT(compared, kPlans / 2);
}

TEST(RandomLiterals, ReadBackAsTheyWere) {
  RandomPlan random(1);
  const NodePtr source = makeNode(Values{}, {}, {});
  for (int i = 0; i < 3000; ++i) {
    const ExprPtr literal = random.wildLiteral();
    const std::string text = print(planOf(makeNode(Project{{literal}, {"x"}}, {source}, {})));
    const Plan parsed = parseOne(text);
    ASSERT_EQ(print(parsed), text);
    const auto* floating = std::get_if<double>(&literal->value);
    if (floating != nullptr && std::isnan(*floating)) continue;  // its payload is not kept
    ASSERT_TRUE(sameExpr(*parsed.sinks[0]->input().as<Project>()->values[0], *literal)) << text;
  }
}

NodePtr scanOf(int columns) {
  Schema schema;
  for (int i = 0; i < columns; ++i) schema.push_back({"c" + std::to_string(i), Type::integer()});
  return makeNode(
      Scan{.table = std::make_shared<const Table>(Table{.name = "t", .columns = schema}), .columns = schema},
      {}, {});
}

ExprPtr number(int64_t value) { return makeLiteral(Type::integer(), value); }
ExprPtr first(const NodePtr& node) { return makeColumn(node->schema, 0); }
ExprPtr plus(const ExprPtr& left, const ExprPtr& right) { return resolveCall("+", {left, right}, {}); }
NodePtr project(const NodePtr& input, const ExprPtr& value) {
  return makeNode(Project{{value}, {"c0"}}, {input}, {});
}
NodePtr filter(const NodePtr& input, const ExprPtr& condition) {
  return makeNode(Filter{condition}, {input}, {});
}
ExprPtr positive(const ExprPtr& value) { return resolveCall(">", {value, number(0)}, {}); }

/// Takes the plan through the passes and the text form, and gives the number of nodes that come out.
size_t optimizedSize(const NodePtr& node) {
  const Plan plan = optimize(planOf(node), nativePassContext());
  expectRoundTrip(plan);
  return nodesInOrder(plan).size();
}

TEST(Limits, ExpressionDepth) {
  const NodePtr scan = scanOf(1);
  ExprPtr deep = first(scan);
  while (deep->depth < kMaxExprDepth) deep = plus(number(1), deep);
  EXPECT_THROW(plus(deep, deep), Diagnostic);
  const NodePtr inner = project(scan, deep);
  EXPECT_EQ(optimizedSize(filter(project(inner, deep), positive(first(inner)))), 5);
}

TEST(Limits, ExpressionAndTypeSize) {
  ExprPtr large = number(1);
  while (2 * large->size < kMaxExprSize) large = plus(large, large);
  EXPECT_THROW(plus(large, large), Diagnostic);

  NodePtr node = scanOf(1);
  const auto doubleTheRow = [&] {
    node = project(node, makeRow({first(node), first(node)}, {"a", "b"}, {}));
  };
  while (2 * node->schema[0].type.size() < kMaxExprSize) doubleTheRow();
  EXPECT_THROW(doubleTheRow(), Diagnostic);
}

TEST(Limits, PlanDepth) {
  NodePtr node = scanOf(1);
  while (node->depth < kMaxPlanDepth - 2) {
    node = node->depth % 2 == 0 ? filter(node, positive(first(node)))
                                : project(node, plus(first(node), first(node)));
  }
  EXPECT_LE(optimizedSize(node), kMaxPlanDepth);
  EXPECT_THROW(planOf(filter(filter(node, makeBoolean(true)), makeBoolean(true))), Diagnostic);
}

TEST(Limits, NestingInText) {
  for (const std::string opening : {"(", "not ", "-(", "row(a = ", "case when ", "null::ROW<a: ROW<a: "}) {
    std::string text = "plan @p { %0 = values (a: INT) (";
    for (int i = 0; i < 5000; ++i) text += i > 0 && opening.starts_with("null") ? "ROW<a: " : opening;
    EXPECT_THROW(parseOne(text), Diagnostic) << opening;
  }
}

TEST(LargePlans, SharedNodesStayShared) {
  NodePtr node = scanOf(1);
  for (int i = 0; i < 200; ++i) node = makeNode(Union{}, {node, filter(node, positive(first(node)))}, {});
  EXPECT_EQ(optimizedSize(node), 1 + 200 * 2 + 199 + 1);
}

TEST(LargePlans, LongListsAndWideTables) {
  Values values{.columns = {{"c0", Type::integer()}}};
  Exprs tests;
  NodePtr all = scanOf(1000);
  all = project(makeNode(Limit{5}, {all}, {}), makeCoalesce(makeColumns(all->schema), {}));
  for (int i = 0; i < 10'000; ++i) {
    values.rows.push_back({plus(number(i), number(1))});
    tests.push_back(resolveCall("=", {first(all), number(i)}, {}));
  }
  all = makeNode(Union{}, {all, makeNode(values, {}, {})}, {});
  for (int i = 0; i < 1000; ++i) all = makeNode(Union{}, {all, scanOf(1)}, {});
  // The first two branches, the scans, then one Union, a Merge, the filter and the sink.
  EXPECT_EQ(optimizedSize(filter(all, makeOr(tests, {}))), 5 + 1000 + 4);
}

TEST(ImpureCalls, AreNotFoldedCopiedOrMoved) {
  static constexpr std::string_view kNames[] = {"DICE"};
  static constexpr Function kDice{.names = kNames, .result = TypeKind::Int, .effects = Effects::Volatile};
  const ExprPtr dice = makeCall(kDice, {}, Type::integer(), {});
  const auto optimized = [](const NodePtr& node) {
    std::string text;
    const Plan plan = optimize(planOf(node), nativePassContext());
    for (const Node* each : nodesInOrder(plan)) text += printOperator(*each) + "; ";
    return text;
  };
  const NodePtr scan = scanOf(1);
  const ExprPtr test = positive(first(scan));
  EXPECT_EQ(optimized(filter(scan, makeAnd({test, positive(dice), test}, {}))),
            "scan @t (c0) where (c0 > 0); filter (DICE()::INT > 0 and c0 > 0); sink; ");
  const NodePtr thrown = project(scan, dice);
  EXPECT_EQ(optimized(filter(thrown, positive(first(thrown)))),
            "scan @t (); project (c0 = DICE()::INT); filter (c0 > 0); sink; ");
  EXPECT_EQ(optimized(project(thrown, plus(first(thrown), first(thrown)))),
            "scan @t (); project (c0 = DICE()::INT); project (c0 = c0 + c0); sink; ");
}

TEST(Verifier, RefusesWhatTheTextFormCannotSay) {
  const NodePtr scan = scanOf(1);
  const ExprPtr sum = plus(number(1), number(2));
  for (const ExprPtr& bad :
       {makeColumn({{"c0", Type::string()}}, 0), makeColumn(scanOf(2)->schema, 1),
        makeLiteral(Type::string(), int64_t{1}), withOperands(sum, {number(1), makeBoolean(true)})}) {
    EXPECT_THROW(verify(planOf(project(scan, bad))), Diagnostic);
  }
  const Scan stranger{.table = scan->as<Scan>()->table, .columns = {{"other", Type::integer()}}};
  EXPECT_THROW(verify(planOf(makeNode(stranger, {}, {}))), Diagnostic);
}

}  // namespace
}  // namespace headrace::ir
