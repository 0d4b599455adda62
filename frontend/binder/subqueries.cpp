// A subquery in an expression becomes a join that adds columns to the outer rows.
#include <fmt/core.h>

#include <array>
#include <utility>

#include "frontend/binder/aggregation.h"
#include "frontend/binder/conversions.h"
#include "frontend/binder/extras.h"
#include "frontend/binder/functions.h"
#include "frontend/binder/plans.h"
#include "ir/typing.h"

namespace headrace::frontend {
namespace {

using Kind = ir::Join::Kind;
using Use = ast::Subquery::Kind;

ir::ExprPtr lastColumn(const ir::Node& node) {
  return ir::makeColumn(node.schema, node.schema.size() - 1, node.location);
}
ir::ExprPtr negation(const ir::ExprPtr& test) { return ir::resolveCall("NOT", {test}, test->location); }

bool hasOneRow(const ir::Node& node) {
  if (node.as<ir::Project>() != nullptr) return hasOneRow(node.input());
  return node.as<ir::Aggregate>() != nullptr && node.as<ir::Aggregate>()->keys.empty();
}

ir::NodePtr domainOf(const ir::NodePtr& rows, const ir::Exprs& values, bool streaming,
                     const ir::Location& location) {
  return distinct(relationOf(select(rows, values)), aggregateEmit(streaming), location).node;
}

/// Pairs the rows by keys, or by the tests that were lifted out of the subquery.
struct Sides : Unnested {
  ir::Exprs tests = {};
  ir::Exprs values = {};  // of the placeholders in those
};

struct Subquery {
  ast::Subquery form;
  Relation rows;
  int range;
  size_t compared;  // the first inputs; the correlated values follow
  bool streaming;
  bool onlyTrueCounts;
  const Settings& settings;
  ir::Location location;

  Extras::Attached operator()(const ir::NodePtr& outerRows, const ir::Exprs& inputs) const {
    const ir::Exprs left(inputs.begin(), inputs.begin() + compared),
        values(inputs.begin() + compared, inputs.end());
    if (form.kind == Use::Scalar && hasOneRow(*rows.node)) return oneRow(outerRows, values);
    const std::optional<Lifted> lifted =
        form.kind == Use::Scalar ? std::nullopt : liftFilters(rows.node, range);
    Sides sides = lifted ? Sides{{outerRows, lifted->rows, {}}, lifted->tests, values}
                         : Sides{unnest(outerRows, values, rows.node, range, streaming)};
    const ir::ExprPtr value = form.kind == Use::Scalar   ? single(sides)
                              : form.kind == Use::Exists ? mark(sides, sides.inner, nullptr)
                                                         : quantified(sides, left);
    return {sides.outer, value};
  }

  Extras::Attached oneRow(const ir::NodePtr& outerRows, const ir::Exprs& values) const {
    const size_t width = outerRows->schema.size();
    if (values.empty()) {
      const ir::NodePtr both = join(Kind::Left, outerRows, rows.node, {}, nullptr, streaming, location);
      return {both, lastColumn(*both)};
    }
    const ir::NodePtr each =
        decorrelateOneRow(rows.node, range, domainOf(outerRows, values, streaming, location),
                          append(outerRows, values), streaming);
    const ir::NodePtr both = select(each, columnsAt(*each, concatenated(countingFrom(1, width), {0})));
    return {both, lastColumn(*both)};
  }

  /// Each of these adds its columns to `sides.outer`.
  ir::ExprPtr mark(Sides& sides, const ir::NodePtr& inner, const ir::ExprPtr& comparison) const {
    const ir::Node both{.schema = ir::joinedSchema(sides.outer->schema, inner->schema)};
    const ir::Exprs ofInner = columnsAt(both, countingFrom(sides.outer->schema.size(), inner->schema.size()));
    ir::Exprs tests;
    for (const ir::ExprPtr& test : sides.tests) tests.push_back(rebound(test, ofInner, range, sides.values));
    if (comparison) tests.push_back(comparison);
    sides.outer = join(Kind::Mark, sides.outer, inner, sides.keys,
                       tests.empty() ? nullptr : ir::makeAnd(tests, location), streaming, location);
    return lastColumn(*sides.outer);
  }

