#pragma once

#include "codegen/formats/readers.h"

// The generated half of the text formats. connectors::TextDecoder is the other half.
namespace headrace::codegen {

void readCsv(StageBuilder& stage, const ir::Table& table, RecordBody body);
/// For JSON and raw lines, whose decoders give each value's span.
void readSpans(StageBuilder& stage, const ir::Table& table, RecordBody body);

}  // namespace headrace::codegen
