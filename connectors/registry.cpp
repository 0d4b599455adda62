#include "connectors/registry.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <vector>

#include "base/check.h"
#include "base/envelope.h"
#include "base/suggest.h"
#include "connectors/connector.h"
#include "connectors/older_options.h"
#include "runtime/context.h"

namespace headrace::connectors {
namespace {

using enum OptionSpec::Kind;
using enum OptionSpec::Support;

constexpr const Connector* kConnectors[] = {&kFilesystemConnector, &kKafkaConnector, &kUpsertKafkaConnector,
                                            &kDatagenConnector,    &kPrintConnector, &kBlackholeConnector};
// The compiler makes the tables of these; a script cannot name them.
constexpr const Connector* kInternalConnectors[] = {&kValuesConnector, &kResultConnector};

constexpr std::string_view kConnectorsToCome[] = {
    "jdbc",      "faker",        "elasticsearch-6", "elasticsearch-7", "opensearch", "hbase-2.2",
    "hive",      "kinesis",      "firehose",        "dynamodb",        "mongodb",    "pulsar",
    "mysql-cdc", "postgres-cdc", "paimon",          "iceberg",         "hudi"};
constexpr std::string_view kFormatsToCome[] = {"avro", "avro-confluent", "parquet",
                                               "orc",  "protobuf",       "debezium-avro-confluent"};

constexpr OptionSpec kCommonOptions[] = {
    {"connector", Text, "The kind of table."},
    {"property-version", Integer, "The version of the options' spelling.", {}, NoEffect},
    {"scan.parallelism", Integer, "Readers of this table.", {}, NoEffect},
    {"sink.parallelism", Integer, "Writers of this table.", {}, NoEffect},
    {"scan.watermark.emit.strategy", Choice, "When watermarks are sent.", "on-event|on-periodic"},
    {"scan.watermark.idle-timeout", Duration, "When a silent split stops holding time back."},
    {"scan.watermark.alignment.group", Text, "Sources that are kept level.", {}, NoEffect},
    {"scan.watermark.alignment.max-drift", Duration, "How far a source may run ahead.", {}, NoEffect},
    {"scan.watermark.alignment.update-interval", Duration, "How often sources compare.", {}, NoEffect},
};

std::vector<const Format*> formats() {
  std::vector all{&csvFormat(), &jsonFormat(), &rawFormat()};
  for (const Format& format : changeDataFormats()) all.push_back(&format);
  return all;
}

template <class Range>
auto findNamed(const Range& all, std::string_view name) {
  const auto found = std::ranges::find(all, name, [](const auto* entry) { return entry->name; });
  return found == std::end(all) ? nullptr : *found;
}

// Checks that `key`, which is "connector" or ends in "format", names one of `built`.
template <class Range>
std::optional<OptionFault> checkName(const rt::TableSpec& table, const std::string& key, const Range& built,
                                     std::span<const std::string_view> toCome) {
  std::vector<std::string> names;
  std::string choices;
  for (const auto* entry : built) {
    names.emplace_back(entry->name);
    choices += fmt::format("{}'{}'", choices.empty() ? "" : ", ", entry->name);
  }
  const std::optional<std::string> name = textOption(table.options, key);
  if (!name) {
    for (const auto& [given, value] : table.options) {
      const std::string hint = didYouMean(given, {&key, 1});
      if (!hint.empty()) return OptionFault{given, false, fmt::format("unknown option '{}'{}", given, hint)};
    }
    return OptionFault{"", false,
                       fmt::format("table '{}' needs the option '{}': one of {}", table.name, key, choices)};
  }
  if (findNamed(built, *name) != nullptr) return std::nullopt;
  if (!findPlaceholder(*name).empty()) {
    return OptionFault{key, true, fmt::format("'{}' cannot hold ${{...}}: the job is compiled for it", key)};
  }
  const std::string kind = key.substr(key.find('.') + 1);
  if (std::ranges::find(toCome, *name) != toCome.end()) {
    return OptionFault{key, true, fmt::format("the {} {} is not supported yet", *name, kind)};
  }
  names.insert(names.end(), toCome.begin(), toCome.end());
  const std::string hint = didYouMean(*name, names);
  return OptionFault{key, true,
                     fmt::format("unknown {} {}{}", kind, rt::quoteForMessage(*name),
                                 hint.empty() ? "; there are " + choices : hint)};
}

std::vector<OptionSpec> optionsFor(const Connector& connector, Role role) {
  std::vector<OptionSpec> specs(std::begin(kCommonOptions), std::end(kCommonOptions));
  specs.insert(specs.end(), connector.options.begin(), connector.options.end());
  // What is missing on the way out does not keep a table from being read, and the other way round.
  for (OptionSpec& spec : specs) {
    const bool forReading = spec.key.starts_with("source.") || spec.key.starts_with("scan.");
    if (role == Role::Sink ? forReading : spec.key.starts_with("sink.")) spec.support = NoEffect;
  }
  return specs;
}

// What the format of a part sees of a table's options.
rt::Options optionsOfPart(const rt::Options& options, const std::string& prefix) {
  rt::Options own{{"format", options.at(prefix + "format")}};
  for (const auto& [key, value] : options) {
    if (key.starts_with(prefix + own["format"] + ".")) own[key.substr(prefix.size())] = value;
  }
  return own;
}

std::optional<OptionFault> checkPart(rt::MessagePart part, const rt::Options& known) {
  part.table.options = optionsOfPart(known, part.prefix);
  const Format& format = formatOf(part.table);
  std::optional<OptionFault> fault = format.check(part.table);
  if (!fault) return std::nullopt;
  fault->key.insert(0, part.prefix);
  absl::StrReplaceAll({{"'format'", fmt::format("'{}format'", part.prefix)},
                       {fmt::format("'{}.", format.name), fmt::format("'{}{}.", part.prefix, format.name)}},
                      &fault->message);
  return fault;
}

bool holdsVariant(const rt::ColumnSpec& column) {
  return column.kind == TypeKind::Variant || std::ranges::any_of(column.fields, holdsVariant);
}

std::optional<OptionFault> checkInTodaysSpelling(rt::TableSpec& table, Role role, Placeholders placeholders) {
  if (auto fault = checkName(table, "connector", kConnectors, kConnectorsToCome)) return fault;
  const Connector& connector = *findNamed(kConnectors, table.options.at("connector"));
  if (role == Role::Lookup && connector.openLookup == nullptr) {
    return OptionFault{
        "connector", true,
        fmt::format("cannot join table '{}' as of the processing time: the {} connector cannot look rows up",
                    table.name, connector.name)};
  }
  const bool reading = role != Role::Sink;
  if (reading ? connector.openSource == nullptr : connector.openSink == nullptr) {
    return OptionFault{"", false,
                       fmt::format("cannot {} table '{}': the {} connector only {} rows",
                                   reading ? "read from" : "insert into", table.name, connector.name,
                                   reading ? "takes" : "gives")};
  }

  if (table.overwrite && &connector != &kFilesystemConnector) {
    return OptionFault{"", false,
                       fmt::format("cannot overwrite table '{}': the {} connector only adds rows", table.name,
                                   connector.name)};
  }

  if (connector.divide != nullptr) {
    if (auto fault = connector.divide(table)) return fault;
  }
  const bool takesAnyType = !reading && !connector.hasFormat && table.parts.empty();
  if (const auto column = std::ranges::find_if(table.columns, holdsVariant);
      column != table.columns.end() && !takesAnyType) {
    return OptionFault{
        "", false,
        fmt::format("the {} connector cannot hold column '{}' of type {}; declare the VARIANT as a STRING, "
                    "and convert it with PARSE_JSON or JSON_STRING",
                    connector.name, column->name, column->typeName)};
  }
  // A file's record is checked as a message's value is.
  std::vector<rt::MessagePart> record;
  if (connector.hasFormat) record.push_back({.table = table});
  const std::span<rt::MessagePart> parts = connector.hasFormat ? record : table.parts;

  std::string owner = fmt::format("the {} connector", connector.name);
  std::vector<OptionSpec> specs = optionsFor(connector, role);
  std::deque<std::string> prefixedKeys;
  for (rt::MessagePart& part : parts) {
    if (auto fault = checkName(table, part.prefix + "format", formats(), kFormatsToCome)) return fault;
    part.table.name = table.name;
    part.table.options = optionsOfPart(table.options, part.prefix);
    const Format& format = formatOf(part.table);
    if (&part == parts.data()) owner += fmt::format(" with the {} format", format.name);
    for (const OptionSpec& spec : format.options)
      specs.emplace_back(spec).key = prefixedKeys.emplace_back(part.prefix + std::string(spec.key));
  }
  if (auto fault = checkKeys(table.options, specs, owner)) return fault;

  rt::Options known = table.options;
  const size_t pending = std::erase_if(known, [&](const auto& option) {
    return placeholders == Placeholders::Pending && !findPlaceholder(option.second).empty();
  });
  if (auto fault = checkValues(known, specs)) return fault;
  if (connector.check != nullptr) {
    if (auto fault = connector.check(table, role, pending > 0 ? Placeholders::Pending : Placeholders::Filled))
      return fault;
  }
  for (const rt::MessagePart& part : parts) {
    if (auto fault = checkPart(part, known)) return fault;
    if (const std::string key = part.prefix + "debezium-json.schema-include";
        !reading && booleanOption(known, key))
      return OptionFault{key, false, fmt::format("'{}' is only for reading: no schema is written", key)};
  }
  return std::nullopt;
}

const Connector& connectorOf(const rt::TableSpec& table) {
  const std::string& name = table.options.at("connector");
  const Connector* connector = findNamed(kConnectors, name);
  if (connector == nullptr) connector = findNamed(kInternalConnectors, name);
  HEADRACE_CHECK(connector != nullptr);
  return *connector;
}

}  // namespace

const Format& formatOf(const rt::TableSpec& table) {
  const Format* format = findNamed(formats(), table.options.at("format"));
  HEADRACE_CHECK(format != nullptr);
  return *format;
}

std::optional<OptionFault> checkTable(rt::TableSpec& table, Role role, Placeholders placeholders) {
  if (auto fault = translateOlderOptions(table.options)) return fault;
  std::optional<OptionFault> fault = checkInTodaysSpelling(table, role, placeholders);
  if (fault && table.options.contains(kOlderWriteMode)) return inOlderSpelling(*fault);
  return fault;
}

bool acceptsUpdates(const rt::TableSpec& table) {
  const Connector& connector = connectorOf(table);
  const rt::TableSpec& record = table.parts.empty() ? table : table.parts.front().table;
  return connector.acceptsUpdates ||
         findEnvelope(textOption(record.options, "format").value_or("")) != nullptr;
}

std::string placeOf(const rt::TableSpec& table) {
  const std::string& name = table.options.at("connector");
  const Connector* connector = findNamed(kConnectors, name);
  return connector != nullptr && connector->place != nullptr ? connector->place(table) : name;
}

OpenedSource openSource(const rt::TableSpec& table, const Surroundings& around) {
  return connectorOf(table).openSource(table, around);
}

OpenedSink openSink(const rt::TableSpec& table, const Surroundings& around) {
  return connectorOf(table).openSink(table, around);
}

OpenedLookup openLookup(const rt::TableSpec& table, const Surroundings& around) {
  return connectorOf(table).openLookup(table, around);
}

}  // namespace headrace::connectors
