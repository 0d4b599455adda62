#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "frontend/binder/correlation.h"
#include "frontend/binder/expressions.h"

namespace headrace::frontend {

struct OverWindow;
class GroupWindow;

/// Binds a query inside another.
using BindSubquery = std::function<Relation(const ast::Query&, Correlation&)>;

/// The window functions and subqueries of one clause. Each is a placeholder until the rows that it is
/// computed over are known, and then becomes operators that add a column to them.
class Extras {
 public:
  /// `node` starts with the columns of the rows that it was given.
  struct Attached {
    ir::NodePtr node;
    ir::ExprPtr value;
  };
  using Attach = std::function<Attached(const ir::NodePtr& rows, const ir::Exprs& inputs)>;

  Extras(BindSubquery bind, bool streaming, bool allowsWindows)
      : bindSubquery(std::move(bind)), streaming(streaming), allowsWindows(allowsWindows) {}

  const BindSubquery bindSubquery;
  const bool streaming;
  const bool allowsWindows;
  std::span<const ast::NamedWindow> windows;
  const GroupWindow* groupWindow = nullptr;
  std::vector<std::shared_ptr<OverWindow>> overWindows;

  /// `inputs` are what it needs of each row.
  ir::ExprPtr add(const ir::Type& type, ir::Exprs inputs, Attach attach, const ir::Location& location);
  void setInputs(const ir::Expr& placeholder, ir::Exprs inputs);

  bool empty() const { return pending_.empty(); }

  /// Gives the rows with all of them attached. `move` takes an input to `rows`, should those be groups.
  ir::NodePtr attachTo(ir::NodePtr rows, const std::function<ir::ExprPtr(const ir::ExprPtr&)>& move = {});
  /// After that, replaces the placeholders in an expression.
  ir::ExprPtr filledIn(const ir::ExprPtr& expr) const;
  /// Both steps for a condition: the rows that pass it, with their own columns.
  ir::NodePtr filter(ir::NodePtr rows, const ir::ExprPtr& condition);
  /// Both steps for the condition of an outer join. Each subquery goes to the input whose columns it needs,
  /// and the condition that comes back is over the new inputs.
  ir::ExprPtr attachToSides(std::array<ir::NodePtr, 2>& sides, const ir::ExprPtr& condition);

 private:
  std::vector<std::pair<ir::Exprs, Attach>> pending_;
  ir::Exprs values_;
};

/// `onlyTrueCounts` where NULL has the effect of FALSE, which is cheaper.
ir::ExprPtr bindSubquery(const ast::Expr& expr, const ExprContext& context, bool onlyTrueCounts = false);

/// The rows of a subquery for each outer row, and the keys that pair them.
struct Unnested {
  ir::NodePtr outer;  // with the correlated values appended
  ir::NodePtr inner;  // likewise
  std::vector<ir::Join::Key> keys;
};
Unnested unnest(const ir::NodePtr& rows, const ir::Exprs& values, const ir::NodePtr& subquery, int range,
                bool streaming);

/// Throws for a type that has no order.
ir::OrderKey orderKey(int column, const ir::Expr& value, const ast::Direction& direction);

}  // namespace headrace::frontend
