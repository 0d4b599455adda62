#pragma once

#include <absl/status/status.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "runtime/connector.h"
#include "runtime/exec/job_code.h"
#include "runtime/job_spec.h"
#include "runtime/lookup_source.h"
#include "runtime/session.h"

namespace headrace::rt {

/// One for each of a JobSpec's sources, sinks and lookups.
struct Endpoints {
  std::vector<std::unique_ptr<Source>> sources;
  std::vector<std::unique_ptr<Sink>> sinks;
  std::vector<std::unique_ptr<LookupSource>> lookups;
};

struct WatermarkRules {
  /// How far event time must rise before the watermark follows, while there are rows to read.
  std::chrono::milliseconds interval{200};
  /// How long the watermark waits for a silent file or partition; zero is for ever.
  std::chrono::milliseconds idleTimeout{0};
};

struct Checkpointing;

struct RunOptions {
  uint32_t parallelism = 1;
  uint32_t keyGroups = 128;
  /// Between checkpoints, or else between the commits of a job whose input never ends.
  std::chrono::milliseconds commitInterval{10'000};
  std::function<WatermarkRules(const TableSpec&)> watermarkRules = [](auto&) { return WatermarkRules(); };
  /// Each thread works with a copy.
  Session session;
  /// Gets each remark that is no failure, such as the count of ignored records.
  std::function<void(const std::string&)> note;
  /// In bytes, for the whole process. By default it follows from the machine.
  std::optional<uint64_t> memoryBudget;
  /// May be null.
  Checkpointing* checkpointing = nullptr;

  /// Whether checkpoints are taken on the way. A batch job records only that it has finished.
  bool savesState() const;
};

/// What other threads, and signal handlers, share with a running job.
struct JobControl {
  std::atomic<bool> stop = false;
  std::atomic<uint64_t> bytesRead = 0;
  std::atomic<uint64_t> rowsWritten = 0;
};

/// Whether a job is bounded: no row of an endless source reaches a sink but through a LIMIT.
bool endsByItself(const JobSpec& spec, const Endpoints& endpoints);

/// Runs a job to its end, on this thread and `parallelism - 1` more, and commits its sinks.
/// After `stop`, a bounded job gives absl::AbortedError, and commits nothing unless it saves its state; an
/// unbounded one commits what it has read and gives OK. Any other status holds a whole report, "place: error:
/// cause".
absl::Status runJob(const JobSpec& spec, const JobCode& code, Endpoints& endpoints, const RunOptions& options,
                    JobControl& control);

}  // namespace headrace::rt
