#include "codegen/formats/packed.h"

#include "derived/intrinsics.h"

namespace headrace::codegen {
namespace {

Machine packed(Machine machine) { return machine == Machine::Ptr ? Machine::Int64 : machine; }

Datum wantedPartOf(Builder& b, const Datums& declared, const WantedColumn& column) {
  const Datum& whole = declared[column.index];
  if (whole.type.kind() != TypeKind::Row) return whole;
  Datums fields;
  for (const WantedColumn& child : column.children) fields.push_back(wantedPartOf(b, whole.fields(), child));
  const Datum row = Datum::row(b, column.field.type.notNull(), fields);
  return whole.type.nullable() ? row.nullIf(b, whole.isNull(b)) : row;
}

}  // namespace

void readPacked(StageBuilder& stage, const ir::Table& table, RecordBody body) {
  Builder& b = stage.b;
  const Variable<Ptr> next(runtime::blockBytes(b, stage.frame));
  stage.forEachRow(runtime::blockExtent(b, stage.frame), [&](Int64 /*index*/) {
    const Int8 kind = table.changes.retracts() ? b.load<Int8>(next.get()) : rowKind(b, rt::RowKind::Insert);
    Ptr at = next.get() + sizeof(rt::RowKind);
    Datums columns;
    for (const ir::Field& field : table.columns) {
      Datum& column = columns.emplace_back(field.type);
      for (const Machine machine : shapeOf(field.type)) {
        const Scalar value = b.load(packed(machine), std::exchange(at, at + sizeOf(packed(machine))));
        column.parts.push_back(
            machine == Machine::Ptr ? Part{std::exchange(at, at + Int64(value)), Int64(value)} : Part{value});
      }
    }
    next.set(at);
    b.block([&](const Exit& skip) {
      body([&](const WantedColumn& column) { return wantedPartOf(b, columns, column); }, kind, skip);
    });
  });
}

void writePacked(StageBuilder& stage, const ir::Node& sink, const Row& row) {
  Builder& b = stage.b;
  const ir::Schema& columns = sink.as<ir::Sink>()->table->columns;
  int64_t fixedBytes = sizeof(rt::RowKind);
  for (const ir::Field& column : columns) {
    for (const Machine machine : shapeOf(column.type)) fixedBytes += sizeOf(packed(machine));
  }
  const Ptr batch = stage.outputFor(sink);
  Ptr at = runtime::beginRow(b, batch, textBytes(b, row.columns) + fixedBytes);
  const auto put = [&](Scalar value) { b.store(value, std::exchange(at, at + sizeOf(value.machine))); };
  put(row.kind);
  for (size_t index = 0; index < columns.size(); ++index) {
    for (const Part& part : row.columns[index].as(b, columns[index].type).parts) {
      put(part.isText() ? *part.size : part.value);
      if (part.isText()) at = runtime::copyText(b, at, part.data(), *part.size);
    }
  }
  runtime::endRow(b, batch, at, stage.position(), b.int64(0));
}

}  // namespace headrace::codegen
