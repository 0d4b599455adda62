#include "runtime/exec/memory_watch.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "base/io.h"

namespace headrace::rt {
namespace {

constexpr std::chrono::milliseconds kBetweenLooks{10};
constexpr uint64_t kLeastMargin = 64 << 20;

std::vector<std::string> partsOf(const std::string& path, char separator) {
  return absl::StrSplit(readFile(path).value_or(""), separator);
}

uint64_t numberOr(const std::string& text, uint64_t otherwise) {
  uint64_t number = 0;
  return absl::SimpleAtoi(text, &number) ? number : otherwise;
}

/// The lowest limit of the process's cgroup and those above it, in either version of cgroups.
uint64_t availableMemory() {
  uint64_t bytes = ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE);
  for (const std::string& line : partsOf("/proc/self/cgroup", '\n')) {
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3 || (!fields[1].empty() && fields[1] != "memory")) continue;
    const char* limit = fields[1].empty() ? "memory.max" : "memory.limit_in_bytes";
    std::filesystem::path folder = "/sys/fs/cgroup/" + fields[1];
    for (const std::filesystem::path& name : std::filesystem::path("." + fields[2])) {
      folder /= name;
      bytes = std::min(bytes, numberOr(readFile(folder / limit).value_or(""), bytes));
    }
  }
  return bytes;
}

/// What is resident, but for files, which the kernel can take back.
uint64_t usedMemory() {
  const std::vector<std::string> pages = partsOf("/proc/self/statm", ' ');
  return pages.size() < 3 ? 0 : (numberOr(pages[1], 0) - numberOr(pages[2], 0)) * ::sysconf(_SC_PAGESIZE);
}

}  // namespace

void MemoryWatch::look() {
  const auto now = std::chrono::steady_clock::now();
  if (now - lookedAt_ < kBetweenLooks) return;
  lookedAt_ = now;
  if (!budget_) {
    const uint64_t available = availableMemory();
    budget_ = available - std::min(std::max(available / 10, kLeastMargin), available / 2);
  }
  if (const uint64_t used = usedMemory(); used > *budget_) used_ = used;
}

absl::Status MemoryWatch::report(const JobSpec& spec, StageRunner& runner) const {
  std::pair<size_t, std::string> largest;
  for (uint32_t stage = 0; stage < spec.stages.size(); ++stage) {
    if (const std::optional<StateSpec>& state = spec.stages[stage].state)
      largest = std::max(largest, {runner.state(stage).bytes(), state->label});
  }
  const auto& [bytes, label] = largest;
  const std::string holder = bytes < *used_ / 8 ? "little of it is this job's state"
                                                : fmt::format("{} holds {} MiB of state", label, bytes >> 20);
  return faultAt(
      "headrace",
      fmt::format("the job has reached its memory budget of {} MiB: {}\nRaise 'headrace.memory.budget', or "
                  "bound the state with a window, a time condition or 'table.exec.state.ttl'.",
                  *budget_ >> 20, holder));
}

}  // namespace headrace::rt
