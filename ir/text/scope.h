#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "ir/type.h"

namespace headrace::ir {

/// Finds the columns of a row by name. The schema must outlive it.
class Scope {
 public:
  explicit Scope(const Schema& schema);

  const Schema& schema() const { return *schema_; }
  /// Nothing when no column has the name, or several have.
  std::optional<int> find(std::string_view name) const;
  /// The scope of a ROW's fields, made once however many of them are read.
  const Scope& fieldsOf(const Type& row) const;

 private:
  const Schema* schema_;
  std::unordered_map<std::string_view, std::optional<int>> columns_;
  /// Each entry holds on to its type, which owns the key.
  mutable std::map<const Schema*, std::pair<Type, std::unique_ptr<Scope>>> rows_;
};

}  // namespace headrace::ir
