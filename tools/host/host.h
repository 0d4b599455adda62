#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/exec/job_code.h"
#include "runtime/job_spec.h"
#include "runtime/session.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

// Runs a script's compiled jobs as a command: what `headrace run` and a compiled executable share.
namespace headrace::host {

constexpr int kExitFault = 1;
constexpr int kExitUsage = 2;
constexpr int kExitInterrupted = 130;

struct HostOptions {
  rt::Options defines;  // -D
  std::string output;   // --output; empty for a table on a terminal and a changelog elsewhere
  rt::Clock clock = rt::systemClock;
};

void addDefineFlag(CLI::App& command, rt::Options& defines);
void addOutputFlag(CLI::App& command, std::string& output);

/// Reads a compiled job's command line. Gives an exit status when there is nothing more to do.
std::optional<int> parseJobCommand(int argc, char** argv, HostOptions& options);

/// Call it first. Otherwise a file could take the number of a closed stream, and get what was meant for that.
void occupyStandardStreams();

/// The values of a "result" sink's "format", on which its generated code depends.
std::span<const std::string> resultFormats();

/// Gives the code of job `index`. `job` is that job as it is about to run, with the options filled in and
/// -D merged into its settings. `inputSize` is nothing when some input's size is unknown.
using CodeLoader =
    std::function<rt::JobCode(size_t index, const rt::JobSpec& job, std::optional<uint64_t> inputSize)>;

/// Runs the jobs in order, reports to standard error, and gives the exit status. It handles SIGINT and
/// SIGTERM meanwhile. What `load` throws is passed on, once the running jobs have been stopped.
int runJobs(std::span<const rt::JobSpec> jobs, const HostOptions& options, const CodeLoader& load);

}  // namespace headrace::host
