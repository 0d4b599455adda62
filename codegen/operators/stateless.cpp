// The operators that keep nothing, and pass each kind of change on as it is.
#include "codegen/expression.h"
#include "codegen/operators/operators.h"

namespace headrace::codegen {

void consume(StageBuilder& stage, const ir::Node& node, const ir::Filter& filter, const Row& row) {
  stage.b.block([&](const Exit& dropped) {
    Evaluator(stage, row.columns).require(*filter.condition, dropped);
    stage.emit(node, {row.columns, row.kind});
  });
}

void consume(StageBuilder& stage, const ir::Node& node, const ir::Project& project, const Row& row) {
  stage.emit(node, {Evaluator(stage, row.columns).evaluate(project.values), row.kind});
}

void consume(StageBuilder& stage, const ir::Node& node, const ir::Union& /*all*/, const Row& row) {
  stage.emit(node, {row.columns, row.kind});
}

}  // namespace headrace::codegen
