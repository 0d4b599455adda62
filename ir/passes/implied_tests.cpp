#include "ir/passes/implied_tests.h"

#include <algorithm>
#include <set>
#include <utility>

namespace headrace::ir {
namespace {

/// Bounds the time that comparing the parts of a condition takes, and the size of the copies.
constexpr uint32_t kMaxStudiedSize = 2048;

bool isWorthStudying(const Expr& test) { return isPure(test) && test.size <= kMaxStudiedSize; }

auto sameAs(const ExprPtr& expr) {
  return [&expr](const ExprPtr& other) { return sameExpr(*expr, *other); };
}

}  // namespace

Exprs withCommonFactorsOut(const ExprPtr& condition) {
  if (condition->kind != ExprKind::Or || !isWorthStudying(*condition)) return {condition};
  std::vector<Exprs> branches;
  for (const ExprPtr& branch : condition->operands) branches.push_back(conjunctsOf(branch));
  Exprs factors;
  for (const ExprPtr& part : Exprs(branches.front())) {
    const auto hasIt = [&](const Exprs& branch) { return std::ranges::any_of(branch, sameAs(part)); };
    if (mayFail(*part) || !std::ranges::all_of(branches, hasIt)) continue;
    factors.push_back(part);
    for (Exprs& branch : branches) std::erase_if(branch, sameAs(part));
  }
  if (factors.empty()) return {condition};
  if (std::ranges::any_of(branches, &Exprs::empty)) return factors;
  Exprs rest;
  for (Exprs& branch : branches) rest.push_back(makeAnd(std::move(branch), condition->location));
  factors.push_back(makeOr(std::move(rest), condition->location));
  return factors;
}

ExprPtr impliedOfSide(const Expr& test, const Node& join, int side) {
  if (test.kind != ExprKind::Or || !isWorthStudying(test) || onlySide(test, join)) return nullptr;
  Exprs branches;
  for (const ExprPtr& branch : test.operands) {
    Exprs parts = conjunctsOf(branch);
    std::erase_if(parts,
                  [&](const ExprPtr& part) { return mayFail(*part) || onlySide(*part, join) != side; });
    if (parts.empty()) return nullptr;
    branches.push_back(makeAnd(std::move(parts), branch->location));
  }
  return makeOr(std::move(branches), test.location);
}

Exprs impliedByEquality(const ExprPtr& test, const EqualColumns& equal, const Node& join, int side) {
  if (!isWorthStudying(*test) || mayFail(*test) || onlySide(*test, join) != 1 - side) return {};
  std::set<int> columns;
  forEachRead(*test, [&](int column) { columns.insert(column); });
  if (columns.size() != 1 || equal.to(*columns.begin()).empty()) return {};

  const Schema both = joinedSchema(join.inputs[0]->schema, join.inputs[1]->schema);
  const Type type = both[*columns.begin()].type.notNull();
  // Equal values of these may yet differ, as 0.0 and -0.0 do.
  if (isFloating(type.kind()) || !type.fields().empty()) return {};
  Exprs implied;
  for (const int other : equal.to(*columns.begin())) {
    const ExprPtr column = makeColumn(both, other, test->location);
    if (onlySide(*column, join) != side || column->type.notNull() != type) continue;
    implied.push_back(ExprRewriter([&](const ExprPtr& part, ExprRewriter& self) {
      return part->kind == ExprKind::Column ? column : self.descend(part);
    })(test));
  }
  return implied;
}

}  // namespace headrace::ir
