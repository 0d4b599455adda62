#pragma once

#include <memory>
#include <vector>

#include "codegen/stage_plan.h"
#include "frontend/script.h"
#include "runtime/job_spec.h"

namespace headrace::driver {

struct Job {
  ir::Plan bound;  // before the passes
  codegen::StagePlan stages;
  rt::JobSpec spec;
};

/// Constants that depend on the time zone are folded only for jobs that this process runs. An executable may
/// be given a checkpoint folder when it starts, so it is always planned for one.
enum class RunsIn : uint8_t { AnyProcess, ThisProcess, Executable };

Job planJob(const frontend::BoundJob& bound, RunsIn runsIn = RunsIn::AnyProcess);

/// Takes every statement as far as code that could be compiled, so that all of a script's faults show
/// before any of it runs. Throws ir::Diagnostic.
std::vector<Job> planScript(const std::shared_ptr<const ir::SourceFile>& file, const rt::Options& defines,
                            RunsIn runsIn = RunsIn::AnyProcess);

std::vector<rt::JobSpec> specsOf(const std::vector<Job>& jobs);

}  // namespace headrace::driver
