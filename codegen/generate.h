#pragma once

#include <string>

#include "codegen/llvm/module.h"
#include "codegen/stage_plan.h"

namespace headrace::codegen {

/// The LLVM IR of a job, whose functions are named `symbolPrefix`, then as rt::StageSpec says.
///
/// `job` is what `plan` describes, with its tables checked. Of their options only "connector" and "format"
/// shape the code. What the code needs of the runtime is filled in: tables of state, drains, error sites.
Module generate(const StagePlan& plan, rt::JobSpec& job, const std::string& symbolPrefix = "");

}  // namespace headrace::codegen
