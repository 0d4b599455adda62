#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/json/json_tree.h"

namespace headrace::rt {

/// An operator between two values in a filter.
struct JsonRelation {
  std::string_view name;
  /// Either side is null where its path finds nothing.
  bool (*holds)(const JsonNode* left, const JsonNode* right);
};

/// By its symbol, or its word in lower case. Null if there is none.
const JsonRelation* findJsonRelation(std::string_view name);

}  // namespace headrace::rt
