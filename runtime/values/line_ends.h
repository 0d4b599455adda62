#pragma once

#include <cstdint>
#include <string_view>

namespace headrace::rt {

/// Each LF, CR LF and lone CR counts once. `before` is the byte that came before these.
uint64_t countLineEnds(std::string_view bytes, char before = 0);

}  // namespace headrace::rt
