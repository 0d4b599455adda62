#include "tools/host/host.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>

#include "base/io.h"
#include "tools/host/open_job.h"
#include "tools/host/prepare.h"
#include "tools/host/progress.h"
#include "tools/host/signals.h"

namespace headrace::host {
namespace {

constexpr std::string_view kOutOfMemory =
    "headrace: error: out of memory; a job holds all of its state, such as every group of a GROUP BY, in "
    "memory\n";

// An allocation that fails beneath generated code cannot be caught, and ends up here.
void explainRunningOutOfMemory() {
  static const std::terminate_handler kBefore = std::set_terminate([] {
    try {
      if (const std::exception_ptr thrown = std::current_exception()) std::rethrow_exception(thrown);
    } catch (const std::bad_alloc&) {
      static std::mutex first;  // other threads are likely to follow
      first.lock();
      writeAll(STDERR_FILENO, kOutOfMemory, "").IgnoreError();
      ::_exit(kExitFault);
    } catch (...) {
      kBefore();
    }
    kBefore();
  });
}

bool readsStandardInput(const rt::TableSpec& table) {
  const std::optional<std::string> path = connectors::textOption(table.options, "path");
  return path == "-" || path == "/dev/stdin";
}

absl::Status runWithProgress(OpenJob& job, rt::Clock clock) {
  const bool typedInput =
      std::ranges::any_of(job.spec.sources, readsStandardInput) && ::isatty(STDIN_FILENO) != 0;
  std::optional<ProgressLine> progress;
  if (job.bounded && !typedInput && ::isatty(STDERR_FILENO) != 0)
    progress.emplace(job.control, job.inputSize);
  return job.run(clock);
}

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
    if (failure_.ok()) failure_ = announceSavepoints();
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
    noteSettings(jobs_);
    auto slots = checkpoints_.assign(jobs_, /*all=*/true);
    if (!slots.ok()) return slots.status();
    slots_ = *std::move(slots);
    for (size_t index = 0; index < jobs_.size(); ++index) HEADRACE_TRY(start(index));
    return absl::OkStatus();
  }

  absl::Status announceSavepoints() {
    std::vector<CheckpointSettings> announced;
    for (size_t index = 0; index < slots_.size(); ++index) {
      const RunSettings all = readRunSettings(jobs_[index].settings);
      const CheckpointSettings& settings = all.checkpoints;
      if (all.batch || !slots_[index] || *slots_[index]->finished || !controls_[index].stop ||
          std::ranges::count(announced, settings) != 0)
        continue;
      HEADRACE_TRY(checkpoints_.announceSavepoint(announced.emplace_back(settings)));
    }
    return absl::OkStatus();
  }

  absl::Status start(size_t index) {
    if (controls_[index].stop) return absl::AbortedError("");
    auto job = std::make_unique<OpenJob>(jobs_[index], controls_[index], slots_[index]);
    HEADRACE_TRY(
        job->open([&](std::optional<uint64_t> inputSize) { return load_(index, job->spec, inputSize); },
                  options_.output.empty() ? ::isatty(STDOUT_FILENO) != 0 : options_.output == "table"));
    if (job->bounded || job->settings.synchronous || index + 1 == jobs_.size())
      return runWithProgress(*job, options_.clock);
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
  Checkpoints checkpoints_;
  std::vector<std::shared_ptr<JobSlot>> slots_;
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
