#include "tools/host/progress.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "connectors/console.h"

namespace headrace::host {
namespace {

constexpr auto kFirstAfter = std::chrono::milliseconds(500);
constexpr auto kEvery = std::chrono::milliseconds(200);

std::string describeBytes(double bytes) {
  for (const char* unit : {"kB", "MB", "GB"}) {
    bytes /= 1000;
    if (bytes < 999.95) return fmt::format("{:.1f} {}", bytes, unit);
  }
  return fmt::format("{:.1f} TB", bytes / 1000);
}

}  // namespace

std::string describeProgress(uint64_t bytesRead, std::optional<uint64_t> inputSize, double seconds) {
  const auto read = static_cast<double>(bytesRead);
  std::string text = describeBytes(read);
  if (inputSize.value_or(0) > 0) {
    const auto size = static_cast<double>(*inputSize);
    text += fmt::format(" of {} ({}%)", describeBytes(size),
                        static_cast<int>(std::min(100 * read / size, 100.0)));
  }
  return text + fmt::format(", {}/s", describeBytes(read / seconds));
}

ProgressLine::ProgressLine(const rt::JobControl& job, std::optional<uint64_t> inputSize)
    : thread_([this, &job, inputSize] { run(job, inputSize); }) {}

ProgressLine::~ProgressLine() {
  {
    const std::lock_guard lock(mutex_);
    done_ = true;
  }
  wake_.notify_one();
  thread_.join();
  connectors::showStatusLine("");
}

void ProgressLine::run(const rt::JobControl& job, std::optional<uint64_t> inputSize) {
  const auto start = std::chrono::steady_clock::now();
  std::unique_lock lock(mutex_);
  for (auto pause = kFirstAfter; !wake_.wait_for(lock, pause, [&] { return done_; }); pause = kEvery) {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (const uint64_t bytes = job.bytesRead; bytes > 0) {
      connectors::showStatusLine(describeProgress(bytes, inputSize, elapsed.count()));
    } else {  // made-up rows, or input that has not begun
      connectors::showStatusLine(
          fmt::format("{} rows written in {:.0f} s", job.rowsWritten.load(), elapsed.count()));
    }
  }
}

}  // namespace headrace::host
