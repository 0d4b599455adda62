#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/declare.h"
#include "runtime/exec/frame.h"
#include "runtime/job_spec.h"
#include "runtime/lookup_source.h"

namespace headrace::rt {

/// The rows that a lookup join has found, by key: the whole table, which all workers share, or one worker's
/// recent keys. It is no state, since it can be read again.
class LookupCache {
 public:
  /// The generated reader of a table, and what it needs of the job. These outlive the cache.
  struct Table {
    const JobSpec& job;
    const LookupSource& source;
    StageFunction fill;
    std::optional<LookupSource::Caching> caching;
    std::function<void(const std::string&)> note;
  };

  LookupCache(const Table& table, const Session& session, PagePool& pool);

  /// Adds the rows for `key`, which it then clears; without a key, all of them.
  absl::Status fetch();
  /// Forgets all once the first of it has outlived its time. For the start of a run.
  void expire();

  KeyGroup rows;
  const bool isWhole;
  std::vector<std::string> key;
  uint64_t hashOfKey = 0;

 private:
  absl::Status read(Source& source);

  const Table& table_;
  Frame frame_;
  int64_t oldest_ = 0;
};

HEADRACE_INTRINSIC inline LookupCache& lookupCache(Frame& frame, uint32_t index) {
  return *frame.lookups[index];
}
HEADRACE_INTRINSIC inline KeyGroup& cachedRows(LookupCache& cache) { return cache.rows; }
HEADRACE_INTRINSIC inline bool isWhole(const LookupCache& cache) { return cache.isWhole; }
/// A connector may give rows of other keys too, which the cache may hold already.
HEADRACE_INTRINSIC inline bool wantsRow(const LookupCache& cache, uint64_t hash) {
  return cache.isWhole || hash == cache.hashOfKey;
}

HEADRACE_INTRINSIC void addToLookupKey(LookupCache& cache, const char* data, size_t size);
/// False leaves an error in the context.
HEADRACE_INTRINSIC bool fetchKey(LookupCache& cache, Context& context, uint64_t hash);

}  // namespace headrace::rt
