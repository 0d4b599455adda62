#pragma once

#include "connectors/format.h"
#include "connectors/registry.h"

namespace headrace::connectors {

using OpenedSource = absl::StatusOr<std::unique_ptr<rt::Source>>;
using OpenedSink = absl::StatusOr<std::unique_ptr<rt::Sink>>;
using Sealed = absl::StatusOr<std::unique_ptr<rt::Transaction>>;
using OpenedLookup = absl::StatusOr<std::unique_ptr<rt::LookupSource>>;

/// What a connector's folder gives to the registry.
struct Connector {
  std::string_view name;
  std::span<const OptionSpec> options;
  bool hasFormat = false;
  bool acceptsUpdates = false;
  /// For a connector of messages, in place of `hasFormat`: sets the table's parts, with their prefixes and
  /// columns. The registry gives them their formats.
  std::optional<OptionFault> (*divide)(rt::TableSpec& table) = nullptr;
  /// Rules beyond the option table's, or null. With Placeholders::Pending, some value is still unknown.
  std::optional<OptionFault> (*check)(const rt::TableSpec& table, Role role,
                                      Placeholders placeholders) = nullptr;
  /// Null for a role that it cannot play.
  OpenedSource (*openSource)(const rt::TableSpec& table, const Surroundings& around) = nullptr;
  OpenedSink (*openSink)(const rt::TableSpec& table, const Surroundings& around) = nullptr;
  OpenedLookup (*openLookup)(const rt::TableSpec& table, const Surroundings& around) = nullptr;
  /// For `placeOf`, or null.
  std::string (*place)(const rt::TableSpec& table) = nullptr;
};

extern const Connector kBlackholeConnector;
extern const Connector kDatagenConnector;
extern const Connector kFilesystemConnector;
extern const Connector kKafkaConnector;
extern const Connector kPrintConnector;
extern const Connector kResultConnector;
extern const Connector kUpsertKafkaConnector;
extern const Connector kValuesConnector;

/// For a source whose generated reader needs no help.
class NoDecoder final : public rt::Decoder {
 public:
  void begin(const rt::Block& /*block*/) override {}
};

/// The format that a checked table names.
const Format& formatOf(const rt::TableSpec& table);

}  // namespace headrace::connectors
