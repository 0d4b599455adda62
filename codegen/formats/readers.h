#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "codegen/stage_builder.h"

namespace headrace::codegen {

/// A column or ROW field that the query reads, and where it is among all that the table declares.
struct WantedColumn {
  ir::Field field;  // a ROW has only the fields that are read
  uint32_t index;   // among its siblings
  uint32_t node;    // depth first from 1, as in connectors::TextDecoder
  std::vector<WantedColumn> children;
};

std::vector<WantedColumn> locateColumns(const ir::Schema& wanted, const ir::Schema& declared);

/// Generates the conversion of one column of the current record.
using ReadColumn = std::function<Datum(const WantedColumn&)>;
/// `kind` is the record's rt::RowKind.
using RecordBody = absl::FunctionRef<void(const ReadColumn& read, Int8 kind, const Exit& skipRecord)>;

/// Generates the loop over a block's records, for the connector and format of the stage's source.
void readRecords(StageBuilder& stage, const ir::Table& table, RecordBody body);

/// A checked table's format, or nothing.
std::string formatOf(const rt::TableSpec& table);

}  // namespace headrace::codegen
