#include "tools/host/open_job.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <set>
#include <system_error>

#include "connectors/console.h"
#include "connectors/io.h"
#include "connectors/options.h"
#include "tools/host/prepare.h"

namespace headrace::host {

void say(std::string line) {
  if (!line.ends_with('\n')) line += '\n';
  connectors::writeLines(connectors::Console::Error, line).IgnoreError();
}

void noteSettings(std::span<const rt::JobSpec> jobs) {
  static std::mutex mutex;
  static std::set<std::string> noted;
  const std::lock_guard lock(mutex);
  std::set<std::string> keys;
  for (const rt::JobSpec& job : jobs) {
    for (const auto& [key, value] : job.settings) {
      if (hasNoEffect(key) && noted.insert(key).second) keys.insert(key);
    }
    if (readRunSettings(job.settings).commitInterval && noted.insert("checkpoints").second)
      say("headrace: note: a checkpoint commits the output; saving state is not supported yet");
  }
  if (keys.empty()) return;
  const bool jars = keys.contains("pipeline.jars") || keys.contains("pipeline.classpaths") ||
                    keys.contains("pipeline.default-kryo-serializers");
  say(fmt::format("headrace: note: '{}' {} no effect here{}", absl::StrJoin(keys, "', '"),
                  keys.size() == 1 ? "has" : "have", jars ? "; connectors are built in" : ""));
}

absl::Status withinResources(const std::function<absl::Status()>& work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("out of memory");
  } catch (const std::system_error& error) {
    return fault(fmt::format("cannot start a thread: {}; try a lower 'parallelism.default'", error.what()));
  }
}

OpenJob::OpenJob(const rt::JobSpec& spec, rt::JobControl& control)
    : spec(spec), control(control), settings(readRunSettings(spec.settings)) {
  endpoints.sources.resize(spec.sources.size());
  endpoints.sinks.resize(spec.sinks.size());
}

// Last first, since a sink may write into a folder that an earlier one made and will remove.
OpenJob::~OpenJob() {
  while (!endpoints.sinks.empty()) endpoints.sinks.pop_back();
}

absl::Status OpenJob::open(const Loader& load, bool showAsTable) {
  connectors::Surroundings around{.parallelism = settings.parallelism, .showAsTable = showAsTable};
  around.blockBytes = settings.blockBytes.value_or(around.blockBytes);
  // A missing input is found before any time goes into compiling, and no folder is made until that is done.
  HEADRACE_TRY(openSources(around));
  code = load(inputSize);
  return openSinks(around);
}

absl::Status OpenJob::openSources(const connectors::Surroundings& around) {
  for (size_t index = 0; index < spec.sources.size(); ++index) {
    std::unique_ptr<rt::Source>& source = endpoints.sources[index];
    if (!source) {
      auto opened = connectors::openSource(spec.sources[index], around);
      if (!opened.ok()) return opened.status();
      source = *std::move(opened);
    }
    if (!source->bounded() && settings.batch) {
      return fault(
          fmt::format("table '{}' never ends, so batch mode cannot read it; bound it, as with "
                      "'number-of-rows', or use streaming mode",
                      spec.sources[index].name));
    }
    const std::optional<uint64_t> size = source->size();
    inputSize = inputSize && size ? std::optional(std::max(*inputSize + *size, *size)) : std::nullopt;
  }
  for (const rt::TableSpec& table : spec.lookups) {
    auto opened = connectors::openLookup(table, around);
    if (!opened.ok()) return opened.status();
    endpoints.lookups.push_back(*std::move(opened));
  }
  bounded = rt::endsByItself(spec, endpoints);
  return absl::OkStatus();
}

absl::Status OpenJob::openSinks(const connectors::Surroundings& around) {
  for (size_t index = 0; index < spec.sinks.size(); ++index) {
    if (endpoints.sinks[index]) continue;
    auto opened = connectors::openSink(spec.sinks[index], around);
    if (!opened.ok()) return opened.status();
    endpoints.sinks[index] = *std::move(opened);
  }
  return absl::OkStatus();
}

absl::Status OpenJob::run(rt::Clock clock) {
  rt::RunOptions options{
      .parallelism = settings.parallelism,
      .keyGroups = settings.keyGroups,
      .session = {settings.zone, clock, settings.batch ? std::optional(clock()) : std::nullopt},
      .note = say};
  options.commitInterval = settings.commitInterval.value_or(options.commitInterval);
  options.watermarkRules = [this](const rt::TableSpec& table) {
    rt::WatermarkRules rules;
    rules.interval = settings.watermarkInterval.value_or(rules.interval);
    if (connectors::optionIs(table.options, "scan.watermark.emit.strategy", "on-event")) rules.interval = {};
    rules.idleTimeout = connectors::durationOption(table.options, "scan.watermark.idle-timeout")
                            .value_or(settings.idleTimeout.value_or(rules.idleTimeout));
    return rules;
  };
  return rt::runJob(spec, code, endpoints, options, control);
}

}  // namespace headrace::host
