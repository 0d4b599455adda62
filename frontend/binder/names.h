#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "frontend/ast/ast.h"

namespace headrace::frontend {

using Names = std::vector<std::string>;

Names namesOf(const ir::Schema& columns);
/// The texts of a list of column names, which must all differ.
Names distinctNames(const ast::Identifiers& columns);

/// Flink's name for the unnamed column or field at `position`: EXPR$0.
std::string positionalName(size_t position);

/// Makes names differ as Flink does: id, id0, id1.
class UniqueNames {
 public:
  std::string take(const std::string& name);
  void reserve(const std::string& name) { nextSuffix_.emplace(name, 0); }

 private:
  std::unordered_map<std::string, int> nextSuffix_;  // of every name that is taken
};
Names madeUnique(Names names);

/// Throws "unknown <what> 'name'", with the likeliest of the candidates or else a short list of them.
[[noreturn]] void unknownName(std::string_view what, const ast::Identifier& name, const Names& candidates);

/// "1 column", "2 columns".
std::string counted(size_t count, std::string_view noun);

}  // namespace headrace::frontend
