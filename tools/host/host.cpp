#include "tools/host/host.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <mutex>
#include <set>
#include <system_error>
#include <thread>

#include "connectors/console.h"
#include "connectors/io.h"
#include "connectors/registry.h"
#include "runtime/exec/job.h"
#include "tools/host/prepare.h"
#include "tools/host/progress.h"
#include "tools/host/settings.h"
#include "tools/host/signals.h"

namespace headrace::host {
namespace {

constexpr std::string_view kOutOfMemory =
    "headrace: error: out of memory; a job holds all of its state, such as every group of a GROUP BY, in "
    "memory\n";

void say(std::string line) {
  if (!line.ends_with('\n')) line += '\n';
  connectors::writeLines(connectors::Console::Error, line).IgnoreError();
}

// An allocation that fails beneath generated code cannot be caught, and ends up here.
void explainRunningOutOfMemory() {
  static const std::terminate_handler kBefore = std::set_terminate([] {
    try {
      if (const std::exception_ptr thrown = std::current_exception()) std::rethrow_exception(thrown);
    } catch (const std::bad_alloc&) {
      static std::mutex first;  // other threads are likely to follow
      first.lock();
      connectors::writeAll(STDERR_FILENO, kOutOfMemory, "").IgnoreError();
      ::_exit(kExitFault);
    } catch (...) {
      kBefore();
    }
    kBefore();
  });
}

absl::Status withinResources(const std::function<absl::Status()>& work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("out of memory");
  } catch (const std::system_error& error) {
    return fault(fmt::format("cannot start a thread: {}; try a lower 'parallelism.default'", error.what()));
  }
}

void noteSettingsWithNoEffect(std::span<const rt::JobSpec> jobs) {
  std::set<std::string> keys;
  for (const rt::JobSpec& job : jobs) {
    for (const auto& [key, value] : job.settings) {
      if (hasNoEffect(key)) keys.insert(key);
    }
  }
  std::string list;
  for (const std::string& key : keys) list += fmt::format("{}'{}'", list.empty() ? "" : ", ", key);
  if (!keys.empty())
    say(fmt::format("headrace: note: {} {} no effect here", list, keys.size() == 1 ? "has" : "have"));
}

bool readsStandardInput(const rt::TableSpec& table) {
  const std::optional<std::string> path = connectors::textOption(table.options, "path");
  return path == "-" || path == "/dev/stdin";
}

// A job with its tables open and its code loaded.
struct OpenJob {
  OpenJob(const rt::JobSpec& spec, rt::JobControl& control)
      : spec(spec), control(control), settings(readRunSettings(spec.settings)) {}
  // Last first, since a sink may write into a folder that an earlier one made and will remove.
  ~OpenJob() {
    while (!endpoints.sinks.empty()) endpoints.sinks.pop_back();
  }

  absl::Status openSources(const connectors::Surroundings& around) {
    for (const rt::TableSpec& table : spec.sources) {
      auto source = connectors::openSource(table, around);
      if (!source.ok()) return source.status();
      if (!(*source)->bounded() && settings.batch) {
        return fault(
            fmt::format("table '{}' never ends, so batch mode cannot read it; bound it, as with "
                        "'number-of-rows', or use streaming mode",
                        table.name));
      }
      bounded = bounded && (*source)->bounded();
      const std::optional<uint64_t> size = (*source)->size();
      inputSize = inputSize && size ? std::optional(std::max(*inputSize + *size, *size)) : std::nullopt;
      endpoints.sources.push_back(*std::move(source));
    }
    return absl::OkStatus();
  }

  absl::Status openSinks(const connectors::Surroundings& around) {
    for (const rt::TableSpec& table : spec.sinks) {
      auto sink = connectors::openSink(table, around);
      if (!sink.ok()) return sink.status();
      endpoints.sinks.push_back(*std::move(sink));
    }
    return absl::OkStatus();
  }

