#pragma once

#include <unordered_map>
#include <vector>

#include "ir/passes/passes.h"

// Guesses at the sizes of a plan's results. All that is known of the data is how many rows each table has.
namespace headrace::ir {

struct Estimate {
  /// False when it rests on a table of unknown size.
  bool known = true;
  double rows = 0;
  /// For each column, how many values it is drawn from. A filter leaves that as it is, so that a join with
  /// the filtered rows loses a like share of its own.
  std::vector<double> domains;
};

class Estimator {
 public:
  explicit Estimator(const PassContext& context) : context_(context) {}

  const Estimate& operator()(const NodePtr& node);

 private:
  Estimate compute(const Node& node);

  const PassContext& context_;
  std::unordered_map<NodePtr, Estimate> done_;
};

/// The share of rows for which a condition is TRUE.
double selectivity(const Expr& condition);
/// The largest domain among the columns that it reads.
double domainOf(const Expr& value, const std::vector<double>& domains);

/// The share of all pairs that pass some tests of a join.
class PairShare {
 public:
  void add(const Expr& test, const std::vector<double>& domains);
  /// The column with the smaller domain is taken for a key, to which the other refers.
  void addKey(double leftDomain, double rightDomain);

  bool hasKey() const { return keyValues_ != 0; }
  double value() const { return hasKey() ? others_ / keyValues_ : others_; }

 private:
  /// Of the most telling key only: the columns of a composite key are seldom independent.
  double keyValues_ = 0;
  double others_ = 1;
};

}  // namespace headrace::ir
