// A packed row is: its keys' hash, for a Hash exchange; its kind, if the input retracts; every part, with a
// string as its size; and then the strings' bytes.
#include "codegen/operators/operators.h"
#include "codegen/operators/packed_row.h"
#include "derived/intrinsics.h"
#include "runtime/exec/frame.h"

namespace headrace::codegen {
namespace {

bool isKeyed(const ir::Exchange& exchange) { return exchange.kind == ir::Exchange::Kind::Hash; }
Machine packed(Machine machine) { return machine == Machine::Ptr ? Machine::Int64 : machine; }

int64_t fixedBytes(const ir::Node& node, const ir::Exchange& exchange) {
  int64_t bytes = (isKeyed(exchange) ? sizeof(uint64_t) : 0) + (node.changes.retracts() ? 1 : 0);
  for (const ir::Field& column : node.schema) {
    for (const Machine machine : shapeOf(column.type)) bytes += sizeOf(packed(machine));
  }
  return bytes;
}

Row unpack(Builder& b, const ir::Node& node, Ptr start) {
  const ir::Exchange& exchange = *node.as<ir::Exchange>();
  int64_t offset = 0;
  const auto take = [&](Machine machine) {
    return b.load(machine, start + std::exchange(offset, offset + sizeOf(machine)));
  };
  Row row{{}, rowKind(b, rt::RowKind::Insert)};
  if (isKeyed(exchange)) row.hash = Int64(take(Machine::Int64));
  if (node.changes.retracts()) row.kind = Int8(take(Machine::Int8));
  Ptr text = start + fixedBytes(node, exchange);
  for (const ir::Field& field : node.schema) {
    Datum& column = row.columns.emplace_back(field.type);
    for (const Machine machine : shapeOf(field.type)) {
      const Scalar value = take(packed(machine));
      column.parts.push_back(machine == Machine::Ptr
                                 ? Part{std::exchange(text, text + Int64(value)), Int64(value)}
                                 : Part{value});
    }
  }
  return row;
}

void pack(StageBuilder& stage, const ir::Node& node, const ir::Exchange& exchange, const Row& row) {
  Builder& b = stage.b;
  const Int64 hash = hashOf(b, row.select(exchange.keys));
  const Ptr batch = stage.outputFor(node);
  const Ptr start = runtime::beginRow(b, batch, textBytes(b, row.columns) + fixedBytes(node, exchange));
  int64_t offset = 0;
  const auto put = [&](Scalar value) {
    b.store(value, start + std::exchange(offset, offset + sizeOf(value.machine)));
  };
  if (isKeyed(exchange)) put(hash);
  if (node.changes.retracts()) put(row.kind);
  Ptr end = start + fixedBytes(node, exchange);
  for (const Datum& column : row.columns) {
    for (const Part& part : column.parts) {
      put(part.isText() ? *part.size : part.value);
      if (part.isText()) end = runtime::copyText(b, end, part.data(), *part.size);
    }
  }
  runtime::endRow(b, batch, end, stage.position(), hash);
}

}  // namespace

void consume(StageBuilder& stage, const ir::Node& node, const ir::Exchange& exchange, const Row& row) {
  stage.b.ifThen(!isCutOff(stage, node, row), [&] { pack(stage, node, exchange, row); });
}

void forEachPackedRow(StageBuilder& stage, std::span<const ir::Node* const> exchanges,
                      absl::FunctionRef<void(int, const Row&)> body) {
  Builder& b = stage.b;
  const Ptr rows = runtime::inputRows(b, stage.frame);
  const Int64 count = runtime::inputRowCount(b, stage.frame);
  const auto rowAt = [&](Int64 index, int input) {
    return unpack(b, *exchanges[input], runtime::inputRowData(b, rows, index));
  };
  const auto prefetchAfter = [&](Int64 index) {
    const StageBuilder::Prefetch wanted = stage.takePrefetch();
    // A join uses a side's state for as long as rows of the other may come.
    for (size_t side = 0; side < exchanges.size() && isKeyed(*exchanges[0]->as<ir::Exchange>()); ++side) {
      b.ifThen(
          exchanges.size() == 1 ? b.boolean(true)
                                : !runtime::inputHasEnded(b, stage.frame, b.int32(1 - side)),
          [&] { runtime::prefetchState(b, stage.frame, index, b.int32(side), b.int64(wanted.entryBytes)); });
    }
    const Int64 near = index + rt::kRowsAhead;
    if (wanted.whenRowNears) b.ifThen(near < count, [&] { wanted.whenRowNears(rowAt(near, 0)); });
  };
  const auto take = [&](Int64 index) {
    const Bool first =
        exchanges.size() == 1 ? b.boolean(true) : equal(runtime::inputRowSide(b, rows, index), 0);
    b.ifElse(first, [&] { body(0, rowAt(index, 0)); }, [&] { body(1, rowAt(index, 1)); });
    prefetchAfter(index);
  };
  stage.forEachRow(count, take, [&](Int64 index) { return runtime::inputRowPosition(b, rows, index); });
}

void produce(StageBuilder& stage, const ir::Node& node, const ir::Exchange& /*exchange*/) {
  const ir::Node* exchanges[] = {&node};
  forEachPackedRow(stage, exchanges, [&](int /*input*/, const Row& row) { stage.emit(node, row); });
}

}  // namespace headrace::codegen
