#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// Lists the members of a struct that is kept in a checkpoint, in their stored order.
#define HEADRACE_STORED(...)         \
  template <class Archive>           \
  void serialize(Archive& archive) { \
    archive(__VA_ARGS__);            \
  }

namespace headrace::rt {

/// Where an entry holds its columns, so that it can be rearranged for a plan that needs fewer of them.
struct EntryLayout {
  struct Field {
    /// Places in StateSpec::columns. Those that share their bytes come and go together.
    std::vector<uint32_t> columns;
    uint32_t offset = 0;
    uint32_t size = 0;

    HEADRACE_STORED(columns, offset, size)
  };
  enum class Holder : uint8_t { None, List, Map };

  uint32_t size = 0;
  /// By offset. What lies between them is the operator's own, and keeps its order.
  std::vector<Field> fields;
  /// The list or ordered map that it holds, if any.
  Holder holder = Holder::None;
  uint32_t holderOffset = 0;

  HEADRACE_STORED(size, fields, holder, holderOffset)
};

/// What one stage's state means. See ir/state_names.h.
struct StateSpec {
  /// For the entries of one input's first table, and for the items that they hold.
  struct Entries {
    EntryLayout entry;
    EntryLayout item;

    HEADRACE_STORED(entry, item)
  };

  /// "the GROUP BY at job.sql:4:1"
  std::string label;
  /// The rest is empty unless the job was planned for checkpoints.
  std::string name;
  std::string shape;
  std::vector<std::string> columns;
  std::vector<std::string> predicates;
  /// By input. Empty if the columns cannot be rearranged.
  std::vector<Entries> entries;
  /// It holds the bounds of windows in the session's time zone.
  bool isLocal = false;

  HEADRACE_STORED(label, name, shape, columns, predicates, entries, isLocal)
};

}  // namespace headrace::rt
