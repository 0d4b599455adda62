#pragma once

#include "codegen/formats/readers.h"
#include "codegen/stage_builder.h"

namespace headrace::codegen {

struct Encoding {
  /// The sink's table, or a part of its messages.
  const rt::TableSpec& table;
  const ir::Schema& names;
  Ptr encoder;
  std::string_view ending = "";
  /// Bytes to leave free at the start of the room.
  std::optional<Int64> heading = std::nullopt;
};

/// Generates the encoding of a row into room that it takes at the end of the Sink's batch. Gives its end.
Ptr encodeRow(StageBuilder& stage, const ir::Node& sink, const Encoding& encoding, const Row& row);

/// Generates the encoding of a row as one line, in the format of a Sink's table.
void writeRow(StageBuilder& stage, const ir::Node& sink, const Row& row);

}  // namespace headrace::codegen
