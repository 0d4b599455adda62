#include <fmt/core.h>

#include <algorithm>

#include "connectors/format.h"
#include "connectors/json/json_decoder.h"
#include "connectors/json/json_writer.h"

namespace headrace::connectors {
namespace {

using Kind = OptionSpec::Kind;
using Support = OptionSpec::Support;

constexpr OptionSpec kOptions[] = {
    {"json.fail-on-missing-field", Kind::Boolean, "Fail on a record that lacks a column's key."},
    {"json.ignore-parse-errors", Kind::Boolean, "Read a bad value as NULL, and skip a broken record."},
    {"json.timestamp-format.standard", Kind::Choice, "How timestamps are written. Both are read.",
     "SQL|ISO-8601"},
    {"json.encode.decimal-as-plain-number", Kind::Boolean, "Write 1200.00, not 1.2E+3."},
    {"json.encode.ignore-null-fields", Kind::Boolean, "Leave out the keys whose value is NULL."},
    {"json.decode.json-parser.enabled",
     Kind::Boolean,
     "Chooses between Flink's two readers.",
     {},
     Support::NoEffect},
    {"json.map-null-key.mode", Kind::Choice, "What to do with a MAP's NULL key.", "FAIL|DROP|LITERAL"},
    {"json.map-null-key.literal", Kind::Text, "What to write for a MAP's NULL key."},
};

bool hasOnlyTextKeys(const rt::ColumnSpec& column) {
  const bool hasKeys = column.kind == TypeKind::Map || column.kind == TypeKind::Multiset;
  return (!hasKeys || isText(column.fields.front().kind)) &&
         std::ranges::all_of(column.fields, hasOnlyTextKeys);
}

std::optional<OptionFault> check(const rt::TableSpec& table) {
  if (const auto column = std::ranges::find_if_not(table.columns, hasOnlyTextKeys);
      column != table.columns.end()) {
    return OptionFault{"format", true,
                       fmt::format("the {} 'format' cannot hold column '{}' of type {}: the keys of a MAP "
                                   "and the elements of a MULTISET must be strings",
                                   table.options.at("format"), column->name, column->typeName)};
  }
  if (booleanOption(table.options, "json.fail-on-missing-field") &&
      booleanOption(table.options, "json.ignore-parse-errors")) {
    return OptionFault{"json.fail-on-missing-field", false,
                       "'json.fail-on-missing-field' and 'json.ignore-parse-errors' cannot both be true"};
  }
  return std::nullopt;
}

// The change-data formats have the same options under their own names.
std::shared_ptr<const void> makeEncoder(const rt::TableSpec& table) {
  const rt::Options& options = table.options;
  const std::string prefix = options.at("format") + ".";
  return std::make_shared<JsonDialect>(JsonDialect{
      .plainDecimals = booleanOption(options, prefix + "encode.decimal-as-plain-number"),
      .skipNulls = booleanOption(options, prefix + "encode.ignore-null-fields"),
      .isoTimestamps = optionIs(options, prefix + "timestamp-format.standard", "ISO-8601"),
      .nullKeys = optionIs(options, prefix + "map-null-key.mode", "DROP")      ? NullKeys::Drop
                  : optionIs(options, prefix + "map-null-key.mode", "LITERAL") ? NullKeys::Literal
                                                                               : NullKeys::Fail,
      .nullKeyLiteral = textOption(options, prefix + "map-null-key.literal").value_or("null"),
  });
}

}  // namespace

const Format& jsonFormat() {
  static constexpr Format kFormat{"json", kOptions, check,
                                  [](const rt::TableSpec& table) -> std::unique_ptr<rt::Decoder> {
                                    return std::make_unique<JsonDecoder>(table);
                                  },
                                  makeEncoder};
  return kFormat;
}

}  // namespace headrace::connectors
