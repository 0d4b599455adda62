#include "frontend/binder/expressions.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/check.h"
#include "frontend/binder/aggregation.h"
#include "frontend/binder/conversions.h"
#include "frontend/binder/extras.h"
#include "frontend/binder/functions.h"
#include "frontend/binder/over.h"
#include "frontend/binder/temporal_literal.h"
#include "frontend/binder/time_windows.h"
#include "ir/typing.h"

namespace headrace::frontend {
namespace {

ir::Exprs bindAll(std::span<const ast::ExprPtr> exprs, const ExprContext& context) {
  ir::Exprs bound;
  for (const ast::ExprPtr& expr : exprs) bound.push_back(bindExpr(*expr, context));
  return bound;
}

// SQL's grammar puts a keyword only where one belongs, but the Table APIs can put it anywhere.
bool isKeyword(const ir::Type& type) { return type.kind() == TypeKind::Keyword; }

bool holdsKeyword(const ir::Type& type) {
  return isKeyword(type) || std::ranges::any_of(type.fields(), holdsKeyword, &ir::Field::type);
}

bool takesKeywordAsValue(const ir::Expr& expr) {
  for (size_t index = 0; index < expr.operands.size(); ++index) {
    const bool wanted = expr.function != nullptr && expr.function->parameter(index).kind == TypeKind::Keyword;
    if (!wanted && takesKeywordAsValue(*expr.operands[index])) return true;
  }
  return holdsKeyword(expr.type);
}

/// Binds each form of `expr`.
struct FormBinder {
  const ast::Expr& expr;
  const ExprContext& context;

  ir::ExprPtr operator()(const ast::Reference& reference) const {
    const std::string& first = reference.name.front().text;
    for (const NamedValue& alias : context.aliases) {
      if (reference.name.size() == 1 && alias.name == first) return alias.value;
    }
    if (reference.name.size() == 1 && !context.scope.hasColumn(first) &&
        needsNoParentheses(absl::AsciiStrToUpper(first))) {
      return (*this)(ast::Call{.name = first});
    }
    return context.scope.resolve(reference.name);
  }

  ir::ExprPtr operator()(const ast::Star& /*star*/) const {
    throw ir::Diagnostic(expr.location, "'*' can stand only in a select list or in COUNT(*)");
  }

  ir::ExprPtr operator()(const ast::Literal& literal) const {
    if (isKeyword(literal.type)) {
      throw ir::Diagnostic(
          expr.location, fmt::format("the keyword {} is not a value", std::get<std::string>(literal.value)));
    }
    return ir::makeLiteral(literal.type, literal.value, expr.location);
  }

  ir::ExprPtr operator()(const ast::TemporalLiteral& literal) const {
    return bindTemporalLiteral(literal, expr.location);
  }

  ir::ExprPtr operator()(const ast::Call& call) const {
    const std::string name = absl::AsciiStrToUpper(call.name);
    if (isWindowFunction(name)) throw ir::Diagnostic(expr.location, name + " needs an OVER clause");
    if (name == "GROUPING" || name == "GROUPING_ID" || name == "GROUP_ID") {
      if (context.aggregation == nullptr)
        throw ir::Diagnostic(expr.location, fmt::format("{} cannot be used in {}", name, context.place));
      if (name == "GROUP_ID") {
        checkArgumentCount({name, 0, 0, nullptr}, expr.operands.size(), expr.location);
        return context.aggregation->groupId(expr.location);
      }
      return context.aggregation->grouping(bindAll(expr.operands, {context.scope, name}), expr.location);
    }
    if (isAggregate(name)) return aggregate(name);
    if (GroupWindow::isFunction(name)) return GroupWindow::bindFunction(name, expr, context);
    if (name == "CURRENT_WATERMARK") return bindCurrentWatermark(expr, context);
    checkIsFunction(name, call.name, expr.location);
    if (call.distinct || call.filtered || call.ignoresNulls) {
      throw ir::Diagnostic(expr.location,
                           fmt::format("{} is not an aggregate function, so it takes no {}", name,
                                       call.distinct   ? "DISTINCT"
                                       : call.filtered ? "FILTER"
                                                       : "clause on NULLS"));
    }
    ir::Exprs arguments;
    bool hasKeyword = false;
    for (const ast::ExprPtr& operand : expr.operands) {
      const auto* literal = operand->as<ast::Literal>();
      const bool keyword = literal != nullptr && isKeyword(literal->type);
      arguments.push_back(keyword ? ir::makeLiteral(literal->type, literal->value, operand->location)
                                  : bindExpr(*operand, context));
      hasKeyword = hasKeyword || keyword;
    }
    ir::ExprPtr bound = bindFunction({name, std::move(arguments), expr.location, context.scope.settings()});
    if (hasKeyword && takesKeywordAsValue(*bound))
      throw ir::Diagnostic(expr.location, fmt::format("{} needs a value where it is given a keyword", name));
    return bound;
  }

