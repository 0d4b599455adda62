#pragma once

#include <map>
#include <string>
#include <vector>

#include "codegen/stage_builder.h"

// The columns of a partitioned table of files that are in its folders' names rather than in its records.
namespace headrace::codegen {

/// Other connectors have no folders, and treat partition keys as any column.
ir::Schema folderKeys(const ir::Table& table);
bool isFolderKey(const ir::Table& table, const std::string& column);

/// Converts those that a Scan reads, once for the current block.
class FolderValues {
 public:
  FolderValues(StageBuilder& stage, const ir::Scan& scan);

  bool has(const std::string& column) const { return values_.contains(column); }
  /// Generates the failure for a folder whose name does not fit the column.
  Datum read(const ir::Field& column) const;

 private:
  struct Converted {
    Datum value;
    Bool unfit;
  };

  StageBuilder& stage_;
  ir::Location location_;
  std::map<std::string, Converted> values_;
};

/// Has files left out for which a filter on partition keys alone is not TRUE.
void prunePartitions(StageBuilder& stage, const ir::Scan& scan);

/// Generates a row as connectors/filesystem/folder_sink.cpp takes it.
void writePartitioned(StageBuilder& stage, const ir::Node& sink, const Row& row);

}  // namespace headrace::codegen
