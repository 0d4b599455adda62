#pragma once

#include <optional>
#include <vector>

#include "ir/passes/rewrite.h"

// How prune-columns speaks of a part of a row, and rewrites expressions for rows that have lost the rest.
namespace headrace::ir {

/// Which columns of a row, or fields of a ROW value: the whole of it, or some parts of some fields. With no
/// fields, a ROW still tells whether it is NULL. Any other value cannot be divided.
class Parts {
 public:
  static Parts whole();
  /// These parts of field `index`, and nothing else.
  static Parts only(int index, Parts parts);

  bool isWhole() const { return whole_; }
  /// The fields that are there, in order, of a row that had `count`.
  std::vector<int> indexes(size_t count) const;
  // Both take a field that is there.
  const Parts& field(int index) const { return whole_ ? *this : fields_[position(index)]; }
  /// Where a field is once the missing ones are gone.
  int position(int index) const;

  void add(const Parts& other);

 private:
  bool whole_ = false;
  std::vector<int> indexes_;
  std::vector<Parts> fields_;
};

Schema pruneSchema(const Schema& schema, const Parts& parts);

/// Adds to `input` what it takes to compute the `wanted` parts of an expression.
void addReads(const Expr& expr, const Parts& wanted, Parts& input);

/// Rewrites expressions for an input that has kept only some of its parts. Both must outlive it.
class ExprPruner {
 public:
  struct Result {
    ExprPtr expr;
    Parts kept;
  };

  ExprPruner(const Schema& input, const Parts& kept);

  ExprPtr whole(const ExprPtr& expr) { return rewrite_(expr); }
  /// Gives at least the `wanted` parts of the value.
  Result prune(const ExprPtr& expr, const Parts& wanted);

 private:
  Result pruneRow(const Expr& row, const Parts& wanted);

  const Schema& input_;
  const Parts& kept_;
  ExprRewriter rewrite_;
};

/// From the fields of a row that has the `kept` parts, those of a row with just the `wanted` parts. Gives
/// nothing when that is the same row.
std::optional<Project> narrow(const Exprs& fields, const Schema& schema, const Parts& kept,
                              const Parts& wanted);

}  // namespace headrace::ir
