#include "frontend/binder/patterns.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "frontend/binder/expressions.h"
#include "frontend/binder/extras.h"
#include "frontend/binder/pattern_formulas.h"
#include "frontend/binder/time_bounds.h"
#include "frontend/binder/time_windows.h"

namespace headrace::frontend {
namespace {

constexpr size_t kMostVariables = 256;

int numberOf(const ast::Identifier& variable, const Names& variables) {
  const auto found = std::ranges::find(variables, variable.text);
  if (found == variables.end()) unknownName("pattern variable", variable, variables);
  return static_cast<int>(found - variables.begin());
}

/// As in Flink, `?` leaves a row to the next variable as readily as it takes it.
bool isGreedy(const ast::Match::Variable& variable) {
  return !variable.reluctant && variable.least != variable.most && variable.most > 1;
}

Names variablesOf(const std::vector<ast::Match::Variable>& pattern) {
  Names names;
  for (const ast::Match::Variable& variable : pattern) {
    const ir::Location& place = variable.name.location;
    if (names.size() == kMostVariables)
      throw ir::Diagnostic(place, fmt::format("a PATTERN can have at most {} variables", kMostVariables));
    if (std::ranges::count(names, variable.name.text) != 0)
      throw ir::Diagnostic(place, fmt::format("variable '{}' is in the PATTERN twice; DEFINE another like it",
                                              variable.name.text));
    if (variable.reluctant && variable.least == 0 && variable.most == 1)
      ir::notSupportedYet(place, "the quantifier ??");
    names.push_back(variable.name.text);
  }
  const ir::Location& end = pattern.back().name.location;
  if (std::ranges::none_of(pattern, &ast::Match::Variable::least))
    throw ir::Diagnostic(
        end, "this PATTERN fits where there are no rows; give it a variable that is not optional");
  const auto last = std::find_if(pattern.rbegin(), pattern.rend(),
                                 [](const auto& one) { return one.least > 0 || isGreedy(one); });
  if (isGreedy(*last)) {
    throw ir::Diagnostic(last->name.location,
                         "a PATTERN cannot end in a greedy variable; make it reluctant with '?', or add a "
                         "variable for the row that ends the run");
  }
  return names;
}

void bindDefinitions(const ast::Match& form, FormulaBinder::Shared& shared) {
  std::vector<ir::Match::Variable>& pattern = shared.match.pattern;
  for (const ast::Match::Variable& variable : form.pattern)
    pattern.push_back({variable.name.text, variable.least, variable.most, isGreedy(variable), {}});
  for (const auto& [value, name] : form.definitions) {
    ir::Match::Formula& condition = pattern[numberOf(*name, shared.variables)].condition;
    if (!condition.values.empty())
      throw ir::Diagnostic(name->location, fmt::format("variable '{}' is defined twice", name->text));
    condition = FormulaBinder(shared, "DEFINE").bind({value});
  }
  for (ir::Match::Variable& variable : pattern) {
    if (variable.condition.values.empty()) variable.condition.values = {ir::makeBoolean(true)};
  }
}

int64_t bindWithin(const ast::Expr& within, const FormulaBinder::Shared& shared) {
  const ir::ExprPtr interval = bindExpr(within, {shared.scope, "WITHIN"});
  const std::optional<int64_t> millis = constantOf(*interval);
  if (interval->type.kind() != TypeKind::IntervalMillis || !millis || *millis <= 0) {
    throw ir::Diagnostic(within.location,
                         "WITHIN takes a positive constant of days or less, such as INTERVAL '5' MINUTE");
  }
  const std::vector<ir::OrderKey>& order = shared.match.order;
  if (order.empty() || order.front().descending ||
      !isTimestamp(shared.input.schema()[order.front().column].type.kind()))
    throw ir::Diagnostic(within.location, "WITHIN needs an ORDER BY that begins with a time, ascending");
  return *millis;
}

}  // namespace

void checkStreamOrder(const Relation& rows, const ir::OrderKey& first, std::string_view user,
                      const ir::Location& place) {
  if (!rows.node->times[first.column].isTime()) refuseAsTime(*rows.column(first.column, place), rows, user);
  if (first.descending)
    throw ir::Diagnostic(place, fmt::format("{} can go only forward in time, so this cannot be DESC", user));
  if (rows.node->changes.retracts())
    throw ir::Diagnostic(place,
                         fmt::format("{} needs rows that are only inserted, but these are updated", user));
}

Relation bindMatch(const ast::Match& form, const Scope& scope, bool streaming, const ir::Location& location) {
  FormulaBinder::Shared shared{
      scope, variablesOf(form.pattern), {}, {.batch = !streaming, .skip = form.skip}};
  ir::Match& match = shared.match;
  ast::Identifiers names;
  for (const ast::ExprPtr& key : form.partition) {
    const auto* column = key->as<ast::Reference>();
    if (column == nullptr)
      throw ir::Diagnostic(key->location, "MATCH_RECOGNIZE can be partitioned only by columns");
    names.push_back(column->name.back());
    match.keys.push_back(shared.input.add(scope.resolve(column->name), names.back().text));
  }
  for (const auto& [key, direction] : form.order) {
    const ir::ExprPtr value = bindExpr(*key, {scope, "ORDER BY"});
    const auto* column = key->as<ast::Reference>();
    match.order.push_back(orderKey(
        shared.input.add(value, column != nullptr ? column->name.back().text : "$order"), *value, direction));
  }
  if (streaming && form.order.empty())
    throw ir::Diagnostic(location,
                         "MATCH_RECOGNIZE on a stream needs an ORDER BY that begins with a time attribute");
  if (form.skipTarget) match.skipTarget = numberOf(*form.skipTarget, shared.variables);
  if (form.within) match.within = bindWithin(*form.within, shared);
  bindDefinitions(form, shared);

  ast::Exprs measures;
  for (const auto& [value, name] : form.measures) {
    measures.push_back(value);
    names.push_back(*name);
  }
  if (names.empty())
    throw ir::Diagnostic(location, "MATCH_RECOGNIZE needs MEASURES or a PARTITION BY, to have any column");
  match.measures = FormulaBinder(shared, "MEASURES").bind(measures);
  match.names = distinctNames(names);

  const Relation rows =
      project(scope.input().node, shared.input.values(), namesOf(shared.input.schema()), location);
  if (streaming)
    checkStreamOrder(rows, match.order.front(), "MATCH_RECOGNIZE", form.order.front().value->location);
  return relationOf(ir::makeNode(std::move(match), {rows.node}, location));
}

}  // namespace headrace::frontend
