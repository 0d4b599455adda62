#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/block.h"
#include "runtime/exec/batch.h"
#include "runtime/time/late_rows.h"
#include "runtime/time/rises.h"

namespace headrace::rt {

enum class Progress : uint8_t { Waiting, Running, Done };

/// What one owner of a stage does in one wave. A stage without owners has a single share.
struct Share {
  Progress progress = Progress::Waiting;
  std::vector<Batch> outputs;  // by port
  absl::Status failure;
  uint32_t failedPosition = 0;
  bool satisfied = false;
  LateRows late;
};

/// One stage's part in one wave.
struct Step {
  Progress routing = Progress::Waiting;
  /// How many waves came to this stage before. Each owner takes them in that order.
  uint64_t turn = 0;
  uint32_t unfinished = 0;
  std::vector<Records<InputRow>> inputs;  // by owner
  std::vector<Share> shares;              // by owner
  /// In order. Every owner gets them, and then the stages after this one.
  std::vector<Mark> marks;
  /// After this wave, event time is not to wait for the stage.
  bool idle = false;
};

/// Some of one key group's arrivals.
struct Slice {
  uint32_t side;
  uint32_t group;
  size_t begin;
  size_t end;
};

/// What one stage sends in one go, and all that follows from it.
struct Wave {
  enum class Kind : uint8_t {
    Block,    // of a source
    Drain,    // one slice of a stage whose input has ended
    Tick,     // no rows: a source has none ready, and time moves on
    Resume,   // no rows: a source repeats its last mark from before a restore
    Closing,  // no rows: a stage has sent its last, and time moves to its end
  };
  enum class Phase : uint8_t {
    Starting,    // the origin stage is running
    Guessed,     // it has run, on the guess that the block starts with a record
    Misguessed,  // the block before ended inside a record: the origin has to run again
    Flowing,     // the origin's rows are right, and the stages after it may take them
  };

  Kind kind = Kind::Block;
  Phase phase = Phase::Starting;
  uint32_t origin = 0;
  /// The processing time of its rows, in a job that waits for that.
  std::optional<int64_t> now;
  Slice drained{};
  Block block;
  Decoder::Outcome decoded;
  Rises rises;
  bool mended = false;
  std::vector<Step> steps;  // by stage; only those that the origin reaches mean anything
};

}  // namespace headrace::rt
