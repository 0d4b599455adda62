#include "tools/host/open_job.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <mutex>
#include <set>
#include <system_error>

#include "base/io.h"
#include "connectors/console.h"
#include "connectors/options.h"
#include "tools/host/prepare.h"

namespace headrace::host {
namespace {

rt::Recovery* recoveryOf(const std::shared_ptr<JobSlot>& slot) {
  return slot && slot->plan.recovery ? &*slot->plan.recovery : nullptr;
}

/// What had finished in a savepoint stays so when that is gone.
absl::Status recordFinished(const rt::Checkpointing& plan, const rt::Recovery& recovery) {
  rt::stored::Checkpoint checkpoint = plan.head;
  checkpoint.log.file = ++checkpoint.number;
  checkpoint.fingerprint = recovery.checkpoint.fingerprint;
  checkpoint.started = checkpoint.finished = true;
  checkpoint.keyGroups = recovery.checkpoint.keyGroups;
  checkpoint.sinks = plan.tables.sinks;
  for (const rt::stored::Table& source : plan.tables.sources)
    checkpoint.sources.emplace_back().table = source;
  HEADRACE_TRY(plan.folder->write(checkpoint, [] {}));
  return plan.folder->keepNewest(1);
}

}  // namespace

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
    const RunSettings settings = readRunSettings(job.settings);
    if (settings.commitInterval && !settings.checkpoints.areUsed() && noted.insert("checkpoints").second)
      say("headrace: note: without 'execution.checkpointing.dir', a checkpoint only commits the output");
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

OpenJob::OpenJob(const rt::JobSpec& spec, rt::JobControl& control, std::shared_ptr<JobSlot> slot)
    : spec(spec), control(control), slot(std::move(slot)), settings(readRunSettings(spec.settings)) {
  if (const rt::Recovery* recovery = recoveryOf(this->slot);
      recovery != nullptr && recovery->checkpoint.started)
    settings.keyGroups = recovery->checkpoint.keyGroups;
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
  if (slot && slot->plan.folder) HEADRACE_TRY(slot->plan.folder->open());
  if (hadFinished()) return openSinks(around);
  // A missing input is found before any time goes into compiling, and no folder is made until that is done.
  HEADRACE_TRY(openSources(around));
  code = load(inputSize);
  return openSinks(around);
}

bool OpenJob::hadFinished() const {
  const rt::Recovery* recovery = recoveryOf(slot);
  return recovery != nullptr && recovery->checkpoint.finished;
}

connectors::Continuity OpenJob::continuityOf(connectors::Role role, size_t index) const {
  if (!slot) return {};
  const rt::Checkpointing& plan = slot->plan;
  const bool reads = role == connectors::Role::Source;
  const std::string& name = (reads ? plan.tables.sources : plan.tables.sinks)[index].name;
  connectors::Continuity continuity{.name = fmt::format("{:.60}-{}", name, slot->number)};
  if (plan.folder)
    continuity.mark = fmt::format(
        "{:016x}", XXH3_64bits((plan.head.jobId + name).data(), plan.head.jobId.size() + name.size()));
  if (!plan.recovery) return continuity;
  const rt::stored::Source* source = reads ? plan.recovery->source(index) : nullptr;
  const rt::stored::Table* table = !reads              ? plan.recovery->sink(index)
                                   : source != nullptr ? &source->table
                                                       : nullptr;
  if (table == nullptr) return continuity;
  continuity.position = table->position;
  continuity.pending = table->pending;
  continuity.unstarted = !plan.recovery->checkpoint.started;
  continuity.chosen = plan.recovery->rules.named;
  continuity.mayStartOver = plan.recovery->rules.mayDropState;
  // A sink that is somewhere else now has nothing to go on with.
  if (!reads && (continuity.unstarted || table->place != plan.tables.sinks[index].place))
    continuity.position.reset();
  return continuity;
}

absl::Status OpenJob::openSources(connectors::Surroundings around) {
  for (size_t index = 0; index < spec.sources.size(); ++index) {
    std::unique_ptr<rt::Source>& source = endpoints.sources[index];
    if (!source) {
      around.continuity = continuityOf(connectors::Role::Source, index);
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
  around.continuity = {};
  for (const rt::TableSpec& table : spec.lookups) {
    auto opened = connectors::openLookup(table, around);
    if (!opened.ok()) return opened.status();
    endpoints.lookups.push_back(*std::move(opened));
  }
  bounded = rt::endsByItself(spec, endpoints);
  return absl::OkStatus();
}

absl::Status OpenJob::openSinks(connectors::Surroundings around) {
  around.jobEnds = bounded;
  for (size_t index = 0; index < spec.sinks.size(); ++index) {
    around.continuity = continuityOf(connectors::Role::Sink, index);
    if (endpoints.sinks[index] || (hadFinished() && around.continuity.pending.empty())) continue;
    auto opened = connectors::openSink(spec.sinks[index], around);
    if (!opened.ok()) return opened.status();
    endpoints.sinks[index] = *std::move(opened);
  }
  rt::Recovery* recovery = recoveryOf(slot);
  if (recovery == nullptr) return absl::OkStatus();
  if (!recovery->rules.named) return rt::noteCommitted(recovery->folder, recovery->checkpoint);
  return hadFinished() && slot->plan.folder ? recordFinished(slot->plan, *recovery) : absl::OkStatus();
}

void OpenJob::announceRecovery() const {
  const rt::Recovery* recovery = recoveryOf(slot);
  if (recovery == nullptr) return;
  const std::string path = recovery->folder.checkpointPath(recovery->checkpoint.number);
  if (hadFinished()) {
    return say(
        fmt::format("headrace: note: the job that writes '{}' has finished{}", spec.sinks.front().name,
                    recovery->rules.named ? "" : "; to run it again, remove " + recovery->folder.path()));
  }
  say("headrace: note: resuming from " + path);
  for (const std::string& note : recovery->notes) say("headrace: note: " + note);
}

absl::Status OpenJob::run(rt::Clock clock) {
  announceRecovery();
  if (hadFinished()) return *slot->finished = true, absl::OkStatus();
  rt::RunOptions options{
      .parallelism = std::min(settings.parallelism, settings.keyGroups),
      .keyGroups = settings.keyGroups,
      .session = {settings.zone, clock, settings.batch ? std::optional(clock()) : std::nullopt},
      .note = say,
      .memoryBudget = settings.memoryBudget,
      .checkpointing = slot ? &slot->plan : nullptr};
  options.commitInterval = settings.commitInterval.value_or(options.commitInterval);
  options.watermarkRules = [this](const rt::TableSpec& table) {
    rt::WatermarkRules rules;
    rules.interval = settings.watermarkInterval.value_or(rules.interval);
    if (connectors::optionIs(table.options, "scan.watermark.emit.strategy", "on-event")) rules.interval = {};
    rules.idleTimeout = connectors::durationOption(table.options, "scan.watermark.idle-timeout")
                            .value_or(settings.idleTimeout.value_or(rules.idleTimeout));
    return rules;
  };
  HEADRACE_TRY(rt::runJob(spec, code, endpoints, options, control));
  if (slot) *slot->finished = slot->plan.head.finished;
  return absl::OkStatus();
}

}  // namespace headrace::host
