#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "runtime/checkpoint/recovery.h"
#include "runtime/exec/job.h"
#include "runtime/exec/stage_runner.h"
#include "runtime/time/notes.h"
#include "runtime/time/pacer.h"
#include "runtime/time/table_watermark.h"

namespace headrace::rt {

/// Gives waves the marks that they start with, and says which input to read next so that time moves evenly.
/// The scheduler calls it under its lock. It does nothing in a job that waits for no clock.
class JobTime {
 public:
  JobTime(const JobSpec& spec, Endpoints& endpoints, const StageGraph& graph, const RunOptions& options);

  bool canChoose() { return pacer_.canChoose(); }
  /// Whether the first of these sources should pass its turn, because another lags and may have a block
  /// ready.
  bool passesTurn(const std::deque<uint32_t>& live);
  void beforeClaim(uint32_t source);
  /// Says whether a source that had nothing ready needs a wave all the same, to move a watermark.
  bool afterClaim(uint32_t source, Source::Poll poll, const Block& block);

  /// For a wave that starts now. Empty unless the job waits for the processing time.
  std::optional<int64_t> processingTime();
  /// For each wave of a source, in their order, once its origin has run.
  void mark(Wave& wave);

  /// For a stage that has sent its last row, while no wave is under way. Gives marks that fire some thousand
  /// timers, so that a wave stays small, and at last those of the end of time; after that, none.
  std::vector<Mark> nextClosingMarks(uint32_t stage, const StageRunner& runner);

  void describe(stored::Checkpoint& checkpoint) const;
  void restore(const Recovery& recovery);
  /// What the stages after a source have to hear before its first block: how far it had come.
  std::vector<Mark> restoredMarks(uint32_t source) const;

 private:
  struct Input {
    std::optional<TableWatermark> watermark;
    bool dry = false;
    bool live = false;
    bool hasNews = false;
    int64_t tickedAt = kNoWatermark;
    uint32_t turnsPassed = 0;
  };
  struct Closing {
    std::array<int64_t, 2> reached = {kNoWatermark, kNoWatermark};  // by clock
    int64_t stride = 1;
    uint64_t firedBefore = 0;
  };

  int64_t now();
  void learnSplits(uint32_t source);
  void lookForLaggards();

  const JobSpec& spec_;
  Endpoints& endpoints_;
  const StageGraph& graph_;
  const RunOptions& options_;
  bool usesProcessingTime_;
  int64_t now_ = kNoWatermark;
  std::vector<Input> inputs_;  // by source
  Pacer pacer_;
  WaitingNotes waiting_;
  int64_t lookedAt_ = kNoWatermark;
  Closing closing_;
};

}  // namespace headrace::rt
