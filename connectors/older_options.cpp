#include "connectors/older_options.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/context.h"

namespace headrace::connectors {
namespace {

struct Renaming {
  std::string_view older;
  std::string_view today;
};

constexpr Renaming kRenamings[] = {
    {"connector.type", "connector"},
    {"connector.path", "path"},
    {"connector.topic", "topic"},
    {"connector.startup-mode", "scan.startup.mode"},
    {"connector.specific-offsets", "scan.startup.specific-offsets"},
    {"connector.startup-timestamp-millis", "scan.startup.timestamp-millis"},
    {"connector.sink-partitioner", "sink.partitioner"},
    {"format.type", "format"},
    {"format.write-mode", kOlderWriteMode},
};
constexpr std::string_view kFormatPrefix = "format.";
constexpr std::string_view kConnectorPrefix = "connector.";
constexpr std::string_view kPrefixesToday[] = {"csv.", "json.", "raw."};

// These restate the schema or the default, or count files, of which there is always one.
bool saysNothingNew(const std::string& key, const std::string& value) {
  return key == "connector.property-version" || key == "connector.version" ||
         key == "format.property-version" || key == "format.derive-schema" || key == "format.num-files" ||
         key.starts_with("format.fields.") || (key == "update-mode" && value == "append") ||
         (key == "format.line-delimiter" && (value == "\n" || value == "\r\n"));
}

std::string olderKey(const std::string& key) {
  const auto* renaming = std::ranges::find(kRenamings, key, &Renaming::today);
  if (renaming != std::end(kRenamings)) return std::string(renaming->older);
  if (key.starts_with("properties.")) return std::string(kConnectorPrefix) + key;
  for (const std::string_view prefix : kPrefixesToday) {
    if (key.starts_with(prefix)) return std::string(kFormatPrefix) + key.substr(prefix.size());
  }
  return key;
}

}  // namespace

std::optional<OptionFault> translateOlderOptions(rt::Options& options) {
  if (!options.contains("connector.type")) return std::nullopt;
  const std::string format = textOption(options, "format.type").value_or("csv");
  rt::Options today;
  for (const auto& [key, value] : options) {
    if (saysNothingNew(key, value)) continue;
    if (olderKey(key) != key) {
      return OptionFault{key, false,
                         fmt::format("{} does not go with 'connector.type'; write {}",
                                     rt::quoteForMessage(key), rt::quoteForMessage(olderKey(key)))};
    }
    if (key == "format.line-delimiter") {
      return OptionFault{key, true, "a 'format.line-delimiter' other than LF or CR LF is not supported yet"};
    }
    const auto* renaming = std::ranges::find(kRenamings, key, &Renaming::older);
    if (renaming != std::end(kRenamings)) {
      today.emplace(renaming->today, value);
    } else if (key.starts_with("connector.properties.")) {
      today.emplace(key.substr(kConnectorPrefix.size()), value);
    } else {
      today.emplace(key.starts_with(kFormatPrefix) ? format + "." + key.substr(kFormatPrefix.size()) : key,
                    value);
    }
  }
  today.emplace(kOlderWriteMode, "NO_OVERWRITE");
  // In files, the older CSV neither reads nor writes quotes until it is given a quote character.
  if (format == "csv" && today["connector"] == "filesystem" && !today.contains("csv.quote-character"))
    today.emplace("csv.disable-quote-character", "true");
  options = std::move(today);
  return std::nullopt;
}

OptionFault inOlderSpelling(const OptionFault& fault) {
  std::vector<std::pair<std::string, std::string>> respellings = {{"'properties.", "'connector.properties."}};
  for (const auto& [older, today] : kRenamings) {
    respellings.emplace_back(fmt::format("'{}'", today), fmt::format("'{}'", older));
  }
  for (const std::string_view prefix : kPrefixesToday) {
    respellings.emplace_back(fmt::format("'{}", prefix), fmt::format("'{}", kFormatPrefix));
  }
  return {olderKey(fault.key), fault.inValue, absl::StrReplaceAll(fault.message, respellings)};
}

}  // namespace headrace::connectors
