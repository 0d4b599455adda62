#pragma once

#include "codegen/stage_builder.h"

// A connector offers a metadata column by declaring "$READ_METADATA connector key", which takes its decoder,
// and "$WRITE_METADATA connector key", which takes the sink's batch and a value that is not NULL.
namespace headrace::codegen {

/// With just the columns that a record holds: nor do partition keys stay.
ir::Table withoutMetadata(const ir::Table& table);

/// Refuses a metadata column that the stage's source does not offer, whether or not it is read.
void checkReadableMetadata(const StageBuilder& stage, const ir::Table& table);
/// Generates a metadata column of the current record. `column` has the type that the table declares.
Datum readMetadata(StageBuilder& stage, const ir::Table& table, const ir::Field& column);

/// Refuses a metadata column that the Sink's connector does not take.
void checkWritableMetadata(const StageBuilder& stage, const ir::Node& sink);
/// Generates the writing of a row's metadata columns, and gives its other columns.
Datums writeMetadata(StageBuilder& stage, const ir::Node& sink, const Datums& columns);

}  // namespace headrace::codegen
