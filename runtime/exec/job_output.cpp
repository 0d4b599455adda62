#include "runtime/exec/job_output.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/io.h"

namespace headrace::rt {
namespace {

constexpr std::chrono::milliseconds kFlushInterval{100};

/// A LIMIT reads more than it gives.
bool mayDropRows(const JobSpec& spec, const Endpoints& endpoints) {
  return std::ranges::any_of(spec.stages, &StageSpec::limits) ||
         std::ranges::any_of(endpoints.sinks, &Sink::mayDropRows);
}

}  // namespace

JobOutput::JobOutput(const JobSpec& spec, Endpoints& endpoints, const RunOptions& options,
                     JobControl& control, bool bounded)
    : spec_(spec),
      endpoints_(endpoints),
      options_(options),
      control_(control),
      bounded_(bounded),
      closed_(spec.sinks.size()),
      remarks_(spec.sources.size()),
      late_(spec, options.note) {}

template <typename Action>
absl::Status JobOutput::forEachOpenSink(std::vector<uint32_t>& closed, Action action) {
  for (uint32_t index = 0; index < closed_.size(); ++index) {
    if (closed_[index]) continue;
    absl::Status status = action(*endpoints_.sinks[index], index);
    if (absl::IsCancelled(status)) {
      closed_[index] = true;
      closed.push_back(index);
    } else if (!status.ok()) {
      return status;
    }
  }
  return absl::OkStatus();
}

absl::Status JobOutput::write(const Wave& wave, const StageRunner& runner, std::vector<uint32_t>& closed) {
  if (wave.kind == Wave::Kind::Block) report(wave);
  for (const uint32_t stage : runner.graph().reach(wave.origin)) {
    for (const Share& share : wave.steps[stage].shares) late_.add(stage, share.late);
  }
  return forEachOpenSink(closed, [&](Sink& sink, uint32_t index) {
    const std::vector<const Batch*> batches = runner.batchesFor(wave, index);
    for (const Batch* batch : batches) control_.rowsWritten += batch->rows().size();
    if (!batches.empty()) HEADRACE_TRY(sink.write(concatenate(batches, merged_)));
    if (sink.isFull()) full_ = true;
    return absl::OkStatus();
  });
}

absl::Status JobOutput::tend(bool idle, std::vector<uint32_t>& closed) {
  const Clock::time_point now = Clock::now();
  if (!bounded_) late_.reportIfDue(now);
  if (!bounded_ && !options_.savesState() && now - committed_ >= options_.commitInterval) {
    committed_ = now;
    return commit(false, closed);
  }
  if (!idle && now - flushed_ < kFlushInterval) return absl::OkStatus();
  flushed_ = now;
  return forEachOpenSink(closed, [](Sink& sink, uint32_t) { return sink.flush(); });
}

void JobOutput::reportAtEnd() {
  late_.report();
  for (size_t source = 0; source < remarks_.size(); ++source) {
    if (remarks_[source].ignored > 1) {
      note(fmt::format("headrace: note: ignored {} parse errors in table '{}'", remarks_[source].ignored,
                       spec_.sources[source].name));
    }
  }
}

absl::StatusOr<Commit> JobOutput::seal(bool last, std::vector<uint32_t>& closed) {
  Commit commit;
  full_ = false;
  HEADRACE_TRY(forEachOpenSink(closed, [&](Sink& sink, uint32_t index) {
    absl::StatusOr<std::unique_ptr<Transaction>> sealed = sink.seal(last);
    if (!sealed.ok()) return sealed.status();
    commit.addSink(index, *std::move(sealed));
    return absl::OkStatus();
  }));
  // A sink whose reader has gone away has dropped rows, so their input must be read again.
  if (std::ranges::count(closed_, true) != 0 || mayDropRows(spec_, endpoints_)) return commit;
  for (const auto& source : endpoints_.sources) commit.addSource(source->acknowledge(last));
  return commit;
}

absl::Status JobOutput::commit(bool last, std::vector<uint32_t>& closed) {
  absl::StatusOr<Commit> commit = seal(last, closed);
  if (!commit.ok()) return commit.status();
  HEADRACE_TRY(commit->prepare());
  return commit->commit();
}

bool JobOutput::hasLostAllReaders() const { return std::ranges::count(closed_, false) == 0; }

void JobOutput::report(const Wave& wave) {
  hasRead_ = true;
  control_.bytesRead += wave.block.bytes.size() - wave.decoded.leftover;
  const uint32_t source = spec_.stages[wave.origin].source;
  endpoints_.sources[source]->passed(wave.block);
  Remarks& remarks = remarks_[source];
  const auto noteFault = [&](const char* prefix, const RecordFault& fault) {
    note(fmt::format("{}: note: {}{}", endpoints_.sources[source]->locate(wave.block, fault.offset), prefix,
                     fault.message));
  };
  if (remarks.ignored == 0 && wave.decoded.firstIgnored) noteFault("ignored: ", *wave.decoded.firstIgnored);
  remarks.ignored += wave.decoded.ignored;
  if (wave.decoded.remark && !std::exchange(remarks.remarked, true)) noteFault("", *wave.decoded.remark);
}

void JobOutput::note(const std::string& text) const {
  if (options_.note) options_.note(text);
}

}  // namespace headrace::rt
