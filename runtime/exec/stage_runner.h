#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/exec/agenda.h"
#include "runtime/exec/frame.h"
#include "runtime/exec/job.h"
#include "runtime/exec/lookups.h"
#include "runtime/exec/stage_graph.h"
#include "runtime/exec/stage_state.h"
#include "runtime/exec/wave.h"
#include "runtime/time/stage_watermark.h"

namespace headrace::rt {

/// What one thread keeps from run to run.
struct Worker {
  uint32_t number = 0;
  Frame frame;
  std::vector<std::unique_ptr<Decoder>> decoders;  // by source; made on first use
};

/// Holds a job's code and state, and does the pieces of work that the scheduler hands out. It takes no
/// lock: the scheduler never gives out two pieces that touch the same thing.
class StageRunner {
 public:
  StageRunner(const JobSpec& spec, const JobCode& code, const Endpoints& endpoints, const StageGraph& graph,
              const RunOptions& options);

  /// Before any piece of work.
  absl::Status loadLookups() { return lookups_.load(); }

  const StageGraph& graph() const { return graph_; }
  uint32_t owners(uint32_t stage) const { return stages_[stage].owners; }
  StageState& state(uint32_t stage) { return stages_[stage]; }
  /// Both need all waves to have ended. The slices are to be drained between the two.
  std::vector<Slice> beginEnding(Agenda::Ending ending);
  void finishEnding(Agenda::Ending ending);

  /// Empties the steps that the wave's origin reaches.
  void reset(Wave& wave) const;
  /// Decodes the wave's block or drains its key group, in place of any earlier attempt.
  void runOrigin(Worker& worker, Wave& wave);
  /// For a stage that needs marks, the waves must come in order.
  void routeTo(uint32_t stage, Wave& wave);
  void runShare(Worker& worker, Wave& wave, uint32_t stage, uint32_t owner);

  /// The wave's batches for a channel that hold any rows.
  std::vector<const Batch*> batchesFor(const Wave& wave, uint32_t channel) const;

  // These two need all waves to have ended.
  uint64_t timersFired() const;
  /// Among the stages that `origin` reaches. The end of time if there is none.
  int64_t firstTimerAfter(int64_t time, StageSpec::Clock clock, uint32_t origin) const;

 private:
  using OwnTime = StageState::OwnTime;

  struct Stage : StageState {
    using StageState::StageState;

    StageFunction run = nullptr;
    StageFunction drain = nullptr;
    StageFunction fire = nullptr;
    std::optional<StageWatermark> watermark;
  };

  /// The side whose state is done with once an input has ended.
  uint32_t sideFreedBy(Agenda::Ending ending) const;

  void combineMarks(uint32_t stage, Wave& wave);
  /// Gives the stage its rows, and fires its timers at the marks between them.
  void runBetweenMarks(uint32_t stage, const Step& step, OwnTime& time, Frame& frame, Share& share) const;

  void begin(uint32_t stage, const Wave& wave, Frame& frame, Share& share);
  void call(StageFunction function, uint32_t stage, Frame& frame) const;
  void end(Frame& frame, Share& share) const;

  const JobSpec& spec_;
  const Endpoints& endpoints_;
  const StageGraph& graph_;
  std::vector<const void*> encoders_;
  std::vector<std::atomic<uint64_t>> cutoffs_;
  PagePool pool_;
  std::vector<Stage> stages_;
  Lookups lookups_;
};

/// "place: error: message", for a fault in a block.
absl::Status recordError(const Source& source, const Block& block, const RecordFault& fault);
/// The report of a run that has failed.
absl::Status failureOf(const JobSpec& spec, const Frame& frame);

}  // namespace headrace::rt
