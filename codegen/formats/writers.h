#pragma once

#include "codegen/formats/readers.h"
#include "codegen/stage_builder.h"

namespace headrace::codegen {

/// Generates the encoding of a row as one line, in the format of a Sink's table.
void writeRow(StageBuilder& stage, const ir::Node& sink, const Row& row);

}  // namespace headrace::codegen
