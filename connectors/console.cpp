#include "connectors/console.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <mutex>

#include "base/io.h"

namespace headrace::connectors {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kQuietBeforeStatus = std::chrono::milliseconds(500);

struct Screen {
  std::mutex mutex;
  bool showsStatus = false;
  Clock::time_point lastOutput;

  // For signal handlers.
  std::atomic<pid_t> writer = 0;
  std::atomic<uint64_t> writes = 0;
  std::atomic<uint64_t> writesWhenAsked = 0;
  std::atomic<bool> abandoned = false;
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
  const bool isOutput = console == Console::Output;
  ++screen.writes;
  screen.writer = isOutput ? ::gettid() : 0;
  absl::Status status = writeAll(static_cast<int>(console), lines, isOutput ? "<stdout>" : "<stderr>",
                                 isOutput ? &screen.abandoned : nullptr);
  screen.writer = 0;
  if (visible) screen.lastOutput = Clock::now();
  return status;
}

void abandonStuckOutput(int signal) {
  const uint64_t writes = screen.writes;
  const pid_t writer = screen.writer;
  if (screen.writesWhenAsked.exchange(writes) != writes || writer == 0 || screen.abandoned.exchange(true))
    return;
  ::tgkill(::getpid(), writer, signal);
}

void writeNote(std::string_view place, std::string_view text) {
  writeLines(Console::Error, std::string(place).append(": note: ").append(text) + '\n').IgnoreError();
}

void showStatusLine(std::string_view text) {
  const std::lock_guard lock(screen.mutex);
  if (text.empty() || Clock::now() - screen.lastOutput >= kQuietBeforeStatus) drawStatus(text);
}

}  // namespace headrace::connectors
