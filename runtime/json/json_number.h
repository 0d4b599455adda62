#pragma once

#include <compare>
#include <string_view>

#include "runtime/arena.h"

// Numbers as JSON spells them, of any size. Each text is valid, though it may have leading zeros.
namespace headrace::rt {

/// As Java prints the integer or BigDecimal that Flink reads it as: -0 is "0", 2.50 stays and 1e3 is "1E+3".
String canonicalJsonNumber(Arena& arena, String number);

std::strong_ordering compareJsonNumbers(std::string_view left, std::string_view right);

}  // namespace headrace::rt
