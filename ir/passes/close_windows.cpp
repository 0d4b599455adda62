// Makes a join whose keys have turned out to hold a window's bounds into a window join, and likewise what
// follows it.
//
//   %2 = join %0, %1 changes left on (window_start = window_start, window_end = window_end) [+I -D]
// ->
//   %2 = join %0, %1 windows left on (window_start = window_start, window_end = window_end)

#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"
#include "ir/windows.h"

namespace headrace::ir {

Plan closeWindows(const Plan& plan, const PassContext& /*context*/) {
  return PlanRewriter::run(
      plan, [](const NodePtr& node, PlanRewriter& rewrite) { return closingWindows(rewrite.descend(node)); });
}

}  // namespace headrace::ir
