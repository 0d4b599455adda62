#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "connectors/options.h"
#include "frontend/table/job.h"
#include "frontend/table/state.h"

namespace headrace::table {
namespace {

constexpr int64_t kPollMillis = 20;

bool sameValues(const Settings& left, const Settings& right) {
  return std::ranges::equal(left, right, [](const auto& one, const auto& other) {
    return one.first == other.first && one.second.value == other.second.value;
  });
}

/// Nothing for an operator that is the same in both modes.
std::optional<bool> isForBatch(const ir::Node& node) {
  return std::visit(
      []<class Op>(const Op& op) -> std::optional<bool> {
        if constexpr (requires { Op::Emit::Final; }) return op.emit == Op::Emit::Final;
        return std::same_as<Op, ir::Sort> ? std::optional(true) : std::nullopt;
      },
      node.op);
}

const std::string& nameOf(const ir::NodePtr& sink) { return sink->as<ir::Sink>()->table->name; }

TableResult resultOfOneRow(ir::Schema columns, Row row, const std::shared_ptr<Job>& job) {
  row.names = std::make_shared<const std::vector<std::string>>(ir::fieldNames(columns));
  auto reader = std::make_shared<RowReader>(job, columns, std::move(row));
  return TableResult(std::make_shared<ResultState>(std::move(columns), job, std::move(reader)));
}

}  // namespace

Settings ConfigurationState::merged() const {
  Settings all = own;
  if (beneath) all.merge(beneath->merged());
  return all;
}

frontend::BoundJob Streams::takeJob(const std::string& name) {
  ir::Plan plan{.name = name.empty() ? "streams" : name};
  Settings settings;
  for (const PendingSink& sink : std::exchange(sinks, {})) {
    plan.sinks.push_back(sink.node);
    if (sink.configuration != configuration.state()) settings.merge(Settings(sink.configuration->own));
  }
  settings.merge(configuration.state()->merged());
  return makeJob(std::move(plan), std::move(settings));
}

std::vector<JobClient> Streams::executeAsync(const std::string& name, Location where) {
  std::erase_if(inserts, [](const auto& job) { return job->settled(); });
  if (!std::exchange(insertedSinceExecute, false) && inserts.empty() && sinks.empty())
    refuse(where,
           "No operators defined in streaming topology: there is no sink to run, and no insert to wait for");
  std::vector<JobClient> jobs(inserts.begin(), inserts.end());
  if (!sinks.empty()) {
    const auto job = std::make_shared<Job>();
    checked(where, [&] { job->start(takeJob(name), program, Job::AtExit::Await); });
    jobs.emplace_back(job);
  }
  return jobs;
}

Session::Session(std::shared_ptr<Streams> streams, const EnvironmentSettings& initial)
    : streams(std::move(streams)), callerWaits_(initial.callerWaits) {
  configuration.addAll(initial.configuration).state()->beneath = this->streams->configuration.state();
}

frontend::Binder& Session::binder() {
  Settings settings = configuration.state()->merged();
  if (!sameValues(settings, binder_.settings())) binder_.replaceSettings(std::move(settings));
  return binder_;
}

frontend::BoundJob Session::jobOf(std::vector<ir::NodePtr> sinks) {
  std::string name = sinks.size() == 1 ? nameOf(sinks.front()) : "statement_set";
  return makeJob({std::move(name), std::move(sinks)}, configuration.state()->merged());
}

TableResult Session::startQuery(const Relation& rows, Location where) {
  const auto job = std::make_shared<Job>();
  const ir::NodePtr sink = sinkInto(
      rows, [taker = job.get()](std::string_view packed) { return taker->offer(packed); }, locate(where));
  const frontend::BoundJob bound = jobOf({sink});
  job->start(bound, streams->program, Job::AtExit::Cancel);
  const ir::Schema& columns = sink->as<ir::Sink>()->table->columns;
  return TableResult(std::make_shared<ResultState>(columns, job, std::make_shared<RowReader>(job, columns),
                                                   true, bound.settings));
}

TableResult Session::startInserts(std::vector<ir::NodePtr> sinks) {
  ir::Schema columns;
  frontend::UniqueNames names;
  for (const ir::NodePtr& sink : sinks)
    columns.push_back({names.take("default_catalog.default_database." + nameOf(sink)), ir::Type::bigint()});
  const Row counts{std::vector<Value>(sinks.size(), int64_t{-1})};

  const auto job = std::make_shared<Job>();
  job->start(jobOf(std::move(sinks)), streams->program, Job::AtExit::Await);
  std::erase_if(streams->inserts, [](const auto& insert) { return insert->settled(); });
  streams->inserts.push_back(job);
  streams->insertedSinceExecute = true;
  if (!callerWaits_ && connectors::booleanOption(configuration.toMap(), "table.dml-sync")) job->await();
  return resultOfOneRow(std::move(columns), counts, job);
}

TableResult textResult(const std::string& text) {
  return resultOfOneRow({{"result", ir::Type::string()}}, Row::of(text), nullptr);
}

Table makeTable(const std::shared_ptr<Session>& session, const ast::QueryPtr& query, Location where) {
  Relation rows = checked(where, [&] { return session->binder().rowsOf(*query); });
  const frontend::Names names = frontend::madeUnique(frontend::namesOf(rows.columns));
  for (size_t index = 0; index < names.size(); ++index) rows.columns[index].name = names[index];
  return Table(std::make_shared<const TableState>(session, query, std::move(rows)));
}

frontend::BoundJob makeJob(ir::Plan plan, Settings settings) {
  const bool batch = frontend::emitFor(settings) == ir::Aggregate::Emit::Final;
  for (const ir::Node* node : ir::nodesInOrder(plan)) {
    if (isForBatch(*node).value_or(batch) != batch)
      throw ir::Diagnostic(node->location,
                           "this table was made in another 'execution.runtime-mode'; set the mode first");
  }
  return {std::move(plan), std::move(settings)};
}

std::string explain(const frontend::BoundJob& job, Explain form) {
  constexpr std::string_view kForms[] = {"ir", "optimized", "stages", "llvm", "asm"};
  return engine::explain(job, kForms[static_cast<size_t>(form)]);
}

void awaitAll(std::vector<JobClient> jobs) {
  // In turns, since one may fail while another never ends.
  while (!jobs.empty()) std::erase_if(jobs, [](const JobClient& job) { return job.awaitFor(kPollMillis); });
}

}  // namespace headrace::table
