#pragma once

#include <optional>
#include <string_view>

#include "frontend/binder/expr_list.h"
#include "frontend/binder/scope.h"

namespace headrace::frontend {

/// Binds the expressions of one DEFINE or of MEASURES. Whatever reads a variable's rows becomes a lookup or a
/// summary, and the rest is bound as any expression is, over the row of those.
class FormulaBinder {
 public:
  /// What all the formulas of a MATCH_RECOGNIZE share.
  struct Shared {
    const Scope& scope;
    Names variables;
    /// The Match's input: as much of the scope's rows as is needed.
    ExprList input;
    /// With its order.
    ir::Match match;
  };

  /// `place` is "DEFINE" or "MEASURES".
  FormulaBinder(Shared& shared, std::string_view place) : shared_(shared), place_(place) {}

  ir::Match::Formula bind(const ast::Exprs& exprs);

 private:
  /// Of FIRST or LAST.
  struct Navigation {
    bool fromLast = true;
    int32_t offset = 0;
  };

  ast::ExprPtr rewrite(const ast::ExprPtr& expr, std::optional<Navigation> navigation);
  ast::ExprPtr rewriteCall(const ast::ExprPtr& call, std::optional<Navigation> navigation);
  ast::ExprPtr navigate(const std::string& name, const ast::Expr& call);
  ast::ExprPtr lookUp(const ast::ExprPtr& reference, Navigation navigation);
  ast::ExprPtr summarize(const ast::ExprPtr& call);
  ast::ExprPtr matchTime(const ast::Expr& call);
  /// Takes the variables off the references, which must all have the same one.
  ast::ExprPtr unqualified(const ast::ExprPtr& expr, std::optional<int>& variable) const;
  /// The same expression over the Match's input.
  ir::ExprPtr overInput(const ir::ExprPtr& value);

  Shared& shared_;
  std::string_view place_;
  ir::Match::Formula formula_;
};

}  // namespace headrace::frontend
