#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "connectors/program/program.h"
#include "frontend/script.h"

struct headrace::ir::ProgramEnd {
  /// A source's packed rows.
  std::vector<connectors::PackedBlock> rows;
  /// A sink's taker of packed rows. It gives false when it wants no more. What it throws fails the job.
  std::function<bool(std::string_view)> take;
};

// All that the API needs in order to run something. tools/library defines it. A fault in a job's plan or
// settings is an ir::Diagnostic, and any other a JobExecutionException.
namespace headrace::table::engine {

/// What the jobs of one environment know of each other.
struct Program;

class OpenedJob {
 public:
  virtual ~OpenedJob() = default;

  /// Runs it to its end, on this thread and others.
  virtual void run() = 0;
  /// From any thread.
  virtual void stop() = 0;
};

/// Checks the job, opens its tables and compiles it. `program` starts as null, and is the same for all jobs
/// of one environment.
std::unique_ptr<OpenedJob> open(const frontend::BoundJob& bound, std::shared_ptr<Program>& program);

/// `form` is as for `headrace explain --emit`.
std::string explain(const frontend::BoundJob& bound, std::string_view form);

struct Parallelism {
  int threads;
  int keyGroups;
};
Parallelism parallelismOf(const frontend::Settings& settings);

/// Writes whole lines to standard output. False when its reader has gone away.
bool print(std::string_view lines);

}  // namespace headrace::table::engine
