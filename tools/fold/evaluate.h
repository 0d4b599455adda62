#pragma once

#include <functional>

#include "ir/passes/passes.h"

namespace headrace {

namespace rt {
class Context;
}

/// Gives a Context the session that the job will run in.
using EnterSession = std::function<void(rt::Context&)>;

/// Folds constants by running the runtime's own functions. Those with Effects::Stable need the session.
ir::PassContext nativePassContext(const EnterSession& enterSession = {});

}  // namespace headrace
