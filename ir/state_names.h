#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "ir/plan.h"

// State is known by what it computes, so that an edited query can tell which of it still serves. Nothing here
// depends on aliases, on the order of columns, or on what reads an operator. Checkpoints hold these texts:
// see docs/checkpoint-format.md.
namespace headrace::ir {

struct StateMeaning {
  /// A digest of the operator and of the rows that it gets, as the query has them.
  std::string name;
  /// The operator as it runs, but for what has no bearing on its state.
  std::string shape;
  /// Its accumulators, or else the columns of its inputs, in terms of the tables' columns.
  std::vector<std::string> columns;
  /// What its rows have passed, wherever the optimizer has put that.
  std::vector<std::string> predicates;
};

/// For each node that has inputs.
std::unordered_map<const Node*, StateMeaning> describeStates(const Plan& plan);

/// A digest of what a plan writes to which tables.
std::string fingerprint(const Plan& plan);

/// Where an operator that filters can be pushed through keeps its name. Null for any other.
std::string* stateNameOf(Operator& op);

}  // namespace headrace::ir
