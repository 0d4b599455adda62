#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "codegen/call.h"

namespace headrace::codegen {

/// Generates expressions over one row. A subtree that they share, or a pure one that they repeat, is
/// computed once, wherever its first use is sure to have run.
class Evaluator {
 public:
  /// `columns` is read as the expressions are generated, so it may be filled in between them.
  Evaluator(StageBuilder& stage, std::span<const Datum> columns)
      : stage_(stage), b_(stage.b), columns_(columns) {}

  Datum evaluate(const ir::Expr& expr);
  Datums evaluate(std::span<const ir::ExprPtr> exprs);
  /// Takes the exit unless the condition is TRUE.
  void require(const ir::Expr& condition, const Exit& otherwise);

 private:
  Datum compute(const ir::Expr& expr);
  Datum invoke(const ir::Expr& expr, OnFailure onFailure);
  Datum field(const ir::Expr& expr);
  Datum logic(const ir::Expr& expr, bool decisive);
  Datum choose(const ir::Expr& expr);
  Datum coalesce(const ir::Expr& expr);
  /// Generates code that may be skipped, and then forgets what it computed.
  void conditionally(absl::FunctionRef<void(const Exit&)> body);

  struct Hash {
    size_t operator()(const ir::Expr* expr) const { return expr->hash; }
  };
  struct SameValue {
    bool operator()(const ir::Expr* left, const ir::Expr* right) const {
      return left == right || (ir::isPure(*left) && ir::sameExpr(*left, *right));
    }
  };

  StageBuilder& stage_;
  Builder& b_;
  std::span<const Datum> columns_;
  std::unordered_map<const ir::Expr*, Datum, Hash, SameValue> known_;
  std::vector<const ir::Expr*> knownInOrder_;
};

/// Visits each use of a column.
void forEachColumn(const ir::Expr& expr, absl::FunctionRef<void(size_t)> visit);

}  // namespace headrace::codegen
