#pragma once

#include <cstdint>
#include <string>

#include "base/type_kind.h"

namespace headrace {

/// A type's name in SQL, with the sizes that its kind has and without its members: "DECIMAL(10, 2)", "MAP".
std::string typeName(TypeKind kind, int32_t precision, int32_t scale);

}  // namespace headrace
