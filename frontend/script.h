#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "ir/plan.h"

namespace headrace::frontend {

/// Values of SET, and of -D with no location.
using Settings = std::map<std::string, ir::Option>;

/// A statement that moves rows, with the settings in force at that point of the script.
struct BoundJob {
  ir::Plan plan;
  Settings settings;
  /// The statement is an EXPLAIN of the job, which is not to run.
  bool onlyExplains = false;
};

/// Parses and binds a whole script, so that a fault in its last line shows before its first job runs.
std::vector<BoundJob> bindScript(const std::shared_ptr<const ir::SourceFile>& file, Settings initial);

/// The script's syntax tree, for `explain --emit ast`.
std::string printSyntaxTree(const std::shared_ptr<const ir::SourceFile>& file);

}  // namespace headrace::frontend
