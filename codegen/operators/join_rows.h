#pragma once

#include "codegen/state.h"

// What all joins do with keys and rows. `node` has the join's two inputs.
namespace headrace::codegen {

/// The types in which both sides' keys are stored.
Types joinKeyTypes(const std::vector<ir::Join::Key>& keys, const ir::Schema& left, const ir::Schema& right);
inline Types joinKeyTypes(const ir::Node& node, const ir::Join& join) {
  return joinKeyTypes(join.keys, node.inputs[0]->schema, node.inputs[1]->schema);
}
/// Gives a row's keys those types, and says whether they can match any.
Bool convertKeys(Builder& b, const ir::Join& join, const Types& types, Datums& keys);

Datums joined(int side, const Datums& own, const Datums& other);
/// With NULL for each column of the other side.
Datums padded(Builder& b, const ir::Node& node, int side, const Datums& own);

}  // namespace headrace::codegen
