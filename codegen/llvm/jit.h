#pragma once

#include <string>
#include <vector>

#include "runtime/exec/job_code.h"

namespace headrace::codegen {

/// Links object code into this process.
rt::JobCode loadObjects(const std::vector<std::string>& objects);

}  // namespace headrace::codegen