  ir::ExprPtr single(Sides& sides) const {
    const int first = sides.outer->schema.size();
    const size_t keys = sides.keys.size();
    ir::Aggregate counted{
        .emit = aggregateEmit(streaming),
        .keys = countingFrom(1, keys),
        .accumulators = {{.kind = ir::Accumulator::Kind::Count},
                         {.kind = ir::Accumulator::Kind::Min, .argument = 0, .location = location}}};
    counted.results = ir::makeColumns(ir::accumulatorSchema(counted.accumulators, sides.inner->schema));
    counted.names = madeUnique(Names(keys + 2, "$single"));
    for (ir::Join::Key& key : sides.keys) --key.columns[1];
    sides.outer = join(Kind::Left, sides.outer, ir::makeNode(counted, {sides.inner}, location), sides.keys,
                       nullptr, streaming, location);
    const ir::Function& check =
        *ir::findOverload("$AT_MOST_ONE_ROW", std::array{TypeKind::BigInt}, TypeKind::Boolean);
    const ir::ExprPtr value = lastColumn(*sides.outer);
    const ir::ExprPtr isOne = ir::makeCall(check, {ir::makeColumn(sides.outer->schema, first + keys)},
                                           ir::Type::boolean(), location);
    return ir::makeCase({isOne, value, ir::makeNull(value->type)}, location);
  }

  /// Over the outer columns and then the inner ones. For ALL, whether the comparison fails.
  ir::ExprPtr comparison(const Unnested& sides, const ir::Exprs& left) const {
    const ir::Schema both = ir::joinedSchema(sides.outer->schema, sides.inner->schema);
    ir::Exprs tests;
    for (const ir::ExprPtr& value : left) {
      const bool isNull = rows.columns[tests.size()].type.kind() == TypeKind::Null;
      const ir::ExprPtr inner =
          isNull ? ir::makeNull(ir::Type())
                 : ir::makeColumn(both, sides.outer->schema.size() + tests.size(), location);
      tests.push_back(bindFunction({form.comparison, {value, inner}, location, settings}));
    }
    const ir::ExprPtr all =
        form.comparison == "<>" ? ir::makeOr(tests, location) : ir::makeAnd(tests, location);
    return form.kind == Use::All ? negation(all) : all;
  }

  ir::ExprPtr hasNull(const ir::Exprs& values) const {
    ir::Exprs tests;
    for (const ir::ExprPtr& value : values) tests.push_back(ir::makeIsNull(withoutBareNull(value), location));
    return ir::makeOr(tests, location);
  }

  /// Only a row with a NULL, on either side, has to meet all those of the other.
  ir::ExprPtr unknownOfRows(Sides& sides, const ir::Exprs& left) const {
    const auto isUnknown = [&] { return ir::makeIsNull(comparison(sides, left), location); };
    const ir::NodePtr holed =
        filtered(sides.inner, hasNull(columnsAt(*sides.inner, countingFrom(0, left.size()))));
    const ir::ExprPtr byInner = mark(sides, holed, isUnknown());
    const ir::NodePtr flagged = append(sides.inner, {ir::makeBoolean(true)});
    const ir::ExprPtr flag = lastColumn({.schema = ir::joinedSchema(sides.outer->schema, flagged->schema)});
    const ir::ExprPtr asKey = ir::resolveCall("=", {hasNull(left), flag}, location);
    return ir::makeOr({byInner, mark(sides, flagged, ir::makeAnd({asKey, isUnknown()}, location))}, location);
  }

  /// An inequality holds for some row, or fails for one, if it does for the least or the greatest. NULL and
  /// NaN have no order, and each keep a row of their own.
  void keepExtremes(Sides& sides, const ir::Exprs& left) const {
    const ir::ExprPtr inner = ir::makeColumn(sides.inner->schema, 0, location);
    const TypeKind kind = inner->type.kind();
    if (streaming || !sides.tests.empty() || form.comparison == "=" || form.comparison == "<>" ||
        isNested(kind) ||
        !(ir::mergeTypes(left[0]->type, inner->type) || (isNumeric(kind) && isNumeric(left[0]->type.kind()))))
      return;
    const ir::NodePtr rows = append(sides.inner, {ir::resolveCall("=", {inner, inner}, location)});
    ir::TopN first{.emit = ir::TopN::Emit::Final,
                   .count = 1,
                   .keys = {static_cast<int>(sides.inner->schema.size())},
                   .order = {{0, form.comparison.starts_with('<') == (form.kind == Use::Any)}}};
    for (const ir::Join::Key& key : sides.keys) first.keys.push_back(key.columns[1]);
    sides.inner = ir::makeNode(std::move(first), {rows}, location);
  }

