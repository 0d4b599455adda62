#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace headrace::reference {

/// One line of docs/functions.md.
struct Entry {
  std::string_view family;
  std::string_view name;
  std::vector<std::string> calls;
  std::string description;
  /// Empty where another entry of the same name has one.
  std::string_view example;
  std::string_view result;
};

/// Of the declarations in runtime/, of the binder's forms, and of the syntax that is neither.
std::vector<Entry> allEntries();

}  // namespace headrace::reference
