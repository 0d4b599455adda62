// The formats of base/envelope.h. Each has the options of the json format under its own name.
#include <fmt/core.h>

#include <deque>
#include <string>
#include <vector>

#include "connectors/change_data/change_decoder.h"
#include "connectors/format.h"

namespace headrace::connectors {
namespace {

using enum OptionSpec::Kind;

constexpr OptionSpec kOwnOptions[] = {
    {"debezium-json.schema-include", Boolean, "Whether each record is the \"payload\" beside a \"schema\"."},
    {"canal-json.database.include", Text, "A regular expression for the databases whose changes are read."},
    {"canal-json.table.include", Text, "A regular expression for the tables whose changes are read."},
};

std::optional<OptionFault> check(const rt::TableSpec& table) {
  for (const auto& [key, value] : table.options) {
    if (!key.starts_with("canal-json.") || !key.ends_with(".include")) continue;
    if (const rt::Regex pattern(value); !pattern.fault().empty())
      return OptionFault{key, true,
                         fmt::format("'{}' is not a regular expression: {}", key, pattern.fault())};
  }
  return jsonFormat().check(table);
}

std::unique_ptr<rt::Decoder> makeDecoder(const rt::TableSpec& table) {
  return std::make_unique<ChangeDecoder>(table, *findEnvelope(table.options.at("format")));
}

struct Formats {
  Formats() {
    for (const Envelope& envelope : kEnvelopes) {
      std::vector<OptionSpec>& specs = options.emplace_back();
      for (const OptionSpec& spec : jsonFormat().options) {
        if (spec.key == "json.fail-on-missing-field") continue;
        specs.emplace_back(spec).key =
            keys.emplace_back(envelope.format).append(spec.key.substr(spec.key.find('.')));
      }
      for (const OptionSpec& spec : kOwnOptions) {
        if (spec.key.starts_with(envelope.format)) specs.push_back(spec);
      }
      all.push_back({envelope.format, specs, check, makeDecoder, jsonFormat().makeEncoder});
    }
  }

  std::deque<std::string> keys;
  std::deque<std::vector<OptionSpec>> options;
  std::vector<Format> all;
};

}  // namespace

std::span<const Format> changeDataFormats() {
  static const Formats kFormats;
  return kFormats.all;
}

}  // namespace headrace::connectors
