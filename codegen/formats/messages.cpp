#include "codegen/formats/messages.h"

#include <algorithm>
#include <map>

#include "codegen/formats/metadata.h"
#include "codegen/formats/text_reader.h"
#include "codegen/formats/writers.h"
#include "derived/intrinsics.h"

namespace headrace::codegen {
namespace {

constexpr uint32_t kValue = 0;
constexpr uint32_t kKey = 1;

/// By their places in the table.
using Columns = std::map<uint32_t, WantedColumn>;

ir::Schema schemaOf(const rt::MessagePart& part, const ir::Table& table) {
  ir::Schema schema;
  for (size_t index = 0; index < part.columns.size(); ++index)
    schema.push_back({part.table.columns[index].name, table.columns[part.columns[index]].type});
  return schema;
}

// Takes those that a part holds out of `left`, and numbers them as the part's decoder does.
Columns take(Columns& left, const rt::MessagePart& part, const ir::Table& table) {
  ir::Schema wanted;
  for (size_t index = 0; index < part.columns.size(); ++index) {
    if (const auto column = left.extract(part.columns[index]))
      wanted.push_back({part.table.columns[index].name, column.mapped().field.type});
  }
  Columns taken;
  for (const WantedColumn& column : locateColumns(wanted, schemaOf(part, table)))
    taken.emplace(part.columns[column.index], column);
  return taken;
}

TextInput beginPart(StageBuilder& stage, const ir::Table& table, uint32_t part) {
  Builder& b = stage.b;
  const rt::TableSpec& own = stage.sourceTable().parts[part].table;
  const Ptr messages = runtime::frameDecoder(b, stage.frame);
  runtime::beginPart(b, messages, b.int32(part));
  return {runtime::partDecoder(b, messages, b.int32(part)), formatOf(own), own.columns.size(), table.location,
          part == kValue};
}

// From the key's first record. Without one they are NULL.
std::map<uint32_t, Datum> readKey(StageBuilder& stage, const ir::Table& table, const Columns& columns,
                                  const Exit& skipRecord) {
  Builder& b = stage.b;
  std::map<uint32_t, DatumVariable> variables;
  for (const auto& [place, column] : columns)
    variables.emplace(place, DatumVariable(b, column.field.type.withNullable(true)));
  const TextInput input = beginPart(stage, table, kKey);
  b.block([&](const Exit& found) {
    readText(stage, input, [&](const ReadColumn& read, Int8 /*kind*/, const Exit& /*skip*/) {
      for (const auto& [place, column] : columns) variables.at(place).set(read(column));
      found.now();
    });
    b.ifThen(runtime::hasFault(b, input.decoder), [&] { b.returnNow(); });
    for (const auto& [place, column] : columns) {
      if (column.field.type.nullable()) continue;
      skipRecord.when(runtime::rejectNull(b, input.decoder, b.int32(column.node)));
      return b.returnNow();
    }
  });
  std::map<uint32_t, Datum> values;
  for (const auto& [place, column] : columns)
    values.emplace(place, variables.at(place).get().as(b, column.field.type));
  return values;
}

// A message without a value deletes its key, and its other columns are NULL, or zeros.
void readUpsert(StageBuilder& stage, const ir::Table& table, const std::vector<WantedColumn>& wanted,
                const Columns& inValue, RecordBody body) {
  Builder& b = stage.b;
  Columns all;
  std::map<uint32_t, DatumVariable> variables;
  for (const WantedColumn& column : wanted) {
    all.emplace(column.index, column);
    variables.emplace(column.index, DatumVariable(b, column.field.type));
  }
  const Columns inKey = take(all, stage.sourceTable().parts[kKey], table);
  const Bool deletes = runtime::isTombstone(b, runtime::frameDecoder(b, stage.frame));
  b.block([&](const Exit& skip) {
    b.block([&](const Exit& hasValue) {
      hasValue.when(deletes);
      TextInput input = beginPart(stage, table, kValue);
      input.beginsRows = false;
      readText(stage, input, [&](const ReadColumn& read, Int8 /*kind*/, const Exit& /*skip*/) {
        for (const auto& [place, column] : inValue) variables.at(place).set(read(column));
        hasValue.now();
      });
      skip.now();
    });
    const auto inBoth = [&](const auto& column) { return inValue.contains(column.first); };
    b.ifThen(deletes | b.boolean(!std::ranges::all_of(inKey, inBoth)), [&] {
      for (const auto& [place, value] : readKey(stage, table, inKey, skip)) variables.at(place).set(value);
    });
    body([&](const WantedColumn& column) { return variables.at(column.index).get(); },
         select(deletes, rowKind(b, rt::RowKind::Delete), rowKind(b, rt::RowKind::UpdateAfter)), skip);
  });
}

}  // namespace

void readMessages(StageBuilder& stage, const ir::Table& table, const std::vector<WantedColumn>& wanted,
                  RecordBody body) {
  Builder& b = stage.b;
  const std::vector<rt::MessagePart>& parts = stage.sourceTable().parts;
  Columns left;
  for (const WantedColumn& column : wanted) left.emplace(column.index, column);
  // As in Flink, the value wins where both hold a column.
  const Columns inValue = take(left, parts[kValue], table);
  const Columns inKey = left.empty() ? Columns() : take(left, parts[kKey], table);

  b.loop([&](const Exit& done) {
    done.when(!runtime::nextMessage(b, runtime::frameDecoder(b, stage.frame)));
    if (table.changes.upserts)
      return stage.forEachRow(b.int64(1),
                              [&](Int64 /*first*/) { readUpsert(stage, table, wanted, inValue, body); });
    readText(stage, beginPart(stage, table, kValue),
             [&](const ReadColumn& readValue, Int8 kind, const Exit& skip) {
               std::map<uint32_t, Datum> key;
               const auto read = [&](const WantedColumn& column) {
                 if (inValue.contains(column.index)) return readValue(inValue.at(column.index));
                 if (key.empty()) key = readKey(stage, table, inKey, skip);
                 return key.at(column.index);
               };
               body(read, kind, skip);
             });
  });
}

void writeMessage(StageBuilder& stage, const ir::Node& sink, const Row& row) {
  Builder& b = stage.b;
  const ir::Table table = withoutMetadata(*sink.as<ir::Sink>()->table);
  const std::vector<rt::MessagePart>& parts = stage.sinkTable(sink).parts;
  const Ptr batch = stage.outputFor(sink);
  runtime::beginMessage(b, batch);
  const Datums columns = writeMetadata(stage, sink, row.columns);
  for (uint32_t index = 0; index < parts.size(); ++index) {
    const rt::MessagePart& part = parts[index];
    Row own{{}, row.kind};
    for (const uint32_t column : part.columns) own.columns.push_back(columns[column]);
    const auto write = [&] {
      const Ptr encoder = b.load<Ptr>(stage.encoderFor(sink) + index * sizeOf(Machine::Ptr));
      const Ptr end = encodeRow(stage, sink, {part.table, schemaOf(part, table), encoder}, own);
      runtime::endPiece(b, batch, b.int32(index), end);
    };
    // The raw format writes a NULL as a null value or key.
    const Bool isNull = formatOf(part.table) == "raw" ? own.columns.front().isNull(b) : b.boolean(false);
    const Bool isTombstone =
        table.changes.upserts && index == kValue ? isRetraction(row.kind) : b.boolean(false);
    b.ifThen(!(isNull | isTombstone), write);
  }
  runtime::endMessage(b, batch, stage.position());
}

}  // namespace headrace::codegen
