#include "codegen/formats/metadata.h"

#include <absl/strings/strip.h>
#include <fmt/core.h>

#include <map>

#include "base/envelope.h"
#include "base/suggest.h"
#include "codegen/expression.h"
#include "codegen/formats/partitions.h"
#include "codegen/formats/readers.h"
#include "derived/intrinsics.h"
#include "ir/typing.h"

namespace headrace::codegen {
namespace {

std::string prefixOf(std::string_view verb, const rt::TableSpec& table) {
  return fmt::format("${}_METADATA {} ", verb,
                     std::string(absl::StripPrefix(table.options.at("connector"), "upsert-")));
}

/// What the table's format offers, by key. In a table of messages the keys begin with "value.".
std::map<std::string, const EnvelopeMetadata*> metadataOfFormat(const rt::TableSpec& table) {
  std::map<std::string, const EnvelopeMetadata*> offered;
  for (const EnvelopeMetadata& metadata : kEnvelopeMetadata) {
    if (metadata.format == formatOf(table.parts.empty() ? table : table.parts.front().table))
      offered[(table.parts.empty() ? "" : "value.") + std::string(metadata.key)] = &metadata;
  }
  return offered;
}

const ir::Function& functionFor(std::string_view verb, const rt::TableSpec& table, const ir::Option& key) {
  const std::string prefix = prefixOf(verb, table);
  std::vector<std::string> offered;
  std::string list;
  for (const ir::Function& function : ir::builtinFunctions()) {
    if (!function.name().starts_with(prefix)) continue;
    if (offered.emplace_back(function.name().substr(prefix.size())) == key.value) return function;
    list += fmt::format("{} '{}'", list.empty() ? "; it has" : ",", offered.back());
  }
  const auto ofFormat = metadataOfFormat(table);
  for (const auto& [name, metadata] : verb == "READ" ? ofFormat : decltype(ofFormat)()) {
    if (offered.emplace_back(name) == key.value)
      return onlyOverload(fmt::format("$READ_ENVELOPE {}", metadata->kind));
    list += fmt::format(", '{}'", name);
  }
  const std::string& connector = table.options.at("connector");
  if (ofFormat.contains(key.value) || !ir::overloadsOf(prefixOf("READ", table) + key.value).empty()) {
    throw ir::Diagnostic(
        key.valueLocation,
        fmt::format("the metadata '{}' can only be read; declare its column VIRTUAL", key.value));
  }
  const std::string hint = didYouMean(key.value, offered);
  throw ir::Diagnostic(key.valueLocation, fmt::format("the {} connector has no metadata '{}'{}", connector,
                                                      key.value, hint.empty() ? list : hint));
}

// Times are in milliseconds, and a map holds headers.
ir::Type typeOf(TypeKind kind) {
  if (kind == TypeKind::Map)
    return ir::Type::map(ir::Type::string(), ir::Type(TypeKind::VarBinary, ir::Type::kUnlimited));
  if (kind == TypeKind::TimestampLtz) return ir::Type(kind, 3);
  return isText(kind) ? ir::Type::string() : ir::Type(kind);
}

Datum cast(StageBuilder& stage, const Datum& value, const ir::Type& type, const ir::Option& key) {
  const ir::ExprPtr operand = ir::makeColumn({{key.value, value.type}}, 0, key.keyLocation);
  return Evaluator(stage, {&value, 1}).evaluate(*ir::cast(operand, type, key.keyLocation));
}

Datum readFromEnvelope(StageBuilder& stage, const ir::Function& function, const EnvelopeMetadata& metadata,
                       const ir::Location& location) {
  Builder& b = stage.b;
  Ptr decoder = runtime::frameDecoder(b, stage.frame);
  if (!stage.sourceTable().parts.empty()) decoder = runtime::partDecoder(b, decoder, b.int32(0));
  const ir::Type text = ir::Type::string();
  const ir::Type type = metadata.kind == "time"   ? ir::Type(TypeKind::TimestampLtz, 6)
                        : metadata.kind == "list" ? ir::Type::array(text)
                        : metadata.kind == "map"  ? ir::Type::map(text, text)
                                                  : text;
  const Datum path = Datum::text(b.constantText(metadata.path), b.int64(metadata.path.size()));
  return call(stage, function, Datums{address(decoder), path}, type, location);
}

}  // namespace

ir::Table withoutMetadata(const ir::Table& table) {
  ir::Table physical = table;
  std::erase_if(physical.columns, [&](const ir::Field& column) {
    return table.metadata.contains(column.name) || isFolderKey(table, column.name);
  });
  physical.metadata.clear();
  return physical;
}

void checkReadableMetadata(const StageBuilder& stage, const ir::Table& table) {
  for (const auto& [column, key] : table.metadata) functionFor("READ", stage.sourceTable(), key);
}

Datum readMetadata(StageBuilder& stage, const ir::Table& table, const ir::Field& column) {
  Builder& b = stage.b;
  const ir::Option& key = table.metadata.at(column.name);
  const ir::Function& function = functionFor("READ", stage.sourceTable(), key);
  const Datum decoder = address(runtime::frameDecoder(b, stage.frame));
  const auto ofFormat = metadataOfFormat(stage.sourceTable());
  const Datum own = ofFormat.contains(key.value)
                        ? readFromEnvelope(stage, function, *ofFormat.at(key.value), key.keyLocation)
                        : call(stage, function, {&decoder, 1}, typeOf(function.result), key.keyLocation);
  const Datum value = cast(stage, own, column.type, key);
  const auto refuseNull = [&] {
    stage.fail(key.keyLocation, fmt::format("column '{}' is NOT NULL, but has no value", column.name));
  };
  if (!column.type.nullable()) b.ifThen(value.isNull(b), refuseNull, Builder::Odds::Rare);
  return value.as(b, column.type);
}

void checkWritableMetadata(const StageBuilder& stage, const ir::Node& sink) {
  for (const auto& [column, key] : sink.as<ir::Sink>()->table->metadata)
    functionFor("WRITE", stage.sinkTable(sink), key);
}

Datums writeMetadata(StageBuilder& stage, const ir::Node& sink, const Datums& columns) {
  const ir::Table& table = *sink.as<ir::Sink>()->table;
  Datums physical;
  for (size_t index = 0; index < columns.size(); ++index) {
    const auto entry = table.metadata.find(table.columns[index].name);
    if (entry == table.metadata.end()) {
      physical.push_back(columns[index]);
      continue;
    }
    const ir::Option& key = entry->second;
    const ir::Function& function = functionFor("WRITE", stage.sinkTable(sink), key);
    const Datum value = cast(stage, columns[index], typeOf(function.parameters.back().kind), key);
    call(stage, function, Datums{address(stage.outputFor(sink)), value}, ir::Type(TypeKind::Boolean),
         key.keyLocation);
  }
  return physical;
}

}  // namespace headrace::codegen
