#include "frontend/binder/extras.h"

#include <utility>

#include "frontend/binder/placeholder.h"
#include "ir/passes/rewrite.h"

namespace headrace::frontend {

ir::ExprPtr Extras::add(const ir::Type& type, ir::Exprs inputs, Attach attach, const ir::Location& location) {
  pending_.emplace_back(std::move(inputs), std::move(attach));
  return makePlaceholder(kExtraRange, pending_.size() - 1, type, location);
}

ir::NodePtr Extras::attachTo(ir::NodePtr rows, const std::function<ir::ExprPtr(const ir::ExprPtr&)>& move) {
  for (auto& [inputs, attach] : pending_) {
    for (ir::ExprPtr& input : inputs) input = filledIn(move ? move(input) : input);
    Attached attached = attach(rows, inputs);
    rows = std::move(attached.node);
    values_.push_back(std::move(attached.value));
  }
  return rows;
}

ir::ExprPtr Extras::filledIn(const ir::ExprPtr& expr) const {
  if (values_.empty()) return expr;
  return ir::ExprRewriter([&](const ir::ExprPtr& part, ir::ExprRewriter& self) {
    return rangeOf(*part) == kExtraRange ? values_[positionOf(*part)] : self.descend(part);
  })(expr);
}

}  // namespace headrace::frontend
