#pragma once

#include <deque>
#include <mutex>
#include <vector>

#include "runtime/exec/job.h"
#include "runtime/exec/lookup_cache.h"

namespace headrace::rt {

/// The caches of a job's lookup joins.
class Lookups {
 public:
  Lookups(const JobSpec& spec, const JobCode& code, const Endpoints& endpoints, const RunOptions& options);

  /// Reads the tables that are held whole.
  absl::Status load();
  /// Gives a worker its caches, for one run.
  void beginRun(Frame& frame);

 private:
  const Session& session_;
  std::vector<LookupCache::Table> tables_;
  PagePool pool_;
  std::mutex mutex_;
  std::deque<LookupCache> caches_;
  std::vector<LookupCache*> whole_;  // by table; null for one that is found by key
};

}  // namespace headrace::rt
