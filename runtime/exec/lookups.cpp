#include "runtime/exec/lookups.h"

#include <fmt/core.h>

namespace headrace::rt {

Lookups::Lookups(const JobSpec& spec, const JobCode& code, const Endpoints& endpoints,
                 const RunOptions& options)
    : session_(options.session) {
  for (size_t index = 0; index < spec.lookups.size(); ++index) {
    const LookupSource& source = *endpoints.lookups[index];
    tables_.push_back({spec, source, reinterpret_cast<StageFunction>(code(fmt::format("lookup{}", index))),
                       spec.lookups[index].primaryKey.empty() ? std::nullopt : source.caching(),
                       options.note});
  }
}

absl::Status Lookups::load() {
  for (const LookupCache::Table& table : tables_) {
    whole_.push_back(table.caching ? nullptr : &caches_.emplace_back(table, session_, pool_));
    if (table.caching) continue;
    if (absl::Status status = whole_.back()->fetch(); !status.ok()) return status;
  }
  return absl::OkStatus();
}

void Lookups::beginRun(Frame& frame) {
  for (size_t index = frame.lookups.size(); index < tables_.size(); ++index) {
    const std::lock_guard lock(mutex_);
    frame.lookups.push_back(
        whole_[index] != nullptr ? whole_[index] : &caches_.emplace_back(tables_[index], session_, pool_));
  }
  for (LookupCache* cache : frame.lookups) cache->expire();
}

}  // namespace headrace::rt
