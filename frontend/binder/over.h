#pragma once

#include "frontend/binder/aggregate_functions.h"

namespace headrace::frontend {

ir::ExprPtr bindOver(const ast::Expr& expr, const ExprContext& context);

/// Whether ROW_NUMBER is all that it computes, and the Top-N of all `rows` that gives the same numbers.
bool onlyNumbers(const ir::Over& over);
ir::TopN asTopN(const ir::Over& over, const ir::Node& rows, bool streaming);

/// The functions that exist only with OVER, as aggregateForms gives the others.
std::vector<const Form*> windowForms();
bool isWindowFunction(std::string_view name);

/// One function call's use of its window.
class OverCall {
 public:
  virtual ~OverCall() = default;

  /// The column, for a Shift, that holds the value.
  virtual int input(const ir::ExprPtr& value) = 0;
  /// Gives a placeholder for the function's value.
  virtual ir::ExprPtr compute(ir::Over::Function function) = 0;
  /// Throws in streaming mode.
  virtual void lookAhead() const = 0;
};

/// `call.name` is one of windowForms.
ir::ExprPtr bindWindowFunction(const AggregateCall& call, OverCall& over);

}  // namespace headrace::frontend
