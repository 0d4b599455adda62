#pragma once

#include "codegen/formats/readers.h"

// For a table with rt::TableSpec::parts. Its value and its key go through their formats' own readers and
// writers. connectors/kafka/message.h is the other half.
namespace headrace::codegen {

/// Generates the loop over the records in a block's messages. `table` has only the physical columns.
void readMessages(StageBuilder& stage, const ir::Table& table, const std::vector<WantedColumn>& wanted,
                  RecordBody body);

void writeMessage(StageBuilder& stage, const ir::Node& sink, const Row& row);

}  // namespace headrace::codegen
