#pragma once

#include <cstddef>
#include <string_view>

#include "runtime/context.h"

namespace headrace::rt {

/// The longest text or bytes that a function may make.
constexpr size_t kMaxTextBytes = 64 << 20;

/// `argument` is the one that best tells the row.
[[gnu::cold]] Failure failTooLong(Context& context, std::string_view argument);

}  // namespace headrace::rt
