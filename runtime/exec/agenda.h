#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "runtime/exec/stage_graph.h"

namespace headrace::rt {

/// Which source a job reads next, and which of its stages' inputs have ended.
class Agenda {
 public:
  struct Ending {
    uint32_t stage;
    uint32_t input;
  };

  Agenda(const JobSpec& spec, const StageGraph& graph);

  /// The sources that take turns now, the next one first. Empty when all have ended or are not wanted.
  const std::deque<uint32_t>& sources();
  /// The first of them has had its turn.
  void tookTurn(bool ended);
  /// Its place among them. Nothing for one that has ended.
  std::optional<uint32_t> turnOf(uint32_t source) const;
  /// Takes each source's place from an earlier run. Those that had ended, end again.
  void resume(const std::vector<std::optional<uint32_t>>& turns);

  /// A stage that has sent its last row, and has yet to send its last mark. It stays the answer until
  /// `close`.
  std::optional<uint32_t> nextClosing();
  void close();

  /// An input to which no wave that starts from now on can bring a row. It stays the answer until `end`.
  std::optional<Ending> nextEnding();
  void end(Ending ending);

 private:
  void finish(uint32_t stage);

  const JobSpec& spec_;
  const StageGraph& graph_;
  std::deque<uint32_t> live_;
  std::deque<std::deque<uint32_t>> later_;
  std::vector<uint32_t> openSenders_;             // by channel
  std::vector<uint32_t> openInputs_;              // by stage
  std::vector<std::optional<Ending>> receivers_;  // by channel
  std::deque<uint32_t> closings_;
  std::deque<Ending> endings_;
};

}  // namespace headrace::rt
