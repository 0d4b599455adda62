#pragma once

#include "codegen/stage_builder.h"

// OVER in streaming mode. over.cpp has the batch one, and chooses.
namespace headrace::codegen {

void consumeOnClock(StageBuilder& stage, const ir::Node& node, const Row& row);
void consumeChange(StageBuilder& stage, const ir::Node& node, const Row& row);

}  // namespace headrace::codegen
