#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/job_spec.h"

// What `headrace compile` appends to the runner. Only the runner that it is appended to ever reads it.
namespace headrace {

struct Package {
  std::vector<rt::JobSpec> jobs;
  /// The -D of the compile command. The executable's own -D override them.
  rt::Options defaults;
  std::string cpu;
  /// The code of all the jobs, a query's once for each format of its result.
  std::string sharedObject;
};

/// What the names of a job's functions begin with.
std::string symbolPrefix(size_t index, const rt::JobSpec& job);

/// The bytes to append, which end with their own size and checksum.
std::string pack(const Package& package);
/// Nothing, unless `executable` ends with a whole package.
std::optional<Package> unpack(std::string_view executable);

struct CpuLevel {
  std::string_view name;
  bool (*available)();
};
/// What --cpu may name, from the least demanding up.
std::span<const CpuLevel> cpuLevels();
std::string_view defaultCpu();

}  // namespace headrace
