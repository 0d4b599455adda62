#pragma once

#include <atomic>
#include <csignal>
#include <cstdint>
#include <span>

#include "runtime/exec/job.h"

namespace headrace::host {

/// While it lives, the first SIGINT, SIGTERM or SIGHUP asks every job to stop, and a second ends the process.
/// A closed pipe and a file past its size limit are errors of the write, and no signals. One at a time.
class StopOnSignal {
 public:
  explicit StopOnSignal(std::span<rt::JobControl> jobs);
  StopOnSignal(const StopOnSignal&) = delete;
  StopOnSignal& operator=(const StopOnSignal&) = delete;
  ~StopOnSignal();

  /// Does what the first signal does.
  void stopAll() const;

 private:
  static void handle(int signal);

  static constexpr int kSignals[] = {SIGINT, SIGTERM, SIGHUP, SIGALRM, SIGPIPE, SIGXFSZ};

  std::span<rt::JobControl> jobs_;
  std::atomic<int64_t> firstSignalAt_ = 0;
  struct sigaction before_[std::size(kSignals)];
};

}  // namespace headrace::host
