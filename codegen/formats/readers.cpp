#include "codegen/formats/readers.h"

#include <fmt/core.h>

#include "codegen/call.h"
#include "codegen/formats/text_reader.h"
#include "derived/intrinsics.h"

namespace headrace::codegen {
namespace {

struct Counters {
  uint32_t node = 1;
  uint32_t leaf = 0;
};

std::vector<WantedColumn> locate(const ir::Schema& wanted, const ir::Schema& declared, Counters& next) {
  static const ir::Schema kNone;
  std::vector<WantedColumn> found;
  for (uint32_t index = 0; index < declared.size(); ++index) {
    const ir::Field* match = found.size() < wanted.size() && wanted[found.size()].name == declared[index].name
                                 ? &wanted[found.size()]
                                 : nullptr;
    WantedColumn column{match ? *match : ir::Field{}, index, next.node++, next.leaf, {}};
    if (declared[index].type.kind() == TypeKind::Row) {
      column.children = locate(match ? match->type.fields() : kNone, declared[index].type.fields(), next);
    } else {
      ++next.leaf;
    }
    if (match) found.push_back(std::move(column));
  }
  HEADRACE_CHECK(found.size() == wanted.size());
  return found;
}

void generateRecords(StageBuilder& stage, const ir::Table& table, RecordBody body) {
  Builder& b = stage.b;
  const Datum generator = address(runtime::frameDecoder(b, stage.frame));
  const Int64 first = runtime::blockOffset(b, stage.frame);
  stage.forEachRow(runtime::blockExtent(b, stage.frame), [&](Int64 index) {
    ReadColumn read = [&](const WantedColumn& column) {
      const ir::Type& type = column.field.type;
      if (type.kind() == TypeKind::Row) {
        Datums fields;
        for (const WantedColumn& child : column.children) fields.push_back(read(child));
        return Datum::row(b, type, fields);
      }
      const Datums arguments = {generator, Datum::of(TypeKind::Int, b.int32(column.leaf)),
                                Datum::of(TypeKind::BigInt, first + index)};
      const std::optional<Datum> value = callOverload(stage, "$GENERATE", arguments, type, table.location);
      if (!value)
        ir::notSupportedYet(table.location,
                            fmt::format("generating {} for column '{}'", type.toString(), column.field.name));
      return value->as(b, type);
    };
    b.block([&](const Exit& skip) { body(read, skip); });
  });
}

}  // namespace

std::vector<WantedColumn> locateColumns(const ir::Schema& wanted, const ir::Schema& declared) {
  Counters counters;
  return locate(wanted, declared, counters);
}

std::string formatOf(const rt::TableSpec& table) {
  const auto format = table.options.find("format");
  return format == table.options.end() ? "" : format->second;
}

void readRecords(StageBuilder& stage, const ir::Table& table, RecordBody body) {
  if (stage.sourceTable().options.at("connector") == "datagen") return generateRecords(stage, table, body);
  return formatOf(stage.sourceTable()) == "csv" ? readCsv(stage, table, body) : readSpans(stage, table, body);
}

}  // namespace headrace::codegen
