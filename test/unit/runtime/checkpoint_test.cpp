#include <gtest/gtest.h>

#include <cstring>
#include <filesystem>
#include <future>
#include <map>
#include <random>
#include <string>

#include "runtime/checkpoint/state_log.h"
#include "runtime/state/key_group.h"
#include "runtime/time/timer_queue.h"

namespace headrace::rt {
namespace {

class StateLog : public testing::Test {
 protected:
  using Contents = std::map<Offset, std::string>;

  ~StateLog() override { std::filesystem::remove(path_); }

  size_t below(size_t bound) { return random_() % bound; }

  static bool isEntry(const std::string& bytes) { return bytes.size() < 150; }

  void changeSomething() {
    if (contents_.size() < 50 || below(2) == 0) {
      const std::string bytes(1 + below(below(100) == 0 ? 5 * kPageBytes : 200),
                              static_cast<char>(random_()));
      const Offset offset =
          isEntry(bytes) ? allocateEntry(group_, bytes.size()) : group_.heap.allocate(bytes.size());
      group_.tables[0].insert(++hashes_ * 0x9E3779B1, offset);
      bytes.copy(group_.heap.write(offset, 0, bytes.size()), bytes.size());
      contents_[offset] = bytes;
      hashOf_[offset] = hashes_ * 0x9E3779B1;
      return;
    }
    auto chosen = contents_.lower_bound(below(contents_.rbegin()->first));
    auto& [offset, bytes] = *chosen;
    if (below(3) == 0) {
      eraseEntry(group_, group_.tables[0], hashOf_[offset], offset, bytes.size());
      contents_.erase(chosen);
      return;
    }
    const size_t at = below(bytes.size());
    *(isEntry(bytes) ? group_.heap.write(offset) + at : group_.heap.write(offset, at, 1)) = ++bytes[at];
  }

  Freezer begin(bool whole) {
    Freezer pages{.whole = whole, .lastRegion = extent_.lastRegion};
    if (whole) extent_ = {};
    return pages;
  }
  void write(Freezer& pages) { extent_ = appendToLog(path_, extent_, pages, never_)->extent; }

  void expectRestored(const stored::Group& stored, const Contents& expected) const {
    PagePool pool;
    KeyGroup group(pool, 1, 2);
    Thawer memory;
    restore(group, stored, memory);
    ASSERT_TRUE(replayLog(path_, extent_, memory).ok());
    Contents found;
    group.tables[0].forEach(
        [&](Offset offset) { found[offset].assign(group.heap.read(offset), expected.at(offset).size()); });
    ASSERT_TRUE(found == expected);
  }

  std::string path_ = testing::TempDir() + "headrace-state-" + std::to_string(::getpid());
  std::mt19937_64 random_{1};
  PagePool pool_;
  KeyGroup group_{pool_, 1, 2};
  Contents contents_;
  std::map<Offset, uint32_t> hashOf_;
  uint32_t hashes_ = 0;
  stored::LogExtent extent_;
  const std::atomic<bool> never_ = false;
};

TEST_F(StateLog, ACheckpointIsTheStateAtItsStartWhateverIsWrittenMeanwhile) {
  for (int round = 0; round < 20; ++round) {
    Freezer pages = begin(round % 7 == 0);
    const stored::Group stored = freeze(group_, pages);
    const Contents expected = contents_;
    // Each other round, every write comes before the log has its page.
    auto written =
        std::async(round % 2 == 0 ? std::launch::async : std::launch::deferred, [&] { write(pages); });
    for (int step = 0; step < 2'000; ++step) changeSomething();
    written.get();
    expectRestored(stored, expected);
  }
}

TEST_F(StateLog, ACheckpointTakesRoomForWhatHasChanged) {
  const auto growthAfter = [&](int changes) {
    while (changes-- > 0) changeSomething();
    const uint64_t before = extent_.bytes;
    Freezer pages = begin(false);
    freeze(group_, pages);
    write(pages);
    return extent_.bytes - before;
  };
  EXPECT_GT(growthAfter(60'000), 4U << 20);
  EXPECT_EQ(growthAfter(0), 0U);
  EXPECT_LT(growthAfter(10), 32U << 10);
}

TEST_F(StateLog, TimersThatHaveFiredTakeNoRoom) {
  TimerQueue timers(1);
  timers.startLog(pool_);
  constexpr int64_t kFar = 1'000'000'000;
  stored::Timers stored;
  for (int64_t time = 1; time <= 500'000; ++time) {
    timers.add(time % 100 == 0 ? kFar + time : time, {});
    if (time % 10'000 != 0) continue;
    while (timers.takeDue(time)) continue;
    Freezer pages = begin(false);
    stored = timers.freeze(time, pages);
    write(pages);
  }
  EXPECT_LT(stored.heap.pages, 200U);
  PagePool pool;
  PageHeap heap(pool);
  Thawer memory;
  heap.restore(stored.heap, memory);
  ASSERT_TRUE(replayLog(path_, extent_, memory).ok());
  int64_t next = kFar;
  TimerLog::forEach(stored, heap, [&](const stored::Timer& timer) {
    if (timer.time > kFar) ASSERT_EQ(timer.time, next += 100);
  });
  EXPECT_EQ(next, kFar + 500'000);
}

}  // namespace
}  // namespace headrace::rt
