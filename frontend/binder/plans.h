#pragma once

#include <vector>

#include "frontend/binder/names.h"
#include "ir/passes/rewrite.h"
#include "ir/plan.h"

// Short ways to put plans together.
namespace headrace::frontend {

template <typename T>
std::vector<T> concatenated(std::vector<T> first, const std::vector<T>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

using ir::countingFrom;
ir::Exprs columnsAt(const ir::Node& node, const std::vector<int>& positions);

/// A projection. Values past the end of `names` get made-up ones.
ir::NodePtr select(const ir::NodePtr& input, const ir::Exprs& values, Names names = {});
/// The input's columns, and then these.
ir::NodePtr append(const ir::NodePtr& input, const ir::Exprs& values);
ir::NodePtr filtered(const ir::NodePtr& input, const ir::ExprPtr& condition);

/// Keys on which NULL matches NULL.
std::vector<ir::Join::Key> sameKeys(const std::vector<int>& left, const std::vector<int>& right);
ir::NodePtr join(ir::Join::Kind kind, const ir::NodePtr& left, const ir::NodePtr& right,
                 std::vector<ir::Join::Key> keys, ir::ExprPtr condition, bool streaming,
                 const ir::Location& location);

inline ir::TopN::Emit topEmit(bool streaming) {
  return streaming ? ir::TopN::Emit::Changes : ir::TopN::Emit::Final;
}
inline ir::Aggregate::Emit aggregateEmit(bool streaming) {
  return streaming ? ir::Aggregate::Emit::Changes : ir::Aggregate::Emit::Final;
}

}  // namespace headrace::frontend
