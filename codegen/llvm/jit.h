#pragma once

#include <string>

#include "runtime/exec/job_code.h"

namespace headrace::codegen {

/// Links object code into this process.
rt::JobCode loadObject(const std::string& object);

}  // namespace headrace::codegen
