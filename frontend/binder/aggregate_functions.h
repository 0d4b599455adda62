#pragma once

#include <functional>
#include <string>
#include <vector>

#include "frontend/binder/expressions.h"
#include "frontend/binder/forms.h"

// The built-in aggregate functions. Each is an expression over a few general accumulators, which a GROUP BY
// or an OVER provides.
namespace headrace::frontend {

struct AggregateCall {
  std::string name;     // in upper case
  ir::Exprs arguments;  // none for COUNT(*)
  bool distinct = false;
  std::optional<bool> ignoresNulls;
  ir::ExprPtr filter;
  ir::Location location;
  const Settings& settings;

  /// A scalar function, and an INT, at the place of the call.
  ir::ExprPtr apply(const std::string& function, ir::Exprs operands) const;
  ir::ExprPtr number(int64_t value) const { return ir::makeLiteral(ir::Type::integer(), value, location); }
};

/// `expr` is the ast::Call of an aggregate or a window function. `context` is that of its arguments.
AggregateCall bindAggregateCall(const ast::Expr& expr, const ExprContext& context);

/// Gives the value of an accumulator over these expressions, which may be null, in place of its columns.
using Accumulate = std::function<ir::ExprPtr(ir::Accumulator accumulator, const ir::ExprPtr& argument,
                                             const ir::ExprPtr& filter)>;

ir::ExprPtr bindAggregate(const AggregateCall& call, const Accumulate& accumulate);

constexpr Form describedForm(const FormEntry& entry, size_t fewest, size_t most) {
  return {entry.syntax.substr(0, entry.syntax.find('(')), fewest, most, nullptr, entry};
}

/// Their names, arguments and entries in the reference. None has a `bind`.
std::vector<const Form*> aggregateForms();
bool isAggregate(std::string_view name);

}  // namespace headrace::frontend
