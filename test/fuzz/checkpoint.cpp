// The input is the size of a checkpoint's contents in four bytes, those contents, and its log. It is given
// the right checksums, since nothing would get past them.
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

#include <deque>

#include "base/check.h"
#include "base/io.h"
#include "connectors/filesystem/file_commit.h"
#include "connectors/filesystem/file_progress.h"
#include "runtime/checkpoint/encoding.h"
#include "runtime/checkpoint/job_folder.h"
#include "runtime/checkpoint/rearrange.h"
#include "runtime/checkpoint/state_log.h"
#include "runtime/state/key_group.h"
#include "runtime/time/timer_log.h"
#include "test/fuzz/fuzzer.h"

namespace headrace {
namespace {

// More is state that is honestly large, and only slow.
constexpr uint64_t kMostPages = 64;

void restoreState(const rt::stored::Checkpoint& checkpoint, std::string_view log) {
  rt::PagePool pool;
  rt::Thawer memory;
  std::deque<rt::KeyGroup> groups;
  std::deque<std::pair<const rt::stored::Timers*, rt::PageHeap>> timers;
  uint64_t pages = 0;
  for (const rt::stored::State& state : checkpoint.states) {
    for (const rt::stored::Side& side : state.sides) {
      for (const auto& [number, group] : side.groups) {
        for (const rt::stored::Index& table : group.tables) pages += table.slots / 2048;
        if ((pages += group.heap.pages) > kMostPages) return;
        restore(groups.emplace_back(pool, group.tables.size(), 2), group, memory);
      }
    }
    for (const rt::stored::Timers& own : state.timers) {
      if ((pages += own.heap.pages) > kMostPages) return;
      timers.emplace_back(&own, pool).second.restore(own.heap, memory);
    }
    rt::Rearrangement::between(state.spec, checkpoint.states.front().spec);
  }
  const Descriptor file(::memfd_create("log", 0));
  HEADRACE_CHECK(writeAll(file.get(), log, "log").ok());
  rt::replayLog(fmt::format("/proc/self/fd/{}", file.get()), checkpoint.log, memory).IgnoreError();
  for (const auto& [stored, heap] : timers) {
    [[maybe_unused]] volatile int64_t time = 0;
    rt::TimerLog::forEach(*stored, heap, [&](const rt::stored::Timer& timer) { time = timer.time; });
  }
}

}  // namespace

void fuzz(std::string_view input) {
  rt::decodeCheckpoint(input).IgnoreError();
  const std::optional<uint32_t> size = rt::decode<uint32_t>(input.substr(0, sizeof(uint32_t)));
  if (!size || *size > input.size() - sizeof *size) return;
  std::string bytes =
      "HEADRACE" + rt::encode(rt::stored::kVersion) + std::string(input.substr(sizeof *size, *size));
  bytes += rt::encode(uint64_t{XXH3_64bits(bytes.data(), bytes.size())});
  const absl::StatusOr<rt::stored::Checkpoint> checkpoint = rt::decodeCheckpoint(bytes);
  if (!checkpoint.ok()) return;
  HEADRACE_CHECK(rt::decodeCheckpoint(rt::encodeCheckpoint(*checkpoint)).ok());
  for (const rt::stored::Source& source : checkpoint->sources)
    connectors::resumeFiles({}, "none", {}, {.position = source.table.position}).IgnoreError();
  for (const std::string& pending : checkpoint->sinks.front().pending)
    rt::decode<connectors::FileCommit>(pending);
  restoreState(*checkpoint, input.substr(sizeof *size + *size));
}

}  // namespace headrace
