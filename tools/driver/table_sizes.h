#pragma once

#include "ir/passes/passes.h"
#include "runtime/job_spec.h"

namespace headrace::driver {

/// Looks at each table's files once, as they are now. `runsHere` says that the job will find the same ones.
ir::MeasureTable tableSizes(rt::Options settings, bool runsHere);

}  // namespace headrace::driver
