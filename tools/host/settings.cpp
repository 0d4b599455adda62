#include "tools/host/settings.h"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>

#include "connectors/filesystem/filesystem.h"
#include "connectors/options.h"
#include "runtime/block.h"
#include "runtime/context.h"

namespace headrace::host {
namespace {

using connectors::OptionSpec;
using enum OptionSpec::Kind;
using enum OptionSpec::Support;

constexpr int64_t kMostKeyGroups = rt::kMostKeyGroups;
constexpr int64_t kDefaultKeyGroups = 128;
constexpr int64_t kMostThreads = 256;
// Beyond this the ordered parts of a job set its pace, and more threads only take memory.
constexpr int kMostThreadsByDefault = 32;

// clang-format off
constexpr OptionSpec kSettings[] = {
    {"parallelism.default", Integer, "Threads for each job."},
    {"table.exec.resource.default-parallelism", Integer, "The same; it wins unless it is -1."},
    {"pipeline.max-parallelism", Integer, "Key groups, and so the most threads."},
    {"execution.runtime-mode", Choice, "Give every change, or final results only.", "streaming|batch"},
    {"table.local-time-zone", Text, "The session's time zone."},
    {"pipeline.auto-watermark-interval", Duration, "How far event time rises before the watermark follows."},
    {"table.exec.source.idle-timeout", Duration, "How long the watermark waits for a silent partition."},
    {"table.dml-sync", Boolean, "Wait for each job, even one whose input never ends."},
    {"table.exec.state.ttl", Duration, "How long state outlives its last write."},
    {"table.exec.mini-batch.enabled", Boolean, "Merge the changes that one block makes to a key."},
    {"table.exec.mini-batch.allow-latency", Duration, "Met by any block."},
    {"table.exec.mini-batch.size", Integer, "A batch is a block, whatever its rows."},
    {"table.exec.source.cdc-events-duplicate", Boolean, "Remove repeated change events by the PRIMARY KEY."},
    {"table.exec.sink.upsert-materialize", Choice, "Whether a keyed sink's rows are kept.", "AUTO|NONE|FORCE"},
    {"execution.checkpointing.interval", Duration, "How often a job saves its state and commits."},
    {"execution.checkpointing.dir", Text, "The folder for checkpoints."},
    {"state.checkpoints.dir", Text, "Its older name."},
    {"execution.checkpointing.mode", Choice, "Both give exactly once.", "EXACTLY_ONCE|AT_LEAST_ONCE"},
    {"execution.checkpointing.num-retained", Integer, "How many checkpoints are kept."},
    {"state.checkpoints.num-retained", Integer, "Its older name."},
    {"execution.checkpointing.savepoint-dir", Text, "The folder for the savepoints of stopped jobs."},
    {"state.savepoints.dir", Text, "Its older name."},
    {"execution.state-recovery.path", Text, "The savepoint or checkpoint to start from."},
    {"execution.savepoint.path", Text, "Its older name."},
    {"execution.state-recovery.ignore-unclaimed-state", Boolean, "Drop the state that the job cannot keep."},
    {"execution.savepoint.ignore-unclaimed-state", Boolean, "Its older name."},
    {"table.display.max-column-width", Integer, "Where TableResult::print cuts a value."},
    {"pipeline.name", Text, "A label."},
    {"headrace.compile.effort", Choice, "How hard the compiler tries.", "auto|low|high"},
    {"headrace.memory.budget", Size, "The memory at which the jobs stop."},
    {"headrace.optimizer.enabled", Boolean, "Run the passes that only make a job faster."},
    {"headrace.optimizer.use-sizes", Boolean, "Order batch joins by the sizes of their files."},
    {"headrace.source.block-size", Size, "The input that a thread takes at a time."},

    // These would change results. Each is accepted with the value, if any, that kAsBuilt gives it.
    {"table.exec.legacy-cast-behaviour", Choice, "the legacy behaviour of CAST", "ENABLED|DISABLED", NotYet},
    {"table.exec.sink.not-null-enforcer", Choice, "dropping rows that break NOT NULL", "ERROR|DROP", NotYet},
    {"table.exec.sink.type-length-enforcer", Choice, "enforcing lengths", "IGNORE|TRIM_PAD|ERROR", NotYet},
    {"table.exec.sink.nested-constraint-enforcer", Choice, "enforcing nested constraints", "IGNORE|ROWS|ROWS_AND_COLLECTIONS", NotYet},
    {"table.optimizer.non-deterministic-update.strategy", Choice, "the search for updates that are not deterministic", "IGNORE|TRY_RESOLVE", NotYet},
    {"table.exec.sort.default-limit", Integer, "a default LIMIT", {}, NotYet},
    {"table.exec.emit.early-fire.enabled", Boolean, "firing windows early", {}, NotYet},
    {"table.exec.emit.late-fire.enabled", Boolean, "firing windows late", {}, NotYet},
    {"table.legacy-nested-row-nullability", Boolean, "the legacy nullability of ROW fields", {}, NotYet},
    {"table.column-expansion-strategy", Text, "leaving columns out of SELECT *", {}, NotYet},
    {"table.sql-dialect", Text, "another SQL dialect", {}, NotYet},
    {"table.builtin-catalog-name", Text, "renaming the default catalog", {}, NotYet},
    {"table.builtin-database-name", Text, "renaming the default database", {}, NotYet},

    // The most common of kFlinkFamilies, so that their misspellings and bad values are noticed.
    {"pipeline.object-reuse", Boolean, "", {}, NoEffect},
    {"pipeline.jars", Text, "", {}, NoEffect},
    {"pipeline.classpaths", Text, "", {}, NoEffect},
    {"state.backend.type", Text, "", {}, NoEffect},
};
// clang-format on

constexpr std::pair<std::string_view, std::string_view> kAsBuilt[] = {
    {"table.exec.legacy-cast-behaviour", "DISABLED"},
    {"table.exec.sink.not-null-enforcer", "ERROR"},
    {"table.exec.sink.type-length-enforcer", "IGNORE"},
    {"table.exec.sink.nested-constraint-enforcer", "IGNORE"},
    {"table.optimizer.non-deterministic-update.strategy", "IGNORE"},
    {"table.exec.sort.default-limit", "-1"},
    {"table.exec.emit.early-fire.enabled", "false"},
    {"table.exec.emit.late-fire.enabled", "false"},
    {"table.legacy-nested-row-nullability", "false"},
    {"table.sql-dialect", "default"},
    {"table.builtin-catalog-name", "default_catalog"},
    {"table.builtin-database-name", "default_database"},
};

// Flink's other settings are about its JVMs, its cluster, its client, or tuning.
constexpr std::string_view kFlinkFamilies[] = {"classloader.",
                                               "cluster.",
                                               "env.java.",
                                               "execution.",
                                               "heartbeat.",
                                               "high-availability",
                                               "jobmanager.",
                                               "kubernetes.",
                                               "metrics.",
                                               "pekko.",
                                               "pipeline.",
                                               "python.",
                                               "rest.",
                                               "restart-strategy",
                                               "sql-client.",
                                               "state.backend",
                                               "state.checkpoint",
                                               "state.savepoints.",
                                               "table.display.",
                                               "table.dynamic-table-options.",
                                               "table.exec.",
                                               "table.generated-code.",
                                               "table.optimizer.",
                                               "table.plan.",
                                               "table.rtas-ctas.",
                                               "taskmanager.",
                                               "web.",
                                               "yarn."};

bool isAsBuilt(const rt::Options& setting, const OptionSpec& spec) {
  const std::string key(spec.key);
  const auto* built = std::ranges::find(kAsBuilt, spec.key, [](const auto& entry) { return entry.first; });
  if (built == std::end(kAsBuilt)) return false;
  if (spec.kind != Duration) return connectors::optionIs(setting, key, built->second);
  return connectors::durationOption(setting, key) ==
         connectors::durationOption({{key, std::string(built->second)}}, key);
}

// What the value should have been, by the rules that its kind does not hold.
std::optional<std::string> expectation(const rt::Options& setting, const std::string& key) {
  if (key.ends_with("parallelism") || key == "parallelism.default") {
    const int64_t count = *connectors::integerOption(setting, key);
    const bool unset = count == -1 && key != "parallelism.default";
    if (!unset && (count < 1 || count > kMostKeyGroups)) return fmt::format("from 1 to {}", kMostKeyGroups);
  } else if (key == "headrace.source.block-size") {
    const uint64_t bytes = *connectors::sizeOption(setting, key);
    if (bytes < 1 || bytes > rt::kMaxRecordBytes)
      return fmt::format("from 1 byte to {} mb", rt::kMaxRecordBytes >> 20);
  } else if (key == "table.local-time-zone" && !zoneOf(setting)) {
    return rt::expectedZones();
  } else if (key.ends_with("num-retained")) {
    const int64_t count = *connectors::integerOption(setting, key);
    if (count < 1 || count > INT32_MAX) return "1 or more";
  } else if (key == "headrace.memory.budget" && connectors::sizeOption(setting, key) < 1 << 20) {
    return "1 mb or more";
  } else if ((key.ends_with(".dir") || key.ends_with("-dir") || key.ends_with(".path")) &&
             (!connectors::localPath(setting.at(key)) || setting.at(key).find('\0') != std::string::npos)) {
    return "a plain path or a file: URI; other file systems are not supported yet";
  }
  return std::nullopt;
}

CheckpointSettings readCheckpointSettings(const rt::Options& settings) {
  const auto either = [&](const char* key, const char* older) {
    return settings.contains(key) ? key : older;
  };
  const auto path = [&](const char* key, const char* older) {
    return connectors::localPath(connectors::textOption(settings, either(key, older)).value_or(""))
        .value_or("");
  };
  const char* retained = either("execution.checkpointing.num-retained", "state.checkpoints.num-retained");
  const std::string folder = path("execution.checkpointing.dir", "state.checkpoints.dir");
  const std::string savepoints = path("execution.checkpointing.savepoint-dir", "state.savepoints.dir");
  return {.folder = folder.empty() && !savepoints.empty() ? savepoints + "/checkpoints" : folder,
          .savepointsFolder = savepoints,
          .startFrom = path("execution.state-recovery.path", "execution.savepoint.path"),
          .retained = static_cast<uint32_t>(connectors::integerOption(settings, retained).value_or(1)),
          .mayDropState =
              connectors::booleanOption(settings, either("execution.state-recovery.ignore-unclaimed-state",
                                                         "execution.savepoint.ignore-unclaimed-state"))};
}

int availableCores() {
  cpu_set_t cores;
  // The call fails only on a machine with more cores than the set can hold.
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

}  // namespace

std::optional<std::string> checkSetting(const std::string& key, const std::string& value) {
  const OptionSpec* spec = connectors::findOption(kSettings, key);
  if (spec == nullptr) {
    const std::optional<std::string> meant = connectors::closestOption(kSettings, key);
    if (!meant && !key.starts_with("headrace.")) return std::nullopt;
    return fmt::format("unknown setting {}{}", rt::quoteForMessage(key),
                       meant ? "; did you mean '" + *meant + "'?" : "");
  }
  const rt::Options setting{{key, value}};
  if (const auto fault = connectors::checkValues(setting, kSettings)) return fault->message;
  if (const auto expected = expectation(setting, key))
    return connectors::badValue(setting, key, *expected).message;
  if (spec->support == NotYet && !isAsBuilt(setting, *spec)) {
    return fmt::format("'{}' = {} is not supported yet; remove it to run without {}", key,
                       rt::quoteForMessage(value), spec->description);
  }
  return std::nullopt;
}

bool hasNoEffect(const std::string& key) {
  if (const OptionSpec* spec = connectors::findOption(kSettings, key)) return spec->support == NoEffect;
  return std::ranges::any_of(kFlinkFamilies,
                             [&](std::string_view family) { return key.starts_with(family); });
}

bool shapesCode(const std::string& key) {
  return key == "execution.runtime-mode" || key == "table.exec.state.ttl" ||
         key == "table.exec.mini-batch.enabled" || key == "table.exec.source.cdc-events-duplicate" ||
         key == "table.exec.sink.upsert-materialize";
}

std::optional<rt::TimeZone> zoneOf(const rt::Options& settings) {
  const std::string name = connectors::textOption(settings, "table.local-time-zone").value_or("default");
  return name == "default" ? rt::TimeZone() : rt::TimeZone::find(name);
}

RunSettings readRunSettings(const rt::Options& settings) {
  const auto count = [&](const std::string& key, int64_t otherwise) {
    const int64_t value = connectors::integerOption(settings, key).value_or(-1);
    return value > 0 ? value : otherwise;
  };
  const auto duration = [&](const std::string& key) {
    const std::optional<std::chrono::milliseconds> value = connectors::durationOption(settings, key);
    return value && value->count() > 0 ? value : std::nullopt;
  };
  const int64_t keyGroups = count("pipeline.max-parallelism", kDefaultKeyGroups);
  const int64_t threads =
      count("table.exec.resource.default-parallelism",
            count("parallelism.default", std::min(availableCores(), kMostThreadsByDefault)));
  return {.parallelism = static_cast<uint32_t>(std::min({threads, keyGroups, kMostThreads})),
          .keyGroups = static_cast<uint32_t>(keyGroups),
          .blockBytes = connectors::sizeOption(settings, "headrace.source.block-size"),
          .zone = zoneOf(settings).value_or(rt::TimeZone()),
          .batch = connectors::optionIs(settings, "execution.runtime-mode", "batch"),
          .synchronous = connectors::booleanOption(settings, "table.dml-sync"),
          .commitInterval = duration("execution.checkpointing.interval"),
          .watermarkInterval = connectors::durationOption(settings, "pipeline.auto-watermark-interval"),
          .idleTimeout = duration("table.exec.source.idle-timeout"),
          .memoryBudget = connectors::sizeOption(settings, "headrace.memory.budget"),
          .checkpoints = readCheckpointSettings(settings)};
}

}  // namespace headrace::host
