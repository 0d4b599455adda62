#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <vector>

#include "runtime/checkpoint/format.h"
#include "runtime/checkpoint/job_folder.h"
#include "runtime/job_spec.h"
#include "runtime/values/time_zone.h"

namespace headrace::rt {

/// A job's tables, by their names and places, in the order of its JobSpec.
struct JobTables {
  std::vector<stored::Table> sources;
  std::vector<stored::Table> sinks;
};

/// A checkpoint, and which of its parts serves each part of the job that starts from it.
struct Recovery {
  struct Rules {
    /// The user has named the checkpoint, so its tables may have moved.
    bool named = false;
    bool mayDropState = false;
    TimeZone zone = {};
  };

  /// Refuses if something that the checkpoint holds would be lost, and says what.
  static absl::StatusOr<Recovery> plan(JobFolder folder, stored::Checkpoint checkpoint, const JobSpec& job,
                                       const JobTables& tables, Rules rules);

  const stored::Source* source(size_t index) const {
    return sources[index] ? &checkpoint.sources[*sources[index]] : nullptr;
  }
  const stored::Table* sink(size_t index) const {
    return sinks[index] ? &checkpoint.sinks[*sinks[index]] : nullptr;
  }
  const stored::State* state(size_t stage) const {
    return states[stage] ? &checkpoint.states[*states[stage]] : nullptr;
  }

  JobFolder folder;
  stored::Checkpoint checkpoint;
  Rules rules;
  /// Places in the checkpoint, by source, sink and stage. Nothing for what starts afresh.
  std::vector<std::optional<size_t>> sources = {};
  std::vector<std::optional<size_t>> sinks = {};
  std::vector<std::optional<size_t>> states = {};
  /// What starts empty and what is dropped, for the user.
  std::vector<std::string> notes = {};
};

/// In one winter and one summer. The system's zone has no name to go by.
std::vector<int32_t> zoneOffsets(const TimeZone& zone);

constexpr std::string_view kDropStateSetting = "execution.state-recovery.ignore-unclaimed-state";

}  // namespace headrace::rt
