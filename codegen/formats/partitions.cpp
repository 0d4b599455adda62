#include "codegen/formats/partitions.h"

#include <fmt/core.h>

#include <algorithm>

#include "codegen/expression.h"
#include "codegen/formats/writers.h"
#include "derived/intrinsics.h"
#include "ir/typing.h"

namespace headrace::codegen {
namespace {

constexpr int64_t kSizeBytes = 8;

/// Generates the expression that `make` builds on one value.
Datum apply(StageBuilder& stage, const Datum& value,
            absl::FunctionRef<ir::ExprPtr(const ir::ExprPtr&)> make) {
  const ir::ExprPtr expr = make(ir::makeColumn({{"value", value.type}}, 0));
  return Evaluator(stage, {&value, 1}).evaluate(*expr);
}

/// A NULL is empty.
Part folderText(StageBuilder& stage, const Datum& value, const ir::Location& location) {
  if (isText(value.type.kind())) return value.parts.back();
  const auto spell = [&](const ir::ExprPtr& column) {
    return ir::cast(column, ir::Type::string(), location);
  };
  return apply(stage, value, spell).parts.back();
}

bool readsOnlyFolders(const ir::Expr& expr, const ir::Scan& scan) {
  if (expr.kind == ir::ExprKind::Column) return isFolderKey(*scan.table, scan.columns[expr.index].name);
  return std::ranges::all_of(expr.operands,
                             [&](const ir::ExprPtr& part) { return readsOnlyFolders(*part, scan); });
}

}  // namespace

ir::Schema folderKeys(const ir::Table& table) {
  const auto connector = table.options.find("connector");
  if (connector == table.options.end() || connector->second.value != "filesystem") return {};
  ir::Schema keys;
  for (const std::string& key : table.partitionKeys)
    keys.push_back(*std::ranges::find(table.columns, key, &ir::Field::name));
  return keys;
}

bool isFolderKey(const ir::Table& table, const std::string& column) {
  return std::ranges::count(folderKeys(table), column, &ir::Field::name) != 0;
}

FolderValues::FolderValues(StageBuilder& stage, const ir::Scan& scan)
    : stage_(stage), location_(scan.table->location) {
  Builder& b = stage.b;
  const ir::Schema keys = folderKeys(*scan.table);
  for (const ir::Field& column : scan.columns) {
    const auto key = std::ranges::find(keys, column.name, &ir::Field::name);
    if (key == keys.end()) continue;
    const Int32 number = b.int32(static_cast<int32_t>(key - keys.begin()));
    const Int64 size = runtime::folderValueSize(b, stage.frame, number);
    Datum value = Datum::text(runtime::folderValue(b, stage.frame, number), size).nullIf(b, equal(size, 0));
    if (!isText(column.type.kind())) {
      value = apply(stage, value, [&](const ir::ExprPtr& text) {
        return ir::tryCast(text, column.type.withNullable(true), location_);
      });
    }
    const Bool unfit = value.isNull(b) & !(equal(size, 0) & b.boolean(column.type.nullable()));
    values_.emplace(column.name, Converted{value.as(b, column.type), unfit});
  }
}

Datum FolderValues::read(const ir::Field& column) const {
  Builder& b = stage_.b;
  const Converted& converted = values_.at(column.name);
  const auto refuse = [&] {
    const std::string message =
        fmt::format("the folder for '{}' has no value of type {}", column.name, column.type.toString());
    runtime::rejectFolder(b, stage_.frame, b.constantText(message), b.int64(std::ssize(message)));
    stage_.fail(location_);
  };
  b.ifThen(converted.unfit, refuse, Builder::Odds::Rare);
  return converted.value;
}

void prunePartitions(StageBuilder& stage, const ir::Scan& scan) {
  ir::Exprs filters;
  for (const ir::ExprPtr& filter : scan.filters) {
    if (ir::isPure(*filter) && readsOnlyFolders(*filter, scan)) filters.push_back(filter);
  }
  if (filters.empty() || folderKeys(*scan.table).empty()) return;
  stage.beforeInput([&stage, &scan, filters] {
    Builder& b = stage.b;
    const FolderValues folders(stage, scan);
    Datums columns(scan.columns.size());
    Evaluator evaluator(stage, columns);
    b.block([&](const Exit& useless) {
      for (const ir::ExprPtr& filter : filters) {
        forEachColumn(*filter, [&](size_t column) { columns[column] = folders.read(scan.columns[column]); });
        evaluator.require(*filter, useless);
      }
      b.returnNow();
    });
    runtime::markSatisfied(b, stage.frame);
  });
}

void writePartitioned(StageBuilder& stage, const ir::Node& sink, const Row& row) {
  Builder& b = stage.b;
  const ir::Table& table = *sink.as<ir::Sink>()->table;
  const std::vector<std::string>& keys = table.partitionKeys;
  std::vector<Part> values(keys.size());
  Int64 valueBytes = b.int64(kSizeBytes * std::ssize(keys));
  ir::Schema names;
  Row record{{}, row.kind};
  for (size_t column = 0; column < table.columns.size(); ++column) {
    const size_t key = std::ranges::find(keys, table.columns[column].name) - keys.begin();
    if (key < keys.size()) {
      values[key] = folderText(stage, row.columns[column], sink.location);
      valueBytes = valueBytes + *values[key].size;
    } else {
      names.push_back(table.columns[column]);
      record.columns.push_back(row.columns[column]);
    }
  }

  const Ptr batch = stage.outputFor(sink);
  const Int64 heading = valueBytes + 2 * kSizeBytes;
  const Ptr end =
      encodeRow(stage, sink, {stage.sinkTable(sink), names, stage.encoderFor(sink), "\n", heading}, record);
  Ptr out = runtime::beginRow(b, batch, b.int64(0));
  const auto writeSize = [&](Int64 size) {
    b.store(size, out);
    out = out + kSizeBytes;
  };
  writeSize(valueBytes);
  for (const Part& value : values) {
    writeSize(*value.size);
    out = runtime::copyExactly(b, out, value.data(), *value.size);
  }
  writeSize(runtime::bytesBetween(b, out, end) - kSizeBytes);
  runtime::endRow(b, batch, end, stage.position(), b.int64(0));
}

}  // namespace headrace::codegen
