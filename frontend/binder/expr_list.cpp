#include "frontend/binder/expr_list.h"

#include <functional>

namespace headrace::frontend {
namespace {

struct ConstantHash {
  size_t operator()(const ir::TimestampValue& value) const { return value.millis; }
  size_t operator()(__int128 value) const { return static_cast<size_t>(value); }
  template <typename Value>
  size_t operator()(const Value& value) const {
    return std::hash<Value>()(value);
  }
};

/// Equal for expressions that are the same.
size_t hashOf(const ir::Expr& expr) {
  size_t hash = expr.function != nullptr ? expr.function->index : expr.index;
  hash += std::visit(ConstantHash(), expr.value);
  for (const ir::ExprPtr& operand : expr.operands) hash = hash * 1'000'003 + hashOf(*operand);
  return hash * 31 + static_cast<size_t>(expr.kind);
}

}  // namespace

int ExprList::add(const ir::ExprPtr& value, const std::string& name) {
  if (const std::optional<int> position = find(*value)) return *position;
  const auto position = static_cast<int>(values_.size());
  values_.push_back(value);
  schema_.push_back({name, value->type});
  positions_.emplace(hashOf(*value), position);
  return position;
}

std::optional<int> ExprList::find(const ir::Expr& value) const {
  for (auto [entry, end] = positions_.equal_range(hashOf(value)); entry != end; ++entry) {
    if (ir::sameExpr(*values_[entry->second], value)) return entry->second;
  }
  return std::nullopt;
}

}  // namespace headrace::frontend
