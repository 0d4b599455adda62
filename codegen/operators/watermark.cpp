// Both keep nothing: the runtime makes watermarks out of what a source's rows say. See rt::TableWatermark.
#include <fmt/core.h>

#include "codegen/expression.h"
#include "codegen/operators/operators.h"
#include "codegen/timers.h"
#include "derived/intrinsics.h"
#include "runtime/time/mark.h"

namespace headrace::codegen {

void consume(StageBuilder& stage, const ir::Node& node, const ir::Watermark& watermark, const Row& row) {
  Builder& b = stage.b;
  stage.spec().hasWatermark = true;
  const auto refuse = [&] {
    stage.fail(node.location,
               fmt::format("the event time '{0}' is NULL in a row of table '{1}'; give it a value, as "
                           "with a computed column COALESCE({0}, ...)",
                           node.schema[watermark.column].name, stage.sourceTable().name));
  };
  const Bool isOnlyKey = node.changes.upserts ? isRetraction(row.kind) : b.boolean(false);
  b.ifThen(row.columns[watermark.column].isNull(b) & !isOnlyKey, refuse, Builder::Odds::Rare);
  const Datum value = Evaluator(stage, row.columns).evaluate(*watermark.value);
  runtime::noteWatermark(b, runtime::frameRises(b, stage.frame),
                         select(value.isNull(b), b.int64(rt::kNoWatermark), millisOf(value)),
                         stage.position());
  stage.emit(node, {row.columns, row.kind});
}

void consume(StageBuilder& stage, const ir::Node& node, const ir::CurrentWatermark& /*current*/,
             const Row& row) {
  const Int64 time = Timers(stage, node).watermark();
  Datums columns = row.columns;
  columns.push_back(
      Datum{node.schema.back().type.notNull(), {{time}}}.nullIf(stage.b, equal(time, rt::kNoWatermark)));
  stage.emit(node, {columns, row.kind});
}

}  // namespace headrace::codegen
