#pragma once

#include "ir/passes/passes.h"

namespace headrace {

/// Lets the passes fold calls with the same functions that a job runs.
ir::PassContext nativePassContext();

}  // namespace headrace
