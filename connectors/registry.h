#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "connectors/options.h"
#include "runtime/connector.h"
#include "runtime/job_spec.h"
#include "runtime/lookup_source.h"

namespace headrace::connectors {

enum class Role : uint8_t { Source, Sink, Lookup };

/// Whether `${...}` in a value is still to be filled in, or is now just text.
enum class Placeholders : uint8_t { Pending, Filled };

/// Puts a table's options into today's spelling and checks them, without touching what they name. A value
/// with a pending `${...}` in it is not checked until it has been filled in and this is called again; that
/// is not allowed in "connector" and "format", on which the generated code depends.
std::optional<OptionFault> checkTable(rt::TableSpec& table, Role role,
                                      Placeholders placeholders = Placeholders::Pending);

/// Whether a checked table takes -U, +U and -D.
bool acceptsUpdates(const rt::TableSpec& table);

/// Its kind, a space, and its path or topic. A checkpoint's table must be at the same one.
std::string placeOf(const rt::TableSpec& table);

/// What a job's checkpoints mean for one of its tables.
struct Continuity {
  /// Tells what this table of this job leaves behind from all else. Empty if the job takes no checkpoints.
  std::string mark;
  /// Tells the table from the others of its script, and is the same even after a start from scratch.
  std::string name;
  /// What rt::Source::position or rt::Sink::position gave.
  std::optional<std::string> position;
  /// From rt::Transaction::describe. Opening the sink commits those that have not been.
  std::vector<std::string> pending;
  /// The job had read nothing, so the position only says where it was to start.
  bool unstarted = false;
  /// The user has chosen the checkpoint, and may have moved or mended its files.
  bool chosen = false;
  /// The user would rather drop a position that no longer serves.
  bool mayStartOver = false;
};

/// What a connector needs to know of the job around it.
struct Surroundings {
  uint32_t parallelism = 1;
  /// 'headrace.source.block-size'. Any size from one byte up gives the same rows.
  size_t blockBytes = 512 << 10;
  /// Show a result as a table. Its rows are encoded as a changelog.
  bool showAsTable = false;
  /// For a sink.
  bool jobEnds = true;
  Continuity continuity = {};
};

/// Each takes a checked table, which outlives what it makes.
absl::StatusOr<std::unique_ptr<rt::Source>> openSource(const rt::TableSpec& table,
                                                       const Surroundings& around);
absl::StatusOr<std::unique_ptr<rt::Sink>> openSink(const rt::TableSpec& table, const Surroundings& around);
absl::StatusOr<std::unique_ptr<rt::LookupSource>> openLookup(const rt::TableSpec& table,
                                                             const Surroundings& around);

}  // namespace headrace::connectors
