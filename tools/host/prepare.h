#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <string_view>

#include "runtime/job_spec.h"
#include "tools/host/host.h"

namespace headrace::host {

/// "headrace: error: cause", for a fault that has no place.
absl::Status fault(std::string_view cause);

/// Replaces each `${name}` by that setting and each `${env:NAME}` by that environment variable, in one
/// pass. The status of one that is not set holds only the cause.
absl::StatusOr<std::string> fillIn(std::string_view value, const rt::Options& settings);

/// The job as it will run: -D beneath its own settings, its options filled in and checked again, and its
/// result's format chosen.
absl::StatusOr<rt::JobSpec> prepareJob(rt::JobSpec job, const HostOptions& options);

}  // namespace headrace::host
