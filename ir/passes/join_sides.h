#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "ir/passes/rewrite.h"

// Expressions over the columns of both inputs of a join, as its condition is.
namespace headrace::ir {

/// The input whose columns it reads, if it reads some and those of just one.
std::optional<int> onlySide(const Expr& expr, const Node& join);
/// The same expression over that input.
ExprPtr overInput(const ExprPtr& expr, const Node& join, int side);

struct Equality {
  std::array<ExprPtr, 2> sides;
  bool nullsMatch = false;
};

/// The test as a key, if it is one: with the left input's side first, and one type on both.
std::optional<Equality> keyOf(const Expr& test, const Node& join);

/// The operands of nested ANDs. None for a null condition.
Exprs conjunctsOf(const ExprPtr& condition);

/// One whose pure condition has not yet given up its keys.
bool isPlainInnerJoin(const Node& node);
/// Whether it is a projection that computes nothing.
bool picksColumns(const Node& node);
/// Makes such a projection, with the names of `like`.
NodePtr withColumns(const NodePtr& input, const std::vector<int>& columns, const Node& like);

inline bool isCallOf(const Expr& expr, std::string_view name) {
  return expr.kind == ExprKind::Call && expr.function->name() == name;
}
inline bool isEquals(const Expr& expr) { return isCallOf(expr, "=") && expr.operands.size() == 2; }

/// The columns that some tests make equal, directly or by way of others.
class EqualColumns {
 public:
  explicit EqualColumns(const Exprs& tests);

  /// Empty, or the column itself and its equals.
  std::span<const int> to(int column) const;

 private:
  std::map<int, std::shared_ptr<std::vector<int>>> classes_;
};

}  // namespace headrace::ir
