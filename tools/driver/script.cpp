#include "tools/driver/script.h"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "codegen/generate.h"
#include "connectors/registry.h"
#include "frontend/binder/tables.h"
#include "ir/state_names.h"
#include "ir/text.h"
#include "runtime/context.h"
#include "tools/driver/table_sizes.h"
#include "tools/fold/evaluate.h"
#include "tools/host/settings.h"

namespace headrace::driver {
namespace {

using connectors::Role;

void checkTable(rt::TableSpec& spec, const ir::Table& table, Role role) {
  if (table.program && role == Role::Lookup)
    ir::notSupportedYet(table.location, "a lookup in a program's own rows");
  if (table.program) return;
  const std::optional<connectors::OptionFault> fault = connectors::checkTable(spec, role);
  if (!fault) return;
  const auto option = table.options.find(fault->key);
  if (option == table.options.end()) throw ir::Diagnostic(table.location, fault->message);
  throw ir::Diagnostic(fault->inValue ? option->second.valueLocation : option->second.keyLocation,
                       fault->message);
}

void checkSink(rt::TableSpec& spec, const ir::Node& sink) {
  const ir::TablePtr& table = sink.as<ir::Sink>()->table;
  if (!table) return;
  checkTable(spec, *table, Role::Sink);
  if (!table->program && !connectors::acceptsUpdates(spec))
    frontend::refuseUpdates(sink.input(), fmt::format("table '{}'", table->name), sink.location);
}

// What -D gave has no place in the script. It is checked with the command line, and merged when a job starts.
rt::Options settingsOfScript(const frontend::Settings& settings) {
  rt::Options set;
  for (const auto& [key, option] : settings) {
    if (!option.keyLocation.file) continue;
    if (const auto fault = host::checkSetting(key, option.value))
      throw ir::Diagnostic(option.keyLocation, *fault);
    set[key] = option.value;
  }
  return set;
}

rt::Options goodValues(const frontend::Settings& settings) {
  rt::Options values;
  for (const auto& [key, option] : settings) {
    if (!host::checkSetting(key, option.value)) values[key] = option.value;
  }
  return values;
}

/// The rows that a program has been handed are gone with it, so such a job always starts afresh.
bool mayBeCheckpointed(const frontend::BoundJob& bound, const host::RunSettings& settings, RunsIn runsIn) {
  const auto isForProgram = [](const ir::NodePtr& sink) {
    const ir::TablePtr& table = sink->as<ir::Sink>()->table;
    return table && table->program;
  };
  return (runsIn == RunsIn::Executable || settings.checkpoints.areUsed()) &&
         std::ranges::none_of(bound.plan.sinks, isForProgram);
}

ir::PassContext passContext(const rt::Options& values, RunsIn runsIn) {
  const EnterSession enterSession = [zone = host::zoneOf(values).value_or(rt::TimeZone())](
                                        rt::Context& context) { context.session.zone = zone; };
  ir::PassContext context = nativePassContext(runsIn == RunsIn::ThisProcess ? enterSession : nullptr);
  context.improves = connectors::booleanOption(values, "headrace.optimizer.enabled", true);
  if (connectors::booleanOption(values, "headrace.optimizer.use-sizes", true))
    context.measure = tableSizes(values, runsIn == RunsIn::ThisProcess);
  if (const auto ttl = connectors::durationOption(values, "table.exec.state.ttl"); ttl && ttl->count() > 0)
    context.ttl = ttl->count();
  context.miniBatch = connectors::booleanOption(values, "table.exec.mini-batch.enabled");
  for (const bool forced : {false, true}) {
    if (connectors::optionIs(values, "table.exec.sink.upsert-materialize", forced ? "FORCE" : "NONE"))
      context.materialize = forced;
  }
  return context;
}

/// What an EXPLAIN statement runs: a query with a row for each line of the plan.
ir::Plan listing(const ir::Plan& plan) {
  const ir::Type text = ir::Type::string().notNull();
  const ir::Location& location = plan.sinks.front()->location;
  ir::Values lines{.columns = {{"result", text}}};
  const std::string printed = ir::print(plan);
  for (const auto line : absl::StrSplit(printed, '\n', absl::SkipEmpty()))
    lines.rows.push_back({ir::makeLiteral(text, std::string(line))});
  return {"explain", {ir::makeNode(ir::Sink{}, {ir::makeNode(std::move(lines), {}, location)}, location)}};
}

}  // namespace

Job planJob(const frontend::BoundJob& bound, RunsIn runsIn) {
  const rt::Options values = goodValues(bound.settings);
  const host::RunSettings settings = host::readRunSettings(values);
  const bool checkpointed = mayBeCheckpointed(bound, settings, runsIn);
  const bool restorable = checkpointed && !settings.batch;
  // A savepoint must fit the plan of any process.
  ir::PassContext context = passContext(values, restorable ? RunsIn::AnyProcess : runsIn);
  context.restorable = restorable;
  context.warn = [](const ir::Location& location, const std::string& message) {
    const std::string place = location.toString();
    fmt::print(stderr, "{}{}warning: {}\n{}", place, place.empty() ? "" : ": ", message, location.excerpt());
  };
  Job job{bound.plan, codegen::StagePlan(ir::optimize(bound.plan, context)), {}};
  job.spec = job.stages.describe(restorable);
  if (checkpointed) job.spec.fingerprint = ir::fingerprint(bound.plan);
  job.spec.settings = settingsOfScript(bound.settings);
  for (size_t index = 0; index < job.spec.sources.size(); ++index) {
    if (const auto* scan = job.stages.sources()[index]->as<ir::Scan>())
      checkTable(job.spec.sources[index], *scan->table, Role::Source);
  }
  for (size_t index = 0; index < job.spec.lookups.size(); ++index)
    checkTable(job.spec.lookups[index], *job.stages.lookups()[index]->as<ir::LookupJoin>()->scan.table,
               Role::Lookup);
  for (size_t index = 0; index < job.spec.sinks.size(); ++index)
    checkSink(job.spec.sinks[index], *job.stages.plan().sinks[index]);
  codegen::generate(job.stages, job.spec);
  if (!bound.onlyExplains) return job;
  Job explaining = planJob({listing(job.stages.plan()), bound.settings}, runsIn);
  explaining.spec.fingerprint.clear();
  return explaining;
}

std::vector<Job> planScript(const std::shared_ptr<const ir::SourceFile>& file, const rt::Options& defines,
                            RunsIn runsIn) {
  frontend::Settings initial;
  for (const auto& [key, value] : defines) initial[key].value = value;
  std::vector<Job> jobs;
  for (const frontend::BoundJob& bound : frontend::bindScript(file, initial))
    jobs.push_back(planJob(bound, runsIn));
  return jobs;
}

std::vector<rt::JobSpec> specsOf(const std::vector<Job>& jobs) {
  std::vector<rt::JobSpec> specs;
  specs.reserve(jobs.size());
  for (const Job& job : jobs) specs.push_back(job.spec);
  return specs;
}

}  // namespace headrace::driver
