#pragma once

#include "codegen/formats/readers.h"

// The rows of a table that a program fills or takes. connectors/program/program.h describes their bytes.
namespace headrace::codegen {

void readPacked(StageBuilder& stage, const ir::Table& table, RecordBody body);
void writePacked(StageBuilder& stage, const ir::Node& sink, const Row& row);

}  // namespace headrace::codegen
