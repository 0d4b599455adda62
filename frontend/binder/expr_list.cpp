#include "frontend/binder/expr_list.h"

namespace headrace::frontend {

int ExprList::add(const ir::ExprPtr& value, const std::string& name) {
  if (const std::optional<int> position = find(*value)) return *position;
  const auto position = static_cast<int>(values_.size());
  values_.push_back(value);
  schema_.push_back({name, value->type});
  positions_.emplace(value->hash, position);
  return position;
}

std::optional<int> ExprList::find(const ir::Expr& value) const {
  for (auto [entry, end] = positions_.equal_range(value.hash); entry != end; ++entry) {
    if (ir::sameExpr(*values_[entry->second], value)) return entry->second;
  }
  return std::nullopt;
}

}  // namespace headrace::frontend
