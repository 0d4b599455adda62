#pragma once

#include "frontend/binder/scope.h"

namespace headrace::frontend {

/// MATCH_RECOGNIZE. `scope` is that of its input.
Relation bindMatch(const ast::Match& form, const Scope& scope, bool streaming, const ir::Location& location);

/// Throws unless a stream can be handed on in this order. `user` is the clause, and `place` its first key.
void checkStreamOrder(const Relation& rows, const ir::OrderKey& first, std::string_view user,
                      const ir::Location& place);

}  // namespace headrace::frontend
