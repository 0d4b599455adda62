#include "codegen/formats/readers.h"

#include "codegen/call.h"
#include "codegen/formats/packed.h"
#include "codegen/formats/text_reader.h"
#include "derived/intrinsics.h"

namespace headrace::codegen {
namespace {

std::vector<WantedColumn> locate(const ir::Schema& wanted, const ir::Schema& declared, uint32_t& nextNode) {
  static const ir::Schema kNone;
  std::vector<WantedColumn> found;
  for (uint32_t index = 0; index < declared.size(); ++index) {
    const ir::Field* match = found.size() < wanted.size() && wanted[found.size()].name == declared[index].name
                                 ? &wanted[found.size()]
                                 : nullptr;
    WantedColumn column{match ? *match : ir::Field{}, index, nextNode++, {}};
    if (declared[index].type.kind() == TypeKind::Row) {
      column.children = locate(match ? match->type.fields() : kNone, declared[index].type.fields(), nextNode);
    }
    if (match) found.push_back(std::move(column));
  }
  HEADRACE_CHECK(found.size() == wanted.size());
  return found;
}

void generateRecords(StageBuilder& stage, const ir::Table& table, RecordBody body) {
  Builder& b = stage.b;
  const Ptr decoder = runtime::frameDecoder(b, stage.frame);
  const Int64 first = runtime::blockOffset(b, stage.frame);
  stage.forEachRow(runtime::blockExtent(b, stage.frame), [&](Int64 index) {
    ReadColumn read = [&](const WantedColumn& column) {
      const ir::Type& type = column.field.type;
      const Int32 rule = b.int32(column.node - 1);
      if (type.kind() == TypeKind::Row) {
        Datums fields;
        for (const WantedColumn& child : column.children) fields.push_back(read(child));
        const Datum row = Datum::row(b, type.notNull(), fields);
        return type.nullable() ? row.nullIf(b, runtime::generatesNull(b, decoder, rule, first + index)) : row;
      }
      const Datums arguments = {address(decoder), Datum::of(TypeKind::Int, rule),
                                Datum::of(TypeKind::BigInt, first + index)};
      const std::optional<Datum> value = callOverload(stage, "$GENERATE", arguments, type, table.location);
      HEADRACE_CHECK(value.has_value());
      return value->as(b, type);
    };
    b.block([&](const Exit& skip) { body(read, rowKind(b, rt::RowKind::Insert), skip); });
  });
}

}  // namespace

std::vector<WantedColumn> locateColumns(const ir::Schema& wanted, const ir::Schema& declared) {
  uint32_t nextNode = 1;
  return locate(wanted, declared, nextNode);
}

std::string formatOf(const rt::TableSpec& table) {
  const auto format = table.options.find("format");
  return format == table.options.end() ? "" : format->second;
}

void readRecords(StageBuilder& stage, const ir::Table& table, RecordBody body) {
  if (table.program) return readPacked(stage, table, body);
  if (stage.sourceTable().options.at("connector") == "datagen") return generateRecords(stage, table, body);
  readText(stage,
           {runtime::frameDecoder(stage.b, stage.frame), formatOf(stage.sourceTable()), table.columns.size(),
            table.location},
           body);
}

}  // namespace headrace::codegen
