#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/type_kind.h"

// The data half of a compiled job. It holds no addresses, so that it can be stored in an executable.
namespace headrace::rt {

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

struct TableSpec {
  std::string name;
  std::vector<ColumnSpec> columns;  // all physical columns, used or not
  /// Checked, and in today's spelling. "connector" may also be "values" (a VALUES list) or "result".
  Options options;
  /// A sink that gets -U, +U or -D.
  bool updating = false;
};

/// One fused loop. Its function is "stage<N>", and with `drains` it has a second, "drain<N>".
struct StageSpec {
  enum class Input : uint8_t {
    Source,  // blocks of `sources[from]`, on any worker
    Hash,    // rows of channel `from`, on the owner of each one's key group
    Single,  // rows of channel `from`, on one owner
    Merge,   // rows of channel `from`, on any worker
  };
  Input input;
  uint32_t from;
  /// The channel behind each of its output ports. Channel N below sinks.size() is sink N.
  std::vector<uint32_t> outputs;
  /// Hash tables in each of its key groups, and ones that last for one block.
  uint32_t stateTables = 0;
  uint32_t scratchTables = 0;
  /// It emits its state when its input has ended.
  bool drains = false;
};

/// An expression that can fail, as ir::Location prints it.
struct ErrorSite {
  std::string place;
  std::string excerpt;
};

struct JobSpec {
  std::string name;
  std::vector<TableSpec> sources;
  std::vector<TableSpec> sinks;
  std::vector<StageSpec> stages;  // each after the ones that feed it
  uint32_t channels = 0;
  std::vector<ErrorSite> sites;
  /// What SET had set when the job's statement came. These win over -D.
  Options settings;
};

}  // namespace headrace::rt
