#pragma once

#include <string_view>

namespace headrace {

/// Reports a bug in Headrace itself and aborts. Never for a fault in a script or its data.
[[noreturn]] void internalError(std::string_view what, const char* file = __builtin_FILE(),
                                int line = __builtin_LINE());

}  // namespace headrace

#define HEADRACE_CHECK(condition) \
  (__builtin_expect(static_cast<bool>(condition), 1) ? void() : ::headrace::internalError(#condition))
