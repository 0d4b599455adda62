#include "frontend/binder/joins.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "frontend/binder/aggregation.h"
#include "frontend/binder/as_of_joins.h"
#include "frontend/binder/functions.h"
#include "frontend/binder/placeholder.h"
#include "frontend/binder/plans.h"
#include "frontend/binder/time_bounds.h"
#include "frontend/binder/unnest.h"
#include "ir/passes/rewrite.h"

namespace headrace::frontend {
namespace {

using Kind = ir::Join::Kind;

ast::Identifiers sharedColumns(const ast::Join& form, const Scope& left, const Scope& right,
                               const ir::Location& location) {
  ast::Identifiers shared = form.shared;
  for (const NamedValue& column : form.natural ? left.expand({}, location) : std::vector<NamedValue>()) {
    if (right.hasColumn(column.name)) shared.push_back({column.name, location});
  }
  distinctNames(shared);
  return shared;
}

/// An expression over the input whose columns start at `first` in `joined`, with those of a side.
ir::ExprPtr shifted(const ir::ExprPtr& value, size_t first, const ir::Schema& joined) {
  return ir::ExprRewriter([&](const ir::ExprPtr& part, ir::ExprRewriter& self) {
    if (part->kind != ir::ExprKind::Column || rangeOf(*part) != 0) return self.descend(part);
    return ir::makeColumn(joined, first + part->index, part->location);
  })(value);
}

ir::Exprs bothSides(const ast::Identifier& name, const Scope& left, const Scope& right,
                    const ir::Schema& joined) {
  return {shifted(left.resolve({name}), 0, joined),
          shifted(right.resolve({name}), left.input().columns.size(), joined)};
}

/// The join of a LATERAL subquery, with the columns that any other join would have.
ir::NodePtr joinLateral(Kind kind, const ir::Node& plain, const ir::ExprPtr& condition,
                        const Correlation& lateral, bool streaming) {
  if (kind != Kind::Inner && kind != Kind::Left) {
    throw ir::Diagnostic(plain.location, "a LATERAL subquery can follow only an inner or a left join");
  }
  const Unnested sides =
      unnest(plain.inputs[0], lateral.values(), plain.inputs[1], lateral.range(), streaming);
  const std::vector<int> shown =
      concatenated(countingFrom(0, plain.inputs[0]->schema.size()),
                   countingFrom(sides.outer->schema.size(), plain.inputs[1]->schema.size()));
  const ir::Schema tested = ir::joinedSchema(sides.outer->schema, sides.inner->schema);
  ir::ExprRewriter move([&](const ir::ExprPtr& part, ir::ExprRewriter& self) {
    return part->kind == ir::ExprKind::Column && rangeOf(*part) == 0
               ? ir::makeColumn(tested, shown[part->index], part->location)
               : self.descend(part);
  });
  const ir::NodePtr joined = join(kind, sides.outer, sides.inner, sides.keys,
                                  condition ? move(condition) : nullptr, streaming, plain.location);
  return select(joined, columnsAt(*joined, shown));
}

/// An outer join of the inputs of `pairs`, whose condition has subqueries.
ir::NodePtr joinWithSubqueries(Kind kind, const ir::Node& pairs, const ir::ExprPtr& condition,
                               Extras& extras) {
  std::array sides{pairs.inputs[0], pairs.inputs[1]};
  const ir::ExprPtr test = extras.attachToSides(sides, condition);
  const ir::NodePtr joined = join(kind, sides[0], sides[1], {}, test, extras.streaming, pairs.location);
  return select(joined, columnsAt(*joined, concatenated(countingFrom(0, pairs.inputs[0]->schema.size()),
                                                        countingFrom(sides[0]->schema.size(),
                                                                     pairs.inputs[1]->schema.size()))));
}

}  // namespace

Scope bindJoin(const ast::Join& form, const Scope& left, const Scope& right, const Correlation& lateral,
               Extras& extras, const std::array<ir::Ttl, 2>& ttl, const ir::Location& location) {
  const auto plainJoin = [&](Kind kind, const ir::ExprPtr& condition) {
    const ir::NodePtr plain =
        join(kind, left.input().node, right.input().node, {}, condition, extras.streaming, location);
    ir::Join hinted = *plain->as<ir::Join>();
    if (extras.streaming) hinted.ttl = ttl;
    return ir::makeNode(std::move(hinted), plain->inputs, location);
  };
  const auto joinOn = [&](Kind kind, const ir::ExprPtr& condition) {
    if (form.asOf) return joinAsOf(form, kind, left, right, condition, location);
    if (ir::NodePtr items = joinItems(kind, left.input().node, *right.input().node, condition, lateral))
      return items;
    const ir::NodePtr plain = plainJoin(kind, condition);
    return lateral.values().empty() ? boundedInTime(plain)
                                    : joinLateral(kind, *plain, condition, lateral, extras.streaming);
  };
  const Scope pairs(left, right, joinOn(Kind::Inner, nullptr), location);
  const ir::NodePtr& all = pairs.input().node;
  const ast::Identifiers shared = sharedColumns(form, left, right, location);
  ir::Exprs tests;
  const bool isOuterLateral = form.kind != Kind::Inner && !lateral.values().empty();
  if (form.condition) {
    tests.push_back(
        bindCondition(*form.condition, {pairs, isOuterLateral ? "the ON of an outer LATERAL join" : "ON",
                                        nullptr, isOuterLateral ? nullptr : &extras}));
  }
  for (const ast::Identifier& name : shared) {
    tests.push_back(
        bindFunction({"=", bothSides(name, left, right, all->schema), name.location, left.settings()}));
  }

  ir::NodePtr node = all;
  if (form.asOf && !extras.empty())
    ir::notSupportedYet(location, "a subquery in the ON of a join FOR SYSTEM_TIME");
  if (!tests.empty() && form.kind == Kind::Inner && !form.asOf) {
    node = select(extras.filter(all, ir::makeAnd(tests, location)), ir::makeColumns(all->schema));
  } else if (!extras.empty()) {
    node =
        joinWithSubqueries(form.kind, *plainJoin(Kind::Inner, nullptr), ir::makeAnd(tests, location), extras);
  } else if (form.kind != Kind::Inner || form.asOf) {
    node = joinOn(form.kind, tests.empty() ? nullptr : ir::makeAnd(tests, location));
  }
  Scope joined(left, right, node, location);
  std::vector<NamedValue> merged;
  for (const ast::Identifier& name : shared) {
    merged.push_back({name.text, bindFunction({"COALESCE", bothSides(name, left, right, node->schema),
                                               name.location, left.settings()})});
  }
  joined.addMergedColumns(merged);
  return joined;
}

ir::NodePtr compareSets(const ast::SetDifference& form, ir::NodePtr left, ir::NodePtr right, bool streaming,
                        const ir::Location& location) {
  const std::vector<int> columns = countingFrom(0, left->schema.size());
  if (form.all) {
    // Numbered, the copies of a row are distinct: the third on the left stays if there is, or is not, a third
    // on the right.
    const ir::TopN numbered{.emit = topEmit(streaming),
                            .count = std::numeric_limits<int64_t>::max(),
                            .keys = columns,
                            .rank = "$copy"};
    left = ir::makeNode(numbered, {left}, location);
    right = ir::makeNode(numbered, {right}, location);
  } else {
    left = distinct(relationOf(left), aggregateEmit(streaming), location).node;
  }
  const std::vector<int> keys = countingFrom(0, left->schema.size());
  const ir::NodePtr kept = join(form.intersect ? Kind::Semi : Kind::Anti, left, right, sameKeys(keys, keys),
                                nullptr, streaming, location);
  return select(kept, columnsAt(*kept, columns));
}

}  // namespace headrace::frontend
