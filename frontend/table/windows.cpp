// A window is the call that SQL has in GROUP BY, under an alias.
#include "headrace/windows.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/table/state.h"

namespace headrace {

WindowOnTime WindowOfLength::on(const Expression& time, Location where) const {
  Expressions arguments = {time};
  arguments.insert(arguments.end(), lengths_.begin(), lengths_.end());
  return WindowOnTime(call(function_, arguments, where));
}

GroupWindowedTable Table::window(const GroupWindow& window) const { return {*this, window}; }

GroupedTable GroupWindowedTable::groupBy(const Expressions& keys, Location where) const {
  const std::string& name = window_.definition.state()->alias->text;
  Expressions withWindow = keys;
  const auto key = std::ranges::find_if(withWindow, [&](const Expression& one) {
    const auto* reference = one.state()->tree->as<frontend::ast::Reference>();
    return reference != nullptr && frontend::ast::toString(reference->name) == name;
  });
  if (key == withWindow.end())
    table::refuse(where, fmt::format("one of the keys must be the window, col(\"{}\")", name));
  *key = window_.definition;
  return input_.groupBy(withWindow, where);
}

}  // namespace headrace
