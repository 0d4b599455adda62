#include "frontend/binder/pattern_formulas.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "frontend/binder/aggregation.h"
#include "frontend/binder/conversions.h"
#include "frontend/binder/expressions.h"
#include "frontend/binder/functions.h"
#include "frontend/binder/placeholder.h"
#include "frontend/binder/time_bounds.h"
#include "ir/passes/rewrite.h"

namespace headrace::frontend {
namespace {

constexpr const char* kTimeName = "$time";

std::string lookupName(size_t number) { return fmt::format("$lookup{}", number); }
std::string summaryName(size_t number) { return fmt::format("$summary{}", number); }

ast::ExprPtr referenceTo(std::string name, const ir::Location& location) {
  return ast::makeExpr(ast::Reference{{{std::move(name), location}}}, {}, location);
}

Relation rowsWith(ir::Schema columns, const ir::Location& location) {
  return relationOf(ir::makeNode(ir::Values{.columns = std::move(columns)}, {}, location));
}

template <typename Change>
ast::ExprPtr withOperands(const ast::Expr& expr, Change change) {
  ast::Exprs operands;
  for (const ast::ExprPtr& operand : expr.operands) operands.push_back(change(operand));
  return ast::makeExpr(expr.form, std::move(operands), expr.location);
}

/// CURRENT_DATE and its like.
bool isBareCall(const ast::Name& name, const Scope& scope) {
  return name.size() == 1 && !scope.hasColumn(name.front().text) &&
         needsNoParentheses(absl::AsciiStrToUpper(name.front().text));
}

}  // namespace

ir::Match::Formula FormulaBinder::bind(const ast::Exprs& exprs) {
  ast::Exprs rewritten;
  for (const ast::ExprPtr& expr : exprs) rewritten.push_back(rewrite(expr, std::nullopt));
  ir::Schema row = ir::formulaSchema(shared_.match, formula_, shared_.input.schema());
  const size_t lookups = formula_.lookups.size();
  for (size_t number = 0; number + 1 < row.size(); ++number)
    row[number + 1].name = number < lookups ? lookupName(number) : summaryName(number - lookups);
  const Scope scope(rowsWith(row, {}), shared_.scope.settings());
  for (const ast::ExprPtr& expr : rewritten) {
    formula_.values.push_back(place_ == "DEFINE" ? bindCondition(*expr, {scope, place_})
                                                 : withoutBareNull(bindExpr(*expr, {scope, place_})));
  }
  return formula_;
}

ast::ExprPtr FormulaBinder::rewrite(const ast::ExprPtr& expr, std::optional<Navigation> navigation) {
  if (const auto* reference = expr->as<ast::Reference>())
    return isBareCall(reference->name, shared_.scope) ? expr
                                                      : lookUp(expr, navigation.value_or(Navigation()));
  if (expr->as<ast::Over>() != nullptr) return expr;
  if (ast::ExprPtr special = expr->as<ast::Call>() != nullptr ? rewriteCall(expr, navigation) : nullptr)
    return special;
  return withOperands(*expr, [&](const ast::ExprPtr& operand) { return rewrite(operand, navigation); });
}

ast::ExprPtr FormulaBinder::rewriteCall(const ast::ExprPtr& call, std::optional<Navigation> navigation) {
  const std::string name = absl::AsciiStrToUpper(call->as<ast::Call>()->name);
  const bool navigates = name == "FIRST" || name == "LAST" || name == "PREV" || name == "NEXT";
  if (navigation && (navigates || isAggregate(name)))
    throw ir::Diagnostic(call->location, fmt::format("{} cannot be used within FIRST or LAST", name));
  if (navigates) return navigate(name, *call);
  if (isAggregate(name)) return summarize(call);
  if (name == "CLASSIFIER" || name == "MATCH_NUMBER") ir::notSupportedYet(call->location, name);
  if (name == "MATCH_PROCTIME") return ast::makeCall("PROCTIME", call->operands, call->location);
  return name == "MATCH_ROWTIME" ? matchTime(*call) : nullptr;
}

ast::ExprPtr FormulaBinder::navigate(const std::string& name, const ast::Expr& call) {
  if (call.operands.empty() || call.operands.size() > 2)
    throw ir::Diagnostic(call.location, fmt::format("{} takes a value, and perhaps an offset", name));
  const bool physical = name == "PREV" || name == "NEXT";
  std::optional<int64_t> offset = physical ? 1 : 0;
  if (call.operands.size() == 2) {
    const ir::ExprPtr given = bindExpr(*call.operands[1], {shared_.scope, "an offset"});
    offset = isInteger(given->type.kind()) ? constantOf(*given) : std::nullopt;
    if (!offset || *offset < 0 || *offset >= ir::Match::kUnlimited)
      throw ir::Diagnostic(given->location,
                           fmt::format("the offset of {} must be a constant INT, not negative", name));
  }
  if (physical && *offset != 0) {
    throw ir::Diagnostic(call.location,
                         fmt::format("{} is not supported yet, nor does Flink have it; LAST(value, 1) "
                                     "is the row before within the match",
                                     name));
  }
  std::optional<int> variable;
  unqualified(call.operands[0], variable);
  if (!variable)
    throw ir::Diagnostic(call.location, fmt::format("{} needs a value that reads a column", name));
  return rewrite(call.operands[0], Navigation{name != "FIRST", static_cast<int32_t>(*offset)});
}

ast::ExprPtr FormulaBinder::lookUp(const ast::ExprPtr& reference, Navigation navigation) {
  std::optional<int> variable;
  const ast::Name name = unqualified(reference, variable)->as<ast::Reference>()->name;
  const ir::Match::Lookup lookup{*variable, shared_.input.add(shared_.scope.resolve(name), name.back().text),
                                 navigation.offset, navigation.fromLast};
  std::vector<ir::Match::Lookup>& lookups = formula_.lookups;
  const size_t number = std::ranges::find(lookups, lookup) - lookups.begin();
  if (number == lookups.size()) lookups.push_back(lookup);
  return referenceTo(lookupName(number), reference->location);
}

ast::ExprPtr FormulaBinder::summarize(const ast::ExprPtr& call) {
  std::optional<int> variable;
  const Relation rows = rowsWith(shared_.scope.input().node->schema, call->location);
  Aggregation aggregation(rows, {}, {});
  const ir::ExprPtr bound = bindExpr(*unqualified(call, variable), {shared_.scope, place_, &aggregation});
  const ir::NodePtr node = aggregation.build(ir::Aggregate::Emit::Final, {}, call->location);

  ir::Match::Summary summary{variable.value_or(ir::Match::kWholeMatch), {}, *node->as<ir::Aggregate>()};
  const ir::ExprPtr result =
      ir::substituting(summary.aggregate.results)(aggregation.overGroups(bound, *node));
  summary.aggregate.results = {result};
  summary.aggregate.names = {"value"};
  const auto* project = node->input().as<ir::Project>();
  for (const ir::ExprPtr& argument : project != nullptr ? project->values : rows.allColumns(call->location))
    summary.arguments.push_back(overInput(argument));
  formula_.summaries.push_back(std::move(summary));
  return referenceTo(summaryName(formula_.summaries.size() - 1), call->location);
}

ast::ExprPtr FormulaBinder::matchTime(const ast::Expr& call) {
  const std::vector<ir::OrderKey>& order = shared_.match.order;
  const ir::ExprPtr time = order.empty() ? nullptr : shared_.input.values()[order.front().column];
  if (!time || !isTimestamp(time->type.kind()))
    throw ir::Diagnostic(call.location, "MATCH_ROWTIME needs an ORDER BY that begins with a time");
  for (const ast::ExprPtr& operand : call.operands) {
    std::optional<int> variable;
    if (call.operands.size() > 1 ||
        !ir::sameExpr(*bindExpr(*unqualified(operand, variable), {shared_.scope, place_}), *time))
      throw ir::Diagnostic(operand->location,
                           "MATCH_ROWTIME takes nothing, or the time that ORDER BY begins with");
  }
  return referenceTo(kTimeName, call.location);
}

ast::ExprPtr FormulaBinder::unqualified(const ast::ExprPtr& expr, std::optional<int>& variable) const {
  const auto* reference = expr->as<ast::Reference>();
  const auto* star = expr->as<ast::Star>();
  if (reference == nullptr && star == nullptr)
    return withOperands(*expr, [&](const ast::ExprPtr& operand) { return unqualified(operand, variable); });
  ast::Name name = reference != nullptr ? reference->name : star->qualifier;
  if (reference != nullptr && isBareCall(name, shared_.scope)) return expr;

  int own = ir::Match::kWholeMatch;
  if (name.size() > (reference != nullptr ? 1 : 0)) {
    const auto found = std::ranges::find(shared_.variables, name.front().text);
    if (found != shared_.variables.end()) {
      own = static_cast<int>(found - shared_.variables.begin());
      name.erase(name.begin());
    } else if (!shared_.scope.knows(name)) {
      unknownName("pattern variable", name.front(), shared_.variables);
    }
  }
  if (variable.value_or(own) != own)
    throw ir::Diagnostic(expr->location,
                         "FIRST, LAST or an aggregate can read the rows of only one pattern variable");
  variable = own;
  return ast::makeExpr(reference != nullptr ? ast::Expr::Form(ast::Reference{name}) : ast::Star{name}, {},
                       expr->location);
}

ir::ExprPtr FormulaBinder::overInput(const ir::ExprPtr& value) {
  const ir::Schema& all = shared_.scope.input().node->schema;
  return ir::ExprRewriter([&](const ir::ExprPtr& part, ir::ExprRewriter& self) {
    if (part->kind != ir::ExprKind::Column) return self.descend(part);
    if (rangeOf(*part) != 0) ir::notSupportedYet(part->location, "a column of an outer query in this place");
    const int column = shared_.input.add(part, all[part->index].name);
    return ir::makeColumn(shared_.input.schema(), column, part->location);
  })(value);
}

}  // namespace headrace::frontend
