#include "connectors/kafka/kafka.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/envelope.h"
#include "base/suggest.h"
#include "connectors/kafka/offsets.h"
#include "connectors/kafka/properties.h"
#include "connectors/kafka/topics.h"
#include "connectors/older_options.h"

namespace headrace::connectors {
namespace {

using enum OptionSpec::Kind;
using enum OptionSpec::Support;

// clang-format off
constexpr OptionSpec kOptions[] = {
    {"topic", Text, "One topic, or several with ';' between them."},
    {"topic-pattern", Text, "A regular expression for whole topic names."},
    {"properties.bootstrap.servers", Text, "host:port of one or more brokers, with ',' between them."},
    {"properties.group.id", Text, "The consumer group that keeps the offsets."},
    {"properties.commit.offsets.on.checkpoint", Boolean, "Whether offsets are committed to the group."},
    {"properties.default.api.timeout.ms", Integer, "How long to wait for the cluster's answer to a question."},
    {"properties.transaction.timeout.ms", Integer, "The longest that a transaction may take."},
    {"properties.#", Text, "A property of Java's client or of librdkafka."},
    {"format", Text, "How a message's value is written."},
    {"value.format", Text, "The same."},
    {"value.fields-include", Choice, "Whether the value holds the key's columns too.", "ALL|EXCEPT_KEY"},
    {"key.format", Text, "How a message's key is written."},
    {"key.fields", Text, "The key's columns, with ';' between them."},
    {"key.fields-prefix", Text, "What their names begin with in the table, but not in the key."},
    {"scan.startup.mode", Choice, "Where reading starts.", "earliest-offset|latest-offset|group-offsets|timestamp|specific-offsets"},
    {"scan.startup.specific-offsets", Text, "Such as 'partition:0,offset:42;partition:1,offset:300'."},
    {"scan.startup.timestamp-millis", Integer, "Milliseconds since 1970."},
    {"scan.bounded.mode", Choice, "Where reading stops.", "unbounded|latest-offset|group-offsets|timestamp|specific-offsets"},
    {"scan.bounded.specific-offsets", Text, "The first offsets that are not read."},
    {"scan.bounded.timestamp-millis", Integer, "The first time that is not read."},
    {"scan.topic-partition-discovery.interval", Duration, "How often to look for new partitions and topics; 0 for never."},
    {"sink.partitioner", Text, "'default', 'round-robin' or 'fixed'."},
    {"sink.delivery-guarantee", Choice, "What survives a failure.", "none|at-least-once|exactly-once"},
    {"sink.semantic", Choice, "Its older name.", "none|at-least-once|exactly-once"},
    {"sink.transactional-id-prefix", Text, "What the names of its transactions begin with."},
    {"sink.transaction-naming-strategy", Choice, "For exactly-once.", "INCREMENTING|POOLING", NoEffect},
    {"sink.buffer-flush.max-rows", Integer, "How many upserts Flink merges; see 'table.exec.mini-batch.enabled'.", {}, NoEffect},
    {"sink.buffer-flush.interval", Duration, "How long it holds them.", {}, NoEffect},
    {kOlderWriteMode, Text, "Marks a table in the older spelling.", {}, NoEffect},
};
// clang-format on

constexpr std::string_view kPlainFormat = "a format of plain rows, such as 'json'";

OptionFault missing(const rt::TableSpec& table, std::string_view option) {
  return {"", false, fmt::format("table '{}' needs the option {}", table.name, option)};
}

std::optional<OptionFault> checkSink(const rt::TableSpec& table, const rt::Options& known) {
  const std::string partitioner = textOption(known, "sink.partitioner").value_or("default");
  if (partitioner != "default" && partitioner != "fixed" && partitioner != "round-robin")
    return badValue(known, "sink.partitioner",
                    "'default', 'round-robin' or 'fixed' (no Java class runs here)");
  if (partitioner == "round-robin" && known.contains("key.fields"))
    return OptionFault{"sink.partitioner", true,
                       "the 'round-robin' partitioner is only for a table without 'key.fields'"};
  if (kafka::listOption(table.options, "topic").size() != 1 &&
      std::ranges::count(table.metadata, "topic") == 0) {
    return OptionFault{
        table.options.contains("topic") ? "topic" : "topic-pattern", true,
        "to write to one of several topics, the table needs a column with METADATA FROM 'topic'"};
  }
  return std::nullopt;
}

std::optional<OptionFault> check(const rt::TableSpec& table, Role role, Placeholders placeholders) {
  const rt::Options& options = table.options;
  rt::Options known = options;
  std::erase_if(known, [&](const auto& option) {
    return placeholders == Placeholders::Pending && !findPlaceholder(option.second).empty();
  });
  if (auto fault = kafka::checkProperties(options, role, placeholders)) return fault;
  if (!options.contains("properties.bootstrap.servers"))
    return missing(table, "'properties.bootstrap.servers'");
  if (!options.contains("topic") && !options.contains("topic-pattern"))
    return missing(table, "'topic' or 'topic-pattern'");
  if (options.contains("topic") && options.contains("topic-pattern"))
    return OptionFault{"topic-pattern", false, "'topic' and 'topic-pattern' cannot both be set"};
  if (auto fault = kafka::checkTopics(known)) return fault;
  if (findEnvelope(textOption(options, "key.format").value_or("")) != nullptr)
    return badValue(options, "key.format", kPlainFormat);
  return role == Role::Source ? kafka::checkScanModes(table, known) : checkSink(table, known);
}

std::optional<OptionFault> findKeyColumns(const rt::TableSpec& table,
                                          const std::vector<std::string>& keyFields, rt::MessagePart& key) {
  const std::string prefix = textOption(table.options, "key.fields-prefix").value_or("");
  std::vector<std::string> names;
  for (const rt::ColumnSpec& column : table.columns) names.push_back(column.name);
  for (const std::string& name : keyFields) {
    const size_t column = std::ranges::find(names, name) - names.begin();
    if (column == names.size())
      return OptionFault{"key.fields", true,
                         fmt::format("'key.fields' names '{}', which is not a physical column{}", name,
                                     didYouMean(name, names))};
    if (!name.starts_with(prefix))
      return OptionFault{
          "key.fields", true,
          fmt::format("key column '{}' must begin with the 'key.fields-prefix', '{}'", name, prefix)};
    key.columns.push_back(column);
    key.table.columns.emplace_back(table.columns[column]).name.erase(0, prefix.size());
  }
  return std::nullopt;
}

std::optional<OptionFault> divideBy(const std::vector<std::string>& keyFields, rt::TableSpec& table) {
  const rt::Options& options = table.options;
  for (const char* key : {"key.fields", "key.fields-prefix", "value.fields-include"}) {
    if (!findPlaceholder(textOption(options, key).value_or("")).empty())
      return OptionFault{key, true,
                         fmt::format("'{}' cannot hold ${{...}}: the job is compiled for it", key)};
  }
  if (options.contains("format") && options.contains("value.format"))
    return OptionFault{"value.format", false, "'format' and 'value.format' cannot both be set"};

  rt::MessagePart value{.prefix = options.contains("value.format") ? "value." : ""};
  rt::MessagePart key{.prefix = "key."};
  if (auto fault = findKeyColumns(table, keyFields, key)) return fault;
  if (options.contains("key.format") && key.columns.empty())
    return missing(table, "'key.fields', since it has a 'key.format'");
  const bool exceptKey = optionIs(options, "value.fields-include", "EXCEPT_KEY");
  if (!exceptKey && !textOption(options, "key.fields-prefix").value_or("").empty())
    return OptionFault{"key.fields-prefix", false,
                       "'key.fields-prefix' needs 'value.fields-include' = 'EXCEPT_KEY'"};
  for (uint32_t column = 0; column < table.columns.size(); ++column) {
    if (exceptKey && std::ranges::count(key.columns, column) != 0) continue;
    if (std::ranges::count(table.primaryKey, column) != 0)
      value.table.primaryKey.push_back(value.columns.size());
    value.columns.push_back(column);
    value.table.columns.push_back(table.columns[column]);
  }
  table.parts = {std::move(value)};
  if (!key.columns.empty()) table.parts.push_back(std::move(key));
  return std::nullopt;
}

std::optional<OptionFault> divide(rt::TableSpec& table) {
  return divideBy(kafka::listOption(table.options, "key.fields"), table);
}

// A message's key is the PRIMARY KEY, and the whole topic is the table.
std::optional<OptionFault> divideUpserts(rt::TableSpec& table) {
  if (table.primaryKey.empty())
    return OptionFault{"", false,
                       fmt::format("table '{}' holds upserts, so it needs a PRIMARY KEY", table.name)};
  for (const char* key : {"key.format", "value.format"}) {
    if (!table.options.contains(key)) return missing(table, fmt::format("'{}'", key));
  }
  if (findEnvelope(table.options.at("value.format")) != nullptr)
    return badValue(table.options, "value.format", kPlainFormat);
  for (const auto& [key, value] : table.options) {
    if (key.starts_with("scan.startup.") || key == "key.fields" || key == "sink.partitioner") {
      return OptionFault{
          key, false,
          fmt::format("the upsert-kafka connector has no option '{}': it reads a topic from its start, and "
                      "places a message by the PRIMARY KEY",
                      key)};
    }
  }
  std::vector<std::string> keyFields;
  for (const uint32_t column : table.primaryKey) keyFields.push_back(table.columns[column].name);
  return divideBy(keyFields, table);
}

// Not the brokers, whose addresses change while a cluster stays the same.
std::string place(const rt::TableSpec& table) {
  return "topic " + table.options.at(table.options.contains("topic") ? "topic" : "topic-pattern");
}

}  // namespace

constinit const Connector kUpsertKafkaConnector{.name = "upsert-kafka",
                                                .options = kOptions,
                                                .acceptsUpdates = true,
                                                .divide = divideUpserts,
                                                .check = check,
                                                .openSource = kafka::openConsumer,
                                                .openSink = kafka::openProducer,
                                                .place = place};

constinit const Connector kKafkaConnector{.name = "kafka",
                                          .options = kOptions,
                                          .divide = divide,
                                          .check = check,
                                          .openSource = kafka::openConsumer,
                                          .openSink = kafka::openProducer,
                                          .place = place};

}  // namespace headrace::connectors
