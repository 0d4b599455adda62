#pragma once

#include <string>

#include "codegen/formats/readers.h"

// The generated half of the text formats. connectors::TextDecoder is the other half.
namespace headrace::codegen {

struct TextInput {
  Ptr decoder;
  std::string format;
  size_t columns;  // read or not
  ir::Location location;
  /// False for records that belong to the input row under way, as a message's key does.
  bool beginsRows = true;
};

/// Generates the loop over the records that the decoder has left.
void readText(StageBuilder& stage, const TextInput& input, RecordBody body);

}  // namespace headrace::codegen
