#pragma once

#include <optional>
#include <span>

#include "ir/plan.h"

namespace headrace::ir {

/// window_start, window_end and window_time.
constexpr int kWindowColumns = 3;

/// Where `keys`, which are columns of `input`, have a window's end, if they have its start too.
std::optional<size_t> windowEndAmong(const Node& input, std::span<const int> keys);
/// Of an Aggregate, TopN or Join: the place of that key, in every input.
std::optional<size_t> windowEndKey(const Node& node);
/// What that key is. Throws if there is none.
const TimeAttribute& windowEndOf(const Node& node);
/// The clock of such a node if it has Emit::Windows.
std::optional<Clock> clockOfWindowKeys(const Node& node);

/// An Aggregate, TopN or Join that emits changes, made to emit closed windows if its keys allow that. Any
/// other node as it is.
NodePtr closingWindows(const NodePtr& node);

Clock clockOf(const Windows& windows);
/// Whether the bounds are in the session's zone, while the clock counts instants.
bool isLocal(const Windows& windows, const Schema& input);

}  // namespace headrace::ir
