#include "runtime/checkpoint/writer.h"

#include <utility>

#include "base/io.h"

namespace headrace::rt {

CheckpointWriter::CheckpointWriter(JobFolder folder, uint32_t retained, std::optional<stored::LogExtent> log,
                                   stored::Region lastRegion)
    : folder_(std::move(folder)), retained_(retained), hasLog_(log.has_value()) {
  log_.extent = log.value_or(stored::LogExtent{.lastRegion = lastRegion});
  log_.liveBytes = log_.extent.bytes;  // until the next checkpoint has counted them
}

bool CheckpointWriter::isBusy() const {
  return outcome_.valid() && outcome_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
}

absl::Status CheckpointWriter::await() { return outcome_.valid() ? outcome_.get() : absl::OkStatus(); }

absl::Status CheckpointWriter::abandon() {
  abandoned_ = true;
  const absl::Status outcome = await();
  abandoned_ = false;
  return absl::IsCancelled(outcome) ? absl::OkStatus() : outcome;
}

// A new log is begun before the old one has as much that is outdated as it has state. That bounds both the
// time of a restore, and the bytes that are written for each that changes.
Freezer CheckpointWriter::makeFreezer() const {
  constexpr uint64_t kTooLittleToMatter = 256 << 10;
  const uint64_t sizeAfterNext = log_.extent.bytes + log_.replacedBytes;
  return {.whole = !hasLog_ || sizeAfterNext > log_.liveBytes / 4 * 7 + kTooLittleToMatter,
          .lastRegion = log_.extent.lastRegion};
}

void CheckpointWriter::start(stored::Checkpoint checkpoint, Freezer pages, Commit commit) {
  commit_.append(std::move(commit));
  outcome_ = std::async(std::launch::async,
                        [this, checkpoint = std::move(checkpoint), pages = std::move(pages)]() mutable {
                          absl::Status status = write(checkpoint, pages);
                          failed_ = !status.ok();
                          return status;
                        });
}

absl::Status CheckpointWriter::write(stored::Checkpoint& checkpoint, Freezer& pages) {
  const stored::LogExtent before = pages.whole ? stored::LogExtent{.file = checkpoint.number} : log_.extent;
  const absl::StatusOr<LogGrowth> grown =
      appendToLog(folder_.logPath(before.file), before, pages, abandoned_);
  if (!grown.ok()) return grown.status();
  log_ = *grown;
  hasLog_ = true;
  checkpoint.log = log_.extent;

  HEADRACE_TRY(commit_.prepare());
  commit_.describe(checkpoint.sinks);
  HEADRACE_TRY(folder_.write(checkpoint, [&] { commit_.keep(); }));
  HEADRACE_TRY(commit_.commit());
  HEADRACE_TRY(noteCommitted(folder_, checkpoint));
  return folder_.keepNewest(retained_);
}

absl::Status noteCommitted(const JobFolder& folder, stored::Checkpoint& checkpoint) {
  size_t transactions = 0;
  for (stored::Table& sink : checkpoint.sinks) transactions += std::exchange(sink.pending, {}).size();
  return transactions == 0 ? absl::OkStatus() : folder.write(checkpoint, [] {});
}

}  // namespace headrace::rt
