#pragma once

#include <optional>

#include "ir/plan.h"

// Conditions that make a stream append-only: those that bound a join's times or equate its windows, and `rank
// = 1` on an order by event time. The binder applies them at once, because what is built on top may need the
// time attributes that they keep.
namespace headrace::frontend {

/// The rows that meet the condition, from interval joins and deduplications where it makes any.
ir::NodePtr filteredOnTime(const ir::NodePtr& input, const ir::ExprPtr& condition);

/// The interval or window join that a Join's own condition makes it, or else the Join.
ir::NodePtr boundedInTime(const ir::NodePtr& join);

/// An integer, or an interval in milliseconds, that is made of literals and arithmetic.
std::optional<int64_t> constantOf(const ir::Expr& value);

}  // namespace headrace::frontend
