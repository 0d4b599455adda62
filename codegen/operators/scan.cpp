// Converts each column just before the first filter that reads it, and the rest only for rows that pass.
#include <algorithm>

#include "codegen/expression.h"
#include "codegen/formats/messages.h"
#include "codegen/formats/metadata.h"
#include "codegen/formats/partitions.h"
#include "codegen/operators/operators.h"

namespace headrace::codegen {

void forEachScannedRow(StageBuilder& stage, const ir::Scan& scan, absl::FunctionRef<void(const Row&)> take) {
  checkReadableMetadata(stage, *scan.table);
  const ir::Table stored = withoutMetadata(*scan.table);
  const FolderValues folders(stage, scan);
  prunePartitions(stage, scan);
  ir::Schema physical;
  std::vector<std::optional<size_t>> places;  // in `physical`, of each of the scan's columns
  for (const ir::Field& column : scan.columns) {
    const bool isMetadata = scan.table->metadata.contains(column.name) || folders.has(column.name);
    places.push_back(isMetadata ? std::nullopt : std::optional(physical.size()));
    if (!isMetadata) physical.push_back(column);
  }
  const std::vector<WantedColumn> wanted = locateColumns(physical, stored.columns);

  const auto body = [&](const ReadColumn& read, Int8 kind, const Exit& skip) {
    Row row{Datums(places.size()), kind};
    std::vector<bool> converted(places.size());
    const auto convert = [&](size_t column) {
      if (converted[column]) return;
      converted[column] = true;
      const ir::Field& field = scan.columns[column];
      row.columns[column] = places[column]            ? read(wanted[*places[column]])
                            : folders.has(field.name) ? folders.read(field)
                                                      : readMetadata(stage, *scan.table, field);
    };
    Evaluator evaluator(stage, row.columns);
    for (const ir::ExprPtr& filter : scan.filters) {
      forEachColumn(*filter, convert);
      evaluator.require(*filter, skip);
    }
    for (size_t column = 0; column < places.size(); ++column) convert(column);
    take(row);
  };
  stage.sourceTable().parts.empty() ? readRecords(stage, stored, body)
                                    : readMessages(stage, stored, wanted, body);
}

void produce(StageBuilder& stage, const ir::Node& node, const ir::Scan& scan) {
  forEachScannedRow(stage, scan, [&](const Row& row) { stage.emit(node, row); });
}

}  // namespace headrace::codegen
