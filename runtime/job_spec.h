#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/type_kind.h"
#include "runtime/state_spec.h"

// The data half of a compiled job. It holds no addresses, so that it can be stored in an executable.
namespace headrace::rt {

constexpr uint32_t kMostKeyGroups = 32'768;

using Options = std::map<std::string, std::string>;

struct ColumnSpec {
  std::string name;
  TypeKind kind;
  std::string typeName;  // "DECIMAL(10, 2)"
  int32_t precision;
  int32_t scale;
  bool nullable;
  std::vector<ColumnSpec> fields;  // as ir::Type::fields
};

struct MessagePart;

struct TableSpec {
  std::string name;
  std::vector<ColumnSpec> columns;  // all physical columns, used or not
  /// Checked, and in today's spelling. "connector" may also be "values" (a VALUES list) or "result".
  Options options;
  /// A sink that gets -U, +U or -D.
  bool updating = false;
  /// The keys of its metadata columns, which are not among `columns`.
  std::vector<std::string> metadata;
  /// For a checked table whose rows are messages: their value, and then any key.
  std::vector<MessagePart> parts;
  /// Places in `columns`.
  std::vector<uint32_t> primaryKey;
  /// The columns whose values are in the names of folders, and so not among `columns`.
  std::vector<ColumnSpec> partitionKeys;
  /// As in ir::Table.
  bool overwrite = false;
  std::vector<std::string> fixedPartition;
  std::string hint;
};

struct MessagePart {
  /// What the table's options for this part begin with: "key.", "value." or nothing.
  std::string prefix;
  /// Places in the table's columns.
  std::vector<uint32_t> columns;
  /// What the part's format sees: those columns, and those options without the prefix.
  TableSpec table;
};

/// One fused loop. Its function is "stage<N>", with "drain<N>" if it drains and "fire<N>" if it sets timers.
///
/// A stage with two inputs has key groups for the rows of each. When one input ends, those of the other are
/// drained and freed, unless the stage has a clock.
struct StageSpec {
  enum class Input : uint8_t {
    Source,  // blocks of `source`, on any worker
    Hash,    // rows of `inputs`, on the owner of each one's key group
    Single,  // rows of `inputs`, on one owner
    Merge,   // rows of `inputs`, on any worker
  };
  /// What it emits when its input has ended, a few thousand in each wave. See KeyGroup::arrivals.
  enum class Drain : uint8_t { Nothing, Arrivals, SortedItems };
  enum class Clock : uint8_t { Event, Processing };

  Input input;
  uint32_t source = 0;
  /// The channels that it reads, and the one behind each of its output ports. Channel N below sinks.size() is
  /// sink N.
  std::vector<uint32_t> inputs;
  std::vector<uint32_t> outputs;
  /// Hash tables in each of its key groups, and ones that last for one block.
  uint32_t stateTables = 0;
  uint32_t scratchTables = 0;
  Drain drains = Drain::Nothing;
  /// It is a LIMIT, and so ends even if its input does not.
  bool limits = false;
  /// It reads a table whose watermark something needs.
  bool hasWatermark = false;
  /// Whose watermark it reads and fires its timers by, and how far behind that it passes the watermark on.
  std::optional<Clock> clock;
  bool fires = false;
  int64_t holdsBack = 0;
  /// It has "prune<N>", which is satisfied by a block whose partition has no row that passes its filters.
  bool prunes = false;
  /// For a stage that keeps any.
  std::optional<StateSpec> state;
};

/// An expression that can fail, as ir::Location prints it.
struct ErrorSite {
  std::string place;
  std::string excerpt;
};

struct JobSpec {
  std::string name;
  std::vector<TableSpec> sources;
  /// Sources that are read to their ends, one after another, before the rest take turns.
  std::vector<uint32_t> readFirst;
  std::vector<TableSpec> sinks;
  /// The tables of lookup joins. The function "lookup<N>" reads a block of one into its cache.
  std::vector<TableSpec> lookups;
  std::vector<StageSpec> stages;  // each after the ones that feed it
  uint32_t channels = 0;
  std::vector<ErrorSite> sites;
  /// What SET had set when the job's statement came. These win over -D.
  Options settings;
  /// Of what it computes. Empty unless it was planned for checkpoints.
  std::string fingerprint;
};

}  // namespace headrace::rt