  ir::ExprPtr operator()(const ast::Cast& cast) const {
    return (cast.orNull ? ir::tryCast : ir::cast)(bindExpr(*expr.operands[0], context), cast.type,
                                                  expr.location);
  }

  ir::ExprPtr operator()(const ast::FieldAccess& access) const {
    return fieldOf(bindExpr(*expr.operands[0], context), access.field);
  }

  ir::ExprPtr operator()(const ast::Case& form) const {
    const ir::ExprPtr subject = form.hasSubject ? bindExpr(*expr.operands.front(), context) : nullptr;
    ir::Exprs operands;
    for (size_t i = form.hasSubject ? 1 : 0; i + 1 < expr.operands.size(); ++i) {
      ir::Exprs tests = bindAll(expr.operands[i]->operands, context);
      const ir::ExprPtr result = tests.back();
      tests.pop_back();
      if (subject) {
        for (ir::ExprPtr& test : tests)
          test = bindFunction({"=", {subject, test}, ir::Location(test->location), context.scope.settings()});
      }
      operands.push_back(ir::makeOr(std::move(tests), expr.location));
      operands.push_back(result);
    }
    operands.push_back(bindExpr(*expr.operands.back(), context));
    return bindCase(std::move(operands), "CASE", expr.location);
  }

  ir::ExprPtr operator()(const ast::Subquery& /*subquery*/) const { return bindSubquery(expr, context); }
  ir::ExprPtr operator()(const ast::Over& /*over*/) const { return bindOver(expr, context); }

  ir::ExprPtr operator()(const ast::When& /*when*/) const { internalError("a When outside a Case"); }

  ir::ExprPtr aggregate(const std::string& name) const {
    if (context.aggregation == nullptr) {
      throw ir::Diagnostic(
          expr.location, fmt::format("the aggregate function {} cannot be used in {}{}", name, context.place,
                                     context.place == "WHERE" ? "; filter groups with HAVING" : ""));
    }
    return context.aggregation->add(bindAggregateCall(expr, {context.scope, "another aggregate function"}));
  }
};

}  // namespace

ir::ExprPtr bindExpr(const ast::Expr& expr, const ExprContext& context) {
  return std::visit(FormBinder{expr, context}, expr.form);
}

ir::ExprPtr bindCondition(const ast::Expr& expr, const ExprContext& context) {
  if (expr.as<ast::Subquery>() != nullptr)
    return asCondition(bindSubquery(expr, context, true), context.place);
  if (!expr.isCall("AND") || std::ranges::none_of(expr.operands, [](const ast::ExprPtr& part) {
        return part->as<ast::Subquery>() != nullptr;
      })) {
    return asCondition(bindExpr(expr, context), context.place);
  }
  ir::Exprs parts;
  for (const ast::ExprPtr& part : expr.operands) parts.push_back(bindCondition(*part, context));
  return ir::makeAnd(std::move(parts), expr.location);
}

}  // namespace headrace::frontend
