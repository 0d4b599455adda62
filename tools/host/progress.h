#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "runtime/exec/job.h"

namespace headrace::host {

/// "1.2 GB of 4.0 GB (30%), 850.0 MB/s"
std::string describeProgress(uint64_t bytesRead, std::optional<uint64_t> inputSize, double seconds);

/// While it lives, and once a job has run for half a second, shows how far that job is.
class ProgressLine {
 public:
  ProgressLine(const rt::JobControl& job, std::optional<uint64_t> inputSize);
  ~ProgressLine();

 private:
  void run(const rt::JobControl& job, std::optional<uint64_t> inputSize);

  std::mutex mutex_;
  std::condition_variable wake_;
  bool done_ = false;
  std::thread thread_;
};

}  // namespace headrace::host
