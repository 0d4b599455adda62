#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "runtime/connector.h"

namespace headrace::rt {

/// What a connector offers to a lookup join. Its rows go through the same generated reader as a scan's, into
/// a cache that the join probes with no call.
class LookupSource {
 public:
  /// How much each thread keeps of what it has found.
  struct Caching {
    uint64_t mostKeys;
    std::optional<std::chrono::milliseconds> lifetime;
  };

  virtual ~LookupSource() = default;

  /// Nothing if it cannot find rows by key. The whole table is then read when the job starts.
  virtual std::optional<Caching> caching() const { return std::nullopt; }
  /// A bounded source with at least the rows that have these values, cast to STRING, in the columns of the
  /// table's `primaryKey`, which here are those that the join looks up. No values mean the whole table.
  /// Called by many threads at once.
  virtual absl::StatusOr<std::unique_ptr<Source>> find(std::span<const std::string> key) const = 0;
};

}  // namespace headrace::rt
