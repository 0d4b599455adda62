#pragma once

#include "codegen/stage_builder.h"

namespace headrace::codegen {

/// Generates the loop over the rows that have crossed a stage's exchanges. `body` runs while generating,
/// once for each of them.
void forEachPackedRow(StageBuilder& stage, std::span<const ir::Node* const> exchanges,
                      absl::FunctionRef<void(int input, const Row& row)> body);

}  // namespace headrace::codegen
