#pragma once

#include <map>
#include <string>

#include "frontend/binder/relation.h"

namespace headrace::frontend {

/// What the STATE_TTL hints of one SELECT say, by the name or alias of a table in its FROM.
class StateHints {
 public:
  StateHints() = default;
  /// Throws a Diagnostic for a name that is not in FROM, and for a value that is no duration.
  explicit StateHints(const ast::Select& select);

  /// For the state that holds the rows of a table in FROM.
  ir::Ttl of(const ast::Query& source) const;

 private:
  std::map<std::string, int64_t> millis_;
};

/// Gives the GROUP BY between `result` and `from` that time to live.
Relation withGroupTtl(Relation result, const ir::NodePtr& from, const ir::Ttl& ttl);

}  // namespace headrace::frontend
