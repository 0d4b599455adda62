#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "connectors/registry.h"
#include "runtime/exec/job.h"
#include "tools/host/checkpoints.h"
#include "tools/host/settings.h"

// One job, from opening its tables to its end. It leaves the process alone, so a library can use it.
namespace headrace::host {

/// Writes a line to standard error.
void say(std::string line);

/// Says which settings of these prepared jobs do less here than in Flink, once in the life of the process.
void noteSettings(std::span<const rt::JobSpec> jobs);

/// Turns the lack of memory or of threads into a status.
absl::Status withinResources(const std::function<absl::Status()>& work);

struct OpenJob {
  /// `spec` has been prepared. Both outlive this. `slot` may be null.
  OpenJob(const rt::JobSpec& spec, rt::JobControl& control, std::shared_ptr<JobSlot> slot = nullptr);
  ~OpenJob();

  /// Gives the code for input of this size, which is nothing when it is unknown.
  using Loader = std::function<rt::JobCode(std::optional<uint64_t> inputSize)>;
  /// Opens each table whose place in `endpoints` is still empty, and loads the code.
  absl::Status open(const Loader& load, bool showAsTable = false);
  absl::Status run(rt::Clock clock);

  connectors::Continuity continuityOf(connectors::Role role, size_t index) const;
  /// An earlier process has run it to its end.
  bool hadFinished() const;

  const rt::JobSpec& spec;
  rt::JobControl& control;
  const std::shared_ptr<JobSlot> slot;
  RunSettings settings;
  rt::JobCode code;
  rt::Endpoints endpoints;
  bool bounded = true;
  std::optional<uint64_t> inputSize = 0;

 private:
  absl::Status openSources(connectors::Surroundings around);
  absl::Status openSinks(connectors::Surroundings around);
  void announceRecovery() const;
};

}  // namespace headrace::host
