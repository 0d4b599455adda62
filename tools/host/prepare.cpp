#include "tools/host/prepare.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "base/io.h"
#include "base/suggest.h"
#include "connectors/program/program.h"
#include "connectors/registry.h"
#include "tools/host/settings.h"

namespace headrace::host {
namespace {

absl::StatusOr<std::string> lookUp(const std::string& name, const rt::Options& settings) {
  constexpr std::string_view kEnvironment = "env:";
  if (name.starts_with(kEnvironment)) {
    const char* variable = name.c_str() + kEnvironment.size();
    if (const char* value = std::getenv(variable)) return value;
    return absl::NotFoundError(fmt::format("the environment variable {} is not set", variable));
  }
  if (settings.contains(name)) return settings.at(name);
  std::vector<std::string> names;
  for (const auto& [key, value] : settings) names.push_back(key);
  return absl::NotFoundError(fmt::format("${{{0}}} has no value: give it one with -D {0}=... or SET{1}", name,
                                         didYouMean(name, names)));
}

absl::Status prepareTable(rt::TableSpec& table, connectors::Role role, const rt::Options& settings) {
  const std::string& connector = table.options.at("connector");
  if (connector == "values" || connector == connectors::kProgramConnector) return absl::OkStatus();
  const auto inTable = [&](std::string_view cause) {
    return fault(fmt::format("table '{}': {}", table.name, cause));
  };
  for (auto& [key, value] : table.options) {
    absl::StatusOr<std::string> filled = fillIn(value, settings);
    if (!filled.ok()) return inTable(std::string(filled.status().message()));
    value = *std::move(filled);
  }
  const auto bad = connectors::checkTable(table, role, connectors::Placeholders::Filled);
  return bad ? inTable(bad->message) : absl::OkStatus();
}

}  // namespace

std::span<const std::string> resultFormats() {
  static const std::string kFormats[] = {"changelog", "csv", "json"};
  return kFormats;
}

absl::Status fault(std::string_view cause) { return faultAt("headrace", cause); }

absl::StatusOr<std::string> fillIn(std::string_view value, const rt::Options& settings) {
  std::string filled;
  while (true) {
    const std::string_view placeholder = connectors::findPlaceholder(value);
    if (placeholder.empty()) return filled.append(value);
    const absl::StatusOr<std::string> text =
        lookUp(std::string(placeholder.substr(2, placeholder.size() - 3)), settings);
    if (!text.ok()) return text.status();
    const size_t before = placeholder.data() - value.data();
    filled.append(value.substr(0, before)).append(*text);
    value.remove_prefix(before + placeholder.size());
  }
}

absl::StatusOr<rt::JobSpec> prepareJob(rt::JobSpec job, const HostOptions& options) {
  job.settings.insert(options.defines.begin(), options.defines.end());
  for (const auto& [key, value] : job.settings) {
    if (const auto bad = checkSetting(key, value)) return fault(*bad);
  }
  for (rt::TableSpec& source : job.sources)
    HEADRACE_TRY(prepareTable(source, connectors::Role::Source, job.settings));
  for (rt::TableSpec& lookup : job.lookups)
    HEADRACE_TRY(prepareTable(lookup, connectors::Role::Lookup, job.settings));
  for (rt::TableSpec& sink : job.sinks) {
    if (sink.options.at("connector") == "result") {
      const bool named = std::ranges::count(resultFormats(), options.output) != 0;
      sink.options["format"] = named ? options.output : "changelog";
    } else {
      HEADRACE_TRY(prepareTable(sink, connectors::Role::Sink, job.settings));
    }
  }
  return job;
}

}  // namespace headrace::host
