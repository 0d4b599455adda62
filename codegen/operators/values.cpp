// The rows are a table of constants, so that a long list makes no more code than a short one.
#include "codegen/expression.h"
#include "codegen/operators/operators.h"

namespace headrace::codegen {
namespace {

bool isLiteral(const ir::ExprPtr& expr) { return expr->kind == ir::ExprKind::Literal; }

Datum readColumn(StageBuilder& stage, const ir::Values& values, size_t column, const ir::Type& type,
                 Int64 index) {
  Builder& b = stage.b;
  std::vector<Scalar> constants;
  for (const ir::Exprs& row : values.rows) {
    const ir::ExprPtr& expr = row[column];
    const Datum cell =
        isLiteral(expr) ? Datum::literal(b, expr->type, expr->value).as(b, type) : Datum::null(b, type);
    for (const Part& part : cell.parts) {
      constants.push_back(part.value);
      if (part.isText()) constants.push_back(*part.size);
    }
  }
  int64_t stride = 0;
  for (const Machine machine : shapeOf(type))
    stride += sizeOf(machine) + (machine == Machine::Ptr ? sizeof(int64_t) : 0);

  Ptr at = b.constantBytes(constants) + index * stride;
  const auto next = [&](Machine machine) { return b.load(machine, std::exchange(at, at + sizeOf(machine))); };
  Datum listed{type, {}};
  for (const Machine machine : shapeOf(type)) {
    Part& part = listed.parts.emplace_back(next(machine));
    if (machine == Machine::Ptr) part.size = Int64(next(Machine::Int64));
  }

  const DatumVariable value(b, type);
  value.set(listed);
  for (size_t row = 0; row < values.rows.size(); ++row) {
    const ir::ExprPtr& expr = values.rows[row][column];
    if (!isLiteral(expr))
      b.ifThen(equal(index, row), [&] { value.set(Evaluator(stage, {}).evaluate(*expr)); });
  }
  return value.get();
}

}  // namespace

void produce(StageBuilder& stage, const ir::Node& node, const ir::Values& values) {
  stage.forEachRow(stage.b.int64(values.rows.size()), [&](Int64 index) {
    Row row{{}, rowKind(stage.b, rt::RowKind::Insert)};
    for (size_t column = 0; column < node.schema.size(); ++column) {
      row.columns.push_back(readColumn(stage, values, column, node.schema[column].type, index));
    }
    stage.emit(node, row);
  });
}

}  // namespace headrace::codegen