  absl::Status run(rt::Clock clock) {
    const bool typedInput =
        std::ranges::any_of(spec.sources, readsStandardInput) && ::isatty(STDIN_FILENO) != 0;
    std::optional<ProgressLine> progress;
    if (bounded && !typedInput && ::isatty(STDERR_FILENO) != 0) progress.emplace(control, inputSize);
    const rt::RunOptions options{
        .parallelism = settings.parallelism,
        .keyGroups = settings.keyGroups,
        .session = {settings.zone, clock, settings.batch ? std::optional(clock()) : std::nullopt},
        .note = say};
    return rt::runJob(spec, code, endpoints, options, control);
  }

  const rt::JobSpec& spec;
  rt::JobControl& control;
  RunSettings settings;
  rt::JobCode code;
  rt::Endpoints endpoints;
  bool bounded = true;
  std::optional<uint64_t> inputSize = 0;
};

class ScriptRun {
 public:
  ScriptRun(size_t jobs, const HostOptions& options, const CodeLoader& load)
      : options_(options), load_(load), controls_(jobs), signals_(controls_) {}
  ~ScriptRun() {
    signals_.stopAll();
    awaitBackground();
  }

  int run(std::span<const rt::JobSpec> jobs) {
    record(withinResources([&] { return runInOrder(jobs); }));
    awaitBackground();
    if (failure_.ok()) return interrupted_ ? kExitInterrupted : 0;
    say(absl::IsResourceExhausted(failure_) ? std::string(kOutOfMemory) : std::string(failure_.message()));
    return kExitFault;
  }

 private:
  absl::Status runInOrder(std::span<const rt::JobSpec> jobs) {
    // All of them first, so that a missing -D is not found after half of the script has had its effect.
    for (const rt::JobSpec& job : jobs) {
      absl::StatusOr<rt::JobSpec> prepared = prepareJob(job, options_);
      if (!prepared.ok()) return prepared.status();
      jobs_.push_back(*std::move(prepared));
    }
    noteSettingsWithNoEffect(jobs_);
    for (size_t index = 0; index < jobs_.size(); ++index) HEADRACE_TRY(start(index));
    return absl::OkStatus();
  }

  absl::Status start(size_t index) {
    if (controls_[index].stop) return absl::AbortedError("");
    auto job = std::make_unique<OpenJob>(jobs_[index], controls_[index]);
    connectors::Surroundings around{.parallelism = job->settings.parallelism};
    around.blockBytes = job->settings.blockBytes.value_or(around.blockBytes);
    around.showAsTable = options_.output.empty() ? ::isatty(STDOUT_FILENO) != 0 : options_.output == "table";

    // A missing input is found before any time goes into compiling, and no folder is made until that is done.
    HEADRACE_TRY(job->openSources(around));
    job->code = load_(index, job->spec, job->inputSize);
    HEADRACE_TRY(job->openSinks(around));

    if (job->bounded || job->settings.synchronous || index + 1 == jobs_.size())
      return job->run(options_.clock);
    background_.emplace_back(
        [this, job = std::move(job)] { record(withinResources([&] { return job->run(options_.clock); })); });
    return absl::OkStatus();
  }

  void record(const absl::Status& outcome) {
    if (outcome.ok()) return;
    signals_.stopAll();
    const std::lock_guard lock(mutex_);
    if (absl::IsAborted(outcome)) {
      interrupted_ = true;
    } else {
      failure_.Update(outcome);
    }
  }

  void awaitBackground() {
    for (; !background_.empty(); background_.pop_back()) background_.back().join();
  }

  const HostOptions& options_;
  const CodeLoader& load_;
  std::vector<rt::JobSpec> jobs_;
  std::vector<rt::JobControl> controls_;
  StopOnSignal signals_;
  std::vector<std::thread> background_;
  std::mutex mutex_;
  absl::Status failure_;  // the first
  bool interrupted_ = false;
};

}  // namespace

void occupyStandardStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

int runJobs(std::span<const rt::JobSpec> jobs, const HostOptions& options, const CodeLoader& load) {
  explainRunningOutOfMemory();
  return ScriptRun(jobs.size(), options, load).run(jobs);
}

}  // namespace headrace::host
