#include <fmt/core.h>

#include "codegen/formats/messages.h"
#include "codegen/formats/metadata.h"
#include "codegen/formats/packed.h"
#include "codegen/formats/partitions.h"
#include "codegen/formats/writers.h"
#include "codegen/operators/operators.h"

namespace headrace::codegen {
namespace {

void refuseNulls(StageBuilder& stage, const ir::Node& node, const ir::Table& table, const Row& row) {
  const bool raw = formatOf(stage.sinkTable(node)) == "raw" && stage.sinkTable(node).parts.empty();
  for (size_t index = 0; index < row.columns.size(); ++index) {
    const ir::Field& column = table.columns[index];
    if (column.type.nullable() && (!raw || isFolderKey(table, column.name))) continue;
    const auto refuse = [&] {
      stage.fail(node.location,
                 fmt::format("cannot write NULL to column '{}' of table '{}': {}", column.name, table.name,
                             raw ? "the raw format has no NULL" : "it is NOT NULL"));
    };
    stage.b.ifThen(row.columns[index].isNull(stage.b), refuse, Builder::Odds::Rare);
  }
}

void keepEverything(Builder& b, const Row& row) {
  b.keep(row.kind);
  for (const Datum& column : row.columns) {
    for (const Part& part : column.parts) {
      b.keep(part.value);
      if (part.isText()) b.keep(*part.size);
    }
  }
}

}  // namespace

void consume(StageBuilder& stage, const ir::Node& node, const ir::Sink& sink, const Row& row) {
  if (sink.table && sink.table->program) return writePacked(stage, node, row);
  if (sink.table) refuseNulls(stage, node, *sink.table, row);
  if (!stage.sinkTable(node).parts.empty()) return writeMessage(stage, node, row);
  if (sink.table) checkWritableMetadata(stage, node);
  if (stage.sinkTable(node).options.at("connector") == "blackhole") return keepEverything(stage.b, row);
  if (!stage.sinkTable(node).partitionKeys.empty()) return writePartitioned(stage, node, row);
  writeRow(stage, node, row);
}

}  // namespace headrace::codegen
