// %1 = match %0 stream by (oven) order (ts) pattern (A 1 to any greedy, B 1 to 1) within 60000 skip last B
//        define reading (last * heat 0) (fits = $1 > 100) define (fits = true)
//        measures reading (first A heat 0) summing (A (heat) final by () (n = count())) (began = $1, n = $2)
//
// A formula lists its lookups and its summaries, and then its values, which read them as $1, $2 and so on.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "ir/nodes/order.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"
#include "ir/verifier.h"

namespace headrace::ir {
namespace {

using Formula = Match::Formula;

constexpr std::array<std::string_view, 2> kModeNames{"stream", "batch"};
constexpr std::array<std::string_view, 4> kSkipNames{"past", "next", "first", "last"};
constexpr std::array<std::string_view, 2> kEndNames{"first", "last"};

/// Stands for the rows that a summary aggregates.
NodePtr argumentRows(const Match::Summary& summary) {
  Schema columns;
  for (const ExprPtr& argument : summary.arguments)
    columns.push_back({fmt::format("a{}", columns.size()), argument->type});
  return makeNode(Values{.columns = std::move(columns)}, {}, {});
}

template <typename SomeMatch, typename Visit>
void forEachFormula(SomeMatch& match, Visit visit) {
  for (auto& variable : match.pattern) visit(variable.condition);
  visit(match.measures);
}

TimeAttribute timeOf(const Expr& measure, const Match& match, const Node& input) {
  if (measure.kind == ExprKind::Call && measure.function->name() == "PROCTIME")
    return {TimeAttribute::Role::Time, Clock::Processing};
  const std::vector<Match::Lookup>& lookups = match.measures.lookups;
  if (match.batch || match.order.empty() || measure.kind != ExprKind::Column ||
      measure.index > std::ssize(lookups))
    return {};
  const int time = match.order.front().column;
  return measure.index == 0 || lookups[measure.index - 1].column == time ? input.times[time]
                                                                         : TimeAttribute();
}

void derive(Node& node) {
  const Match& match = *node.as<Match>();
  require(match.names.size() == match.keys.size() + match.measures.values.size(), node,
          "each column must have one name");
  for (const int key : match.keys)
    node.schema.push_back({match.names[node.schema.size()], requireColumn(node, key)});
  node.times.resize(match.keys.size());
  for (const ExprPtr& measure : match.measures.values) {
    node.schema.push_back({match.names[node.schema.size()], measure->type});
    node.times.push_back(timeOf(*measure, match, node.input()));
  }
}

void check(const Node& node) {
  const Match& match = *node.as<Match>();
  match.batch ? checkOrder(node, match.order) : checkTimeOrder(node, match.order);
  require(!node.input().changes.retracts(), node, "the input cannot retract");
  require(!match.within || (*match.within > 0 && !match.order.empty() &&
                            isTimestamp(requireColumn(node, match.order.front().column).kind())),
          node, "a time limit must be positive, and needs an order by time");
  require(std::ranges::any_of(match.pattern, &Match::Variable::least) && !match.pattern.back().greedy, node,
          "the pattern must need a row, and cannot end in a greedy variable");
  forEachFormula(match, [&](const Formula& formula) {
    for (const Match::Lookup& lookup : formula.lookups) requireColumn(node, lookup.column);
    for (const Match::Summary& summary : formula.summaries) {
      for (const ExprPtr& argument : summary.arguments) verifyExpr(*argument, node.input().schema);
      rulesOf<Aggregate>().check(*makeNode(summary.aggregate, {argumentRows(summary)}, node.location));
    }
    for (const ExprPtr& value : formula.values)
      verifyExpr(*value, formulaSchema(match, formula, node.input().schema));
  });
  for (const Match::Variable& variable : match.pattern) {
    const Exprs& condition = variable.condition.values;
    require(condition.size() == 1 && condition.front()->type.kind() == TypeKind::Boolean, node,
            "a variable needs one condition");
    require(variable.most >= std::max(variable.least, 1), node, "a variable must allow a row");
  }
}

void printFormula(const Node& node, const Formula& formula, std::span<const std::string> names,
                  Printer& out) {
  const Match& match = *node.as<Match>();
  const Scope input(node.input().schema);
  const auto variable = [&](int number) -> Printer& {
    return (number == Match::kWholeMatch ? out.text("*") : out.name(match.pattern[number].name)).text(" ");
  };
  if (!formula.lookups.empty()) {
    out.text(" reading ").list(formula.lookups, [&](const Match::Lookup& lookup) {
      out.text(kEndNames[lookup.fromLast ? 1 : 0]).text(" ");
      variable(lookup.variable).column(lookup.column, input).text(" ").integer(lookup.offset);
    });
  }
  if (!formula.summaries.empty()) {
    out.text(" summing ").list(formula.summaries, [&](const Match::Summary& summary) {
      variable(summary.variable).list(summary.arguments, [&](const ExprPtr& argument) {
        out.expr(*argument, input);
      });
      rulesOf<Aggregate>().print(*makeNode(summary.aggregate, {argumentRows(summary)}, {}), out);
    });
  }
  const Schema row = formulaSchema(match, formula, input.schema());
  out.text(" ").definitions(names, formula.values, Scope(row));
}

void print(const Node& node, Printer& out) {
  const Match& match = *node.as<Match>();
  const Scope input(node.input().schema);
  out.text(" ").text(kModeNames[match.batch ? 1 : 0]);
  out.text(" by ").list(match.keys, [&](int key) { out.column(key, input); });
  printOrder(match.order, input, out.text(" order "));
  out.text(" pattern ").list(match.pattern, [&](const Match::Variable& variable) {
    out.name(variable.name).text(" ").integer(variable.least).text(" to ");
    variable.most == Match::kUnlimited ? out.text("any") : out.integer(variable.most);
    out.text(variable.greedy ? " greedy" : "");
  });
  if (match.within) out.text(" within ").integer(*match.within);
  out.text(" skip ").text(kSkipNames[static_cast<size_t>(match.skip)]);
  if (match.skip >= Match::Skip::ToFirst) out.text(" ").name(match.pattern[match.skipTarget].name);
  const std::string condition[] = {"fits"};
  for (const Match::Variable& variable : match.pattern)
    printFormula(node, variable.condition, condition, out.text(" define"));
  printFormula(node, match.measures, std::span(match.names).subspan(match.keys.size()),
               out.text(" measures"));
}

class MatchParser {
 public:
  MatchParser(Parser& in, const Schema& input) : in_(in), input_(input) {}

