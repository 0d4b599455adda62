#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "runtime/job_spec.h"
#include "runtime/values/time_zone.h"

namespace headrace::host {

/// Says what is wrong with a value of SET or -D, if anything is. Any unknown key is allowed, since
/// `${key}` can read it, unless it is a near miss of a known one.
std::optional<std::string> checkSetting(const std::string& key, const std::string& value);

/// Whether `key` is a setting of Flink's that is accepted and does nothing here.
bool hasNoEffect(const std::string& key);

/// Whether a setting is built into a job's code, so that an executable cannot be given another value.
bool shapesCode(const std::string& key);

/// Nothing if 'table.local-time-zone' names no zone.
std::optional<rt::TimeZone> zoneOf(const rt::Options& settings);

/// Paths are empty if they are not set.
struct CheckpointSettings {
  std::string folder;
  std::string savepointsFolder;
  std::string startFrom;
  uint32_t retained;
  bool mayDropState;

  bool areUsed() const { return !folder.empty() || !startFrom.empty(); }
  bool operator==(const CheckpointSettings&) const = default;
};

/// What checked settings ask of a running job.
struct RunSettings {
  uint32_t parallelism;
  uint32_t keyGroups;
  std::optional<size_t> blockBytes;
  rt::TimeZone zone;
  bool batch;
  /// Later statements wait even for a job whose input never ends.
  bool synchronous;
  std::optional<std::chrono::milliseconds> commitInterval;
  std::optional<std::chrono::milliseconds> watermarkInterval;
  std::optional<std::chrono::milliseconds> idleTimeout;
  std::optional<uint64_t> memoryBudget;
  CheckpointSettings checkpoints;
};
RunSettings readRunSettings(const rt::Options& settings);

}  // namespace headrace::host
