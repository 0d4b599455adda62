#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

namespace headrace::rt {

/// Lets one thread wait for any of several sources. A ring that nobody waits for ends the next wait.
class Doorbell {
 public:
  void ring() {
    {
      const std::lock_guard lock(mutex_);
      rung_ = true;
    }
    changed_.notify_one();
  }

  void await(std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, patience, [&] { return std::exchange(rung_, false); });
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool rung_ = false;
};

}  // namespace headrace::rt