  /// Whether a comparison with some row is NULL. For one column that needs no pairing of rows.
  ir::ExprPtr unknown(Sides& sides, const ir::Exprs& left) const {
    if (left.size() > 1) return unknownOfRows(sides, left);
    const ir::ExprPtr inner = ir::makeColumn(sides.inner->schema, 0, location);
    ir::Exprs causes = {ir::makeBoolean(false)};
    if (inner->type.nullable())
      causes.push_back(mark(sides, filtered(sides.inner, ir::makeIsNull(inner, location)), nullptr));
    if (left[0]->type.nullable()) {
      causes.push_back(ir::makeAnd(
          {ir::makeIsNull(withoutBareNull(left[0]), location), mark(sides, sides.inner, nullptr)}, location));
    }
    return ir::makeOr(causes, location);
  }

  ir::ExprPtr quantified(Sides& sides, const ir::Exprs& left) const {
    keepExtremes(sides, left);
    const ir::ExprPtr test = comparison(sides, left);
    ir::ExprPtr any = mark(sides, sides.inner, test);
    if (test->type.nullable() && !(onlyTrueCounts && form.kind == Use::Any)) {
      any = ir::makeCase({any, ir::makeBoolean(true), unknown(sides, left), ir::makeNull(ir::Type::boolean()),
                          ir::makeBoolean(false)},
                         location);
    }
    return form.kind == Use::All ? negation(any) : any;
  }
};

}  // namespace

Unnested unnest(const ir::NodePtr& rows, const ir::Exprs& values, const ir::NodePtr& subquery, int range,
                bool streaming) {
  if (values.empty()) return {rows, subquery, {}};
  const ir::NodePtr domain = domainOf(rows, values, streaming, subquery->location);
  return {append(rows, values), decorrelate(subquery, range, domain, streaming),
          sameKeys(countingFrom(rows->schema.size(), values.size()),
                   countingFrom(subquery->schema.size(), values.size()))};
}

ir::ExprPtr bindSubquery(const ast::Expr& expr, const ExprContext& context, bool onlyTrueCounts) {
  if (const auto known = context.scope.computed.find(&expr); known != context.scope.computed.end())
    return known->second;
  if (context.extras == nullptr)
    ir::notSupportedYet(expr.location, fmt::format("a subquery in {}", context.place));
  const ast::Subquery& form = *expr.as<ast::Subquery>();
  Correlation correlation(context.scope);
  const Relation rows = context.extras->bindSubquery(*form.query, correlation);

  ir::Exprs inputs;
  for (const ast::ExprPtr& operand : expr.operands) {
    for (const ast::ExprPtr& part :
         operand->isCall("ROW") && rows.columns.size() > 1 ? operand->operands : ast::Exprs{operand}) {
      inputs.push_back(bindExpr(*part, context));
    }
  }
  const size_t wanted = form.kind == Use::Scalar ? 1 : inputs.size();
  if (form.kind != Use::Exists && rows.columns.size() != wanted) {
    throw ir::Diagnostic(expr.location, fmt::format("this subquery must have {}, but it has {}",
                                                    counted(wanted, "column"), rows.columns.size()));
  }
  if (inputs.size() > 1 && form.comparison != "=" && form.comparison != "<>") {
    ir::notSupportedYet(expr.location, fmt::format("'{}' of a row and a subquery", form.comparison));
  }
  const ir::Type type = form.kind == Use::Scalar ? rows.node->schema[0].type.withNullable(true)
                                                 : ir::Type::boolean().withNullable(form.kind != Use::Exists);
  const Subquery subquery{form,
                          rows,
                          correlation.range(),
                          inputs.size(),
                          context.extras->streaming,
                          onlyTrueCounts,
                          context.scope.settings(),
                          expr.location};
  return context.extras->add(type, concatenated(inputs, correlation.values()), subquery, expr.location);
}

}  // namespace headrace::frontend
