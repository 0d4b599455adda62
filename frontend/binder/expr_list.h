#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "ir/expr.h"

namespace headrace::frontend {

/// The columns of a row that is being put together, each distinct expression once.
class ExprList {
 public:
  /// The position of the expression, which is appended under `name` if it is new.
  int add(const ir::ExprPtr& value, const std::string& name);
  std::optional<int> find(const ir::Expr& value) const;

  const ir::Exprs& values() const { return values_; }
  const ir::Schema& schema() const { return schema_; }

 private:
  ir::Exprs values_;
  ir::Schema schema_;
  std::unordered_multimap<size_t, int> positions_;  // by hash
};

}  // namespace headrace::frontend
