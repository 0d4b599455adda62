// Converts each column just before the first filter that reads it, and the rest only for rows that pass.
#include <algorithm>

#include "codegen/expression.h"
#include "codegen/formats/readers.h"
#include "codegen/operators/operators.h"

namespace headrace::codegen {
namespace {

void forEachColumn(const ir::Expr& expr, absl::FunctionRef<void(size_t)> visit) {
  if (expr.kind == ir::ExprKind::Column) visit(expr.index);
  for (const ir::ExprPtr& operand : expr.operands) forEachColumn(*operand, visit);
}

}  // namespace

void produce(StageBuilder& stage, const ir::Node& node, const ir::Scan& scan) {
  const std::vector<WantedColumn> wanted = locateColumns(scan.columns, scan.table->columns);
  readRecords(stage, *scan.table, [&](const ReadColumn& read, const Exit& skip) {
    Row row{Datums(wanted.size()), rowKind(stage.b, rt::RowKind::Insert)};
    std::vector<bool> converted(wanted.size());
    const auto convert = [&](size_t column) {
      if (!converted[column]) row.columns[column] = read(wanted[column]);
      converted[column] = true;
    };
    Evaluator evaluator(stage, row.columns);
    for (const ir::ExprPtr& filter : scan.filters) {
      forEachColumn(*filter, convert);
      evaluator.require(*filter, skip);
    }
    for (size_t column = 0; column < wanted.size(); ++column) convert(column);
    stage.emit(node, row);
  });
}

}  // namespace headrace::codegen
