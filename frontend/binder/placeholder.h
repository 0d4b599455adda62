#pragma once

#include <memory>

#include "ir/expr.h"

// While a query is bound, a value that is not a column of the input yet is a Column with an index that no
// row has. There is one range of those for window functions and subqueries, and one for each query around a
// subquery. None is left in a plan.
namespace headrace::frontend {

constexpr int kPlaceholderRange = 1 << 21;

inline ir::ExprPtr makePlaceholder(int range, int position, const ir::Type& type,
                                   const ir::Location& location) {
  return std::make_shared<const ir::Expr>(ir::Expr{.kind = ir::ExprKind::Column,
                                                   .type = type,
                                                   .location = location,
                                                   .index = range * kPlaceholderRange + position});
}

/// Zero for anything but a placeholder.
inline int rangeOf(const ir::Expr& expr) {
  return expr.kind == ir::ExprKind::Column ? expr.index / kPlaceholderRange : 0;
}
inline int positionOf(const ir::Expr& placeholder) { return placeholder.index % kPlaceholderRange; }

constexpr int kExtraRange = 1;

}  // namespace headrace::frontend
