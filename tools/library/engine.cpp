#include "frontend/table/engine.h"

#include <cstdio>
#include <exception>
#include <utility>

#include "connectors/console.h"
#include "headrace/basics.h"
#include "tools/driver/commands.h"
#include "tools/driver/script.h"
#include "tools/host/open_job.h"
#include "tools/host/prepare.h"

namespace headrace::table::engine {

struct Program {
  host::Checkpoints checkpoints;
};

namespace {

void require(const absl::Status& status) {
  if (status.ok()) return;
  if (absl::IsAborted(status)) throw JobCancellationException("headrace: error: the job was cancelled");
  std::string report(absl::IsResourceExhausted(status) ? host::fault(std::string(status.message())).message()
                                                       : status.message());
  if (report.ends_with('\n')) report.pop_back();
  throw JobExecutionException(report);
}

rt::Options valuesOf(const frontend::Settings& settings) {
  rt::Options values;
  for (const auto& [key, option] : settings) {
    if (const auto fault = host::checkSetting(key, option.value))
      throw ir::Diagnostic(option.keyLocation, *fault);
    values[key] = option.value;
  }
  return values;
}

rt::JobSpec prepare(const rt::JobSpec& spec, const frontend::Settings& settings) {
  absl::StatusOr<rt::JobSpec> prepared = host::prepareJob(spec, {.defines = valuesOf(settings)});
  require(prepared.status());
  return *std::move(prepared);
}

class NativeJob final : public OpenedJob {
 public:
  NativeJob(const driver::Job& planned, const frontend::Settings& settings, std::shared_ptr<Program> program)
      : program_(std::move(program)),
        spec_(prepare(planned.spec, settings)),
        job_(spec_, control_, findSlot()) {
    host::noteSettings({&spec_, 1});
    connectProgram(planned.stages);
    require(host::withinResources([&] {
      return job_.open(
          [&](std::optional<uint64_t> inputSize) { return driver::loadJob(planned, spec_, inputSize); });
    }));
  }

  void run() override {
    const absl::Status outcome = host::withinResources([&] { return job_.run(rt::systemClock); });
    if (thrown_) std::rethrow_exception(thrown_);
    if (job_.slot && !job_.settings.batch && !*job_.slot->finished && control_.stop &&
        (outcome.ok() || absl::IsAborted(outcome)))
      require(program_->checkpoints.announceSavepoint(job_.settings.checkpoints));
    require(outcome);
  }
  void stop() override {
    control_.stop = true;
    if (job_.slot) job_.slot->stopping = true;
  }

 private:
  std::shared_ptr<host::JobSlot> findSlot() {
    const auto slots = program_->checkpoints.assign({&spec_, 1}, /*all=*/false);
    require(slots.status());
    return slots->front();
  }

  void connectProgram(const codegen::StagePlan& stages) {
    for (size_t index = 0; index < spec_.sources.size(); ++index) {
      const auto* scan = stages.sources()[index]->as<ir::Scan>();
      if (scan == nullptr || !scan->table->program) continue;
      auto opened = connectors::openCollection(spec_.sources[index],
                                               {scan->table->program, &scan->table->program->rows},
                                               job_.continuityOf(connectors::Role::Source, index));
      require(opened.status());
      job_.endpoints.sources[index] = *std::move(opened);
    }
    for (size_t index = 0; index < spec_.sinks.size(); ++index) {
      const std::shared_ptr<ir::ProgramEnd>& program =
          stages.plan().sinks[index]->as<ir::Sink>()->table->program;
      if (!program) continue;
      job_.endpoints.sinks[index] = connectors::makeCallbackSink(
          [this, program](std::string_view rows) { return handOver(*program, rows); });
    }
  }

  absl::Status handOver(const ir::ProgramEnd& program, std::string_view rows) {
    try {
      return program.take(rows) ? absl::OkStatus() : absl::CancelledError("");
    } catch (...) {
      thrown_ = std::current_exception();
      return absl::UnknownError("");
    }
  }

  std::shared_ptr<Program> program_;
  rt::JobSpec spec_;
  rt::JobControl control_;
  host::OpenJob job_;
  std::exception_ptr thrown_;
};

}  // namespace

std::unique_ptr<OpenedJob> open(const frontend::BoundJob& bound, std::shared_ptr<Program>& program) {
  if (!program) program = std::make_shared<Program>();
  return std::make_unique<NativeJob>(driver::planJob(bound, driver::RunsIn::ThisProcess), bound.settings,
                                     program);
}

std::string explain(const frontend::BoundJob& bound, std::string_view form) {
  driver::Job job = driver::planJob(bound);
  return driver::explainJob(job, valuesOf(bound.settings), form);
}

Parallelism parallelismOf(const frontend::Settings& settings) {
  const host::RunSettings run = host::readRunSettings(valuesOf(settings));
  return {static_cast<int>(run.parallelism), static_cast<int>(run.keyGroups)};
}

bool print(std::string_view lines) {
  std::fflush(stdout);
  const absl::Status written = connectors::writeLines(connectors::Console::Output, lines);
  if (!absl::IsCancelled(written)) require(written);
  return written.ok();
}

}  // namespace headrace::table::engine
