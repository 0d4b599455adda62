#include "connectors/console.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <mutex>

#include "connectors/io.h"

namespace headrace::connectors {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kQuietBeforeStatus = std::chrono::milliseconds(500);

struct Screen {
  std::mutex mutex;
  bool showsStatus = false;
  Clock::time_point lastOutput;
};
constinit Screen screen;

// What goes into a pipe may come out on the same terminal.
bool mayReachScreen(Console console) {
  static const bool outputMay = [] {
    struct stat info{};
    return ::fstat(STDOUT_FILENO, &info) == 0 &&
           (S_ISFIFO(info.st_mode) || S_ISSOCK(info.st_mode) || ::isatty(STDOUT_FILENO) != 0);
  }();
  return console == Console::Error || outputMay;
}

void drawStatus(std::string_view text) {
  if (text.empty() && !screen.showsStatus) return;
  // Wrapping is off meanwhile, since only the cursor's own line can be erased.
  writeAll(STDERR_FILENO, fmt::format("\r\x1b[K\x1b[?7l{}\x1b[?7h", text), "<stderr>").IgnoreError();
  screen.showsStatus = !text.empty();
}

}  // namespace

absl::Status writeLines(Console console, std::string_view lines) {
  if (lines.empty()) return absl::OkStatus();
  const std::lock_guard lock(screen.mutex);
  const bool visible = mayReachScreen(console);
  if (visible) drawStatus("");
  absl::Status status =
      writeAll(static_cast<int>(console), lines, console == Console::Output ? "<stdout>" : "<stderr>");
  if (visible) screen.lastOutput = Clock::now();
  return status;
}

void showStatusLine(std::string_view text) {
  const std::lock_guard lock(screen.mutex);
  if (text.empty() || Clock::now() - screen.lastOutput >= kQuietBeforeStatus) drawStatus(text);
}

}  // namespace headrace::connectors