  Match parse() {
    match_.batch = in_.choice(kModeNames) == 1;
    in_.expect("by");
    in_.list(
        [&] { match_.names.push_back(input_.schema()[match_.keys.emplace_back(in_.column(input_))].name); });
    in_.expect("order");
    match_.order = parseOrder(in_, input_);
    in_.expect("pattern");
    in_.list([&] {
      Match::Variable& variable = match_.pattern.emplace_back(in_.name(), count());
      in_.expect("to");
      variable.most = in_.accept("any") ? Match::kUnlimited : count();
      variable.greedy = in_.accept("greedy");
    });
    if (in_.accept("within")) match_.within = in_.integer();
    in_.expect("skip");
    match_.skip = static_cast<Match::Skip>(in_.choice(kSkipNames));
    if (match_.skip >= Match::Skip::ToFirst) match_.skipTarget = namedVariable();
    std::vector<std::string> unused;
    for (Match::Variable& variable : match_.pattern) variable.condition = formula("define", unused);
    match_.measures = formula("measures", match_.names);
    return match_;
  }

 private:
  int32_t count() { return static_cast<int32_t>(std::clamp<int64_t>(in_.integer(), 0, Match::kUnlimited)); }

  int namedVariable() {
    const auto found = std::ranges::find(match_.pattern, in_.name(), &Match::Variable::name);
    if (found == match_.pattern.end()) in_.fail("no such variable comes before this");
    return static_cast<int>(found - match_.pattern.begin());
  }
  int variable() { return in_.accept("*") ? Match::kWholeMatch : namedVariable(); }

  Formula formula(std::string_view word, std::vector<std::string>& names) {
    Formula formula;
    in_.expect(word);
    if (in_.accept("reading")) {
      in_.list([&] {
        const bool fromLast = in_.choice(kEndNames) == 1;
        formula.lookups.push_back({variable(), in_.column(input_), count(), fromLast});
      });
    }
    if (in_.accept("summing")) in_.list([&] { formula.summaries.push_back(summary()); });
    const Schema row = formulaSchema(match_, formula, input_.schema());
    formula.values = in_.definitions(Scope(row), names);
    return formula;
  }

  Match::Summary summary() {
    Match::Summary summary{.variable = variable()};
    in_.list([&] { summary.arguments.push_back(in_.expr(input_)); });
    summary.aggregate =
        std::get<Aggregate>(rulesOf<Aggregate>().parse(in_, std::array{argumentRows(summary)}));
    if (!summary.aggregate.keys.empty() || summary.aggregate.results.size() != 1)
      in_.fail("a summary has no keys and one result");
    return summary;
  }

  Parser& in_;
  Scope input_;
  Match match_{};
};

Operator parse(Parser& in, Inputs inputs) { return MatchParser(in, inputs.front()->schema).parse(); }

void editExprs(Operator& op, Inputs inputs, const ExprEditor& edit) {
  Match& match = std::get<Match>(op);
  const Schema& input = inputs.front()->schema;
  forEachFormula(match, [&](Formula& formula) {
    for (Match::Summary& summary : formula.summaries) {
      edit(summary.arguments, input);
      Operator aggregate = std::move(summary.aggregate);
      rulesOf<Aggregate>().editExprs(aggregate, std::array{argumentRows(summary)}, edit);
      summary.aggregate = std::get<Aggregate>(std::move(aggregate));
    }
    edit(formula.values, formulaSchema(match, formula, input));
  });
}

std::optional<std::vector<int>> stateKeys(const Node& node, int /*input*/) { return node.as<Match>()->keys; }

std::optional<Clock> clock(const Node& node) {
  const Match& match = *node.as<Match>();
  return match.batch ? Clock::Event : node.input().times[match.order.front().column].clock;
}

}  // namespace

Schema formulaSchema(const Match& match, const Formula& formula, const Schema& input) {
  const bool instants =
      !match.order.empty() && input[match.order.front().column].type.kind() == TypeKind::TimestampLtz;
  Schema row = {{"$time", Type(instants ? TypeKind::TimestampLtz : TypeKind::Timestamp, 3).notNull()}};
  const auto add = [&](const Type& type) { row.push_back({fmt::format("${}", row.size()), type}); };
  for (const Match::Lookup& lookup : formula.lookups) add(input[lookup.column].type.withNullable(true));
  for (const Match::Summary& summary : formula.summaries) add(summary.aggregate.results.front()->type);
  return row;
}

template <>
const OperatorRules& rulesOf<Match>() {
  static constexpr OperatorRules kRules{
      "match", OperatorRules::Arity::One, derive, check, print, parse, editExprs, nullptr, stateKeys, clock};
  return kRules;
}

}  // namespace headrace::ir
