#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <random>
#include <set>
#include <string>

#include "runtime/exec/batch.h"
#include "runtime/state/hash.h"
#include "runtime/state/ordered_map.h"
#include "runtime/state/sort_items.h"
#include "runtime/state/sort_key.h"
#include "runtime/state/term_log.h"

namespace headrace::rt {
namespace {

class State : public testing::Test {
 protected:
  size_t below(size_t bound) { return random_() % bound; }

  std::mt19937_64 random_{1};
  PagePool pool_;
  KeyGroup group_{pool_, 1, 2};
};

TEST_F(State, AllocationsNeverOverlapAndFreedOnesAreReused) {
  std::map<Offset, std::string> live;
  Offset highest = 0;
  for (int step = 0; step < 20'000; ++step) {
    if (live.size() < 100) {
      const std::string bytes(1 + below(step % 50 == 0 ? 3 * kPageBytes : 300), static_cast<char>(step));
      const Offset offset = group_.heap.allocate(bytes.size());
      ASSERT_NE(offset, 0U);
      bytes.copy(group_.heap.write(offset, 0, bytes.size()), bytes.size());
      ASSERT_TRUE(live.emplace(offset, bytes).second);
      highest = std::max(highest, offset);
      continue;
    }
    const auto victim = std::next(live.begin(), below(live.size()));
    ASSERT_EQ(std::string(group_.heap.read(victim->first), victim->second.size()), victim->second);
    group_.heap.release(victim->first, victim->second.size());
    live.erase(victim);
  }
  EXPECT_LT(highest * size_t{8}, size_t{4} << 20);
}

TEST_F(State, TheIndexFindsWhatIsLeftAfterErasingAmongCollisions) {
  HashIndex& index = group_.tables.front();
  std::map<Offset, uint32_t> hashes;
  for (Offset entry = 1; entry < 5'000; ++entry) {
    index.insert(hashes[entry] = ~static_cast<uint32_t>(below(300)), entry);  // these wrap around the table
    if (below(3) != 0) continue;
    const auto victim = std::next(hashes.begin(), below(hashes.size()));
    index.erase(victim->second, victim->first);
    hashes.erase(victim);
  }
  std::map<Offset, uint32_t> found;
  for (uint32_t low = 0; low < 300; ++low) {
    uint32_t cursor = ~low;
    while (const Offset entry = index.next(~low, cursor)) found[entry] = ~low;
  }
  EXPECT_EQ(found, hashes);
}

TEST_F(State, StoredTextKeepsAnyLengthAndIgnoresWhatFollowsIt) {
  StoredText stored{};
  for (const size_t size : {0, 1, 8, 15, 16, 100'000, 14, 17, 0}) {
    const std::string text = std::string(size, 'a') + std::string(kSlack, 'b');
    const std::string again = std::string(size, 'a') + std::string(kSlack, '\0');
    storeText(group_, stored, text.data(), size);
    EXPECT_EQ(std::string(storedTextData(group_, stored), storedTextSize(stored)), text.substr(0, size));
    EXPECT_TRUE(storedTextEquals(group_, stored, again.data(), size));
    EXPECT_FALSE(storedTextEquals(group_, stored, again.data(), size + 1));
    EXPECT_EQ(hashText(0, text.data(), size), hashText(0, again.data(), size));
  }
}

TEST_F(State, SimilarKeysSpreadOverGroupsAndSlots) {
  for (const int stride : {1, 1000, 1 << 20}) {
    std::set<uint32_t> groups[2], slots[2];
    for (int64_t number = 0; number < 4096; ++number) {
      const std::string text = "s_" + std::to_string(number * stride);
      const uint64_t hashes[] = {hashWord(0, number * stride),
                                 hashText(0, (text + std::string(kSlack, ' ')).data(), text.size())};
      for (const int kind : {0, 1}) {
        groups[kind].insert(keyGroupOf(hashes[kind] >> 32, 128));
        slots[kind].insert(hashes[kind] % 16384);
      }
    }
    for (const int kind : {0, 1}) {
      EXPECT_EQ(groups[kind].size(), 128U);
      EXPECT_GT(slots[kind].size(), 3300U) << stride;  // chance would fill 3624
    }
  }
}

TEST_F(State, AnOrderedMapKnowsEveryRank) {
  OrderedMap map{};
  std::vector<std::string> expected;
  for (int step = 0; step < 60'000; ++step) {
    const bool grows = step < 30'000 ? below(4) != 0 : below(5) == 0;
    if (grows) {
      const std::string text = std::string(below(2) * 20, 'k') + std::to_string(below(50'000)) + '.';
      const std::string key = text + std::string(kSlack, '\xFF');
      const auto place = std::ranges::lower_bound(expected, text);
      const size_t rank = orderedRank(group_, map, key.data(), text.size());
      ASSERT_EQ(rank, static_cast<size_t>(place - expected.begin()));
      ASSERT_EQ(orderedStartsWith(group_, map, rank, key.data(), text.size()),
                place != expected.end() && *place == text);
      text.copy(orderedInsert(group_, map, rank, key.data(), text.size(), 32), text.size());
      expected.insert(place, text);
    } else if (!expected.empty()) {
      const size_t rank = below(expected.size());
      ASSERT_EQ(orderedAt(group_, map, rank), expected[rank]);
      orderedErase(group_, map, rank);
      expected.erase(expected.begin() + rank);
    }
    ASSERT_EQ(map.size, expected.size());
    ASSERT_EQ(map.root == 0, expected.empty());
  }
}

TEST(SortKeys, AreInTheOrderOfTheirValues) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  char bytes[64];
  std::vector<std::string> numbers, texts;
  for (const double value : {-kInfinity, -2.5, -1e-300, -0.0, 0.0, 1e-300, 2.5, kInfinity, -std::nan("")}) {
    numbers.emplace_back(
        bytes, appendNumberKey(bytes, orderOfDouble(std::bit_cast<int64_t>(value)), uint64_t{1} << 63, 8));
  }
  using namespace std::string_literals;
  for (const std::string& text : {""s, "\0"s, "\0\0"s, "\1"s, "a"s, "a\0"s, "ab"s, "é"s}) {
    texts.push_back(std::string(bytes, appendTextKey(bytes, text.data(), text.size(), false)) + "\xFF");
  }
  EXPECT_EQ(std::ranges::adjacent_find(numbers, std::greater_equal{}), numbers.end());
  EXPECT_EQ(std::ranges::adjacent_find(texts, std::greater_equal{}), texts.end());
}

TEST_F(State, TermsComeBackByListInTheirOrder) {
  TermLog log;
  std::vector<TermList> lists(20, TermList{});
  std::vector<std::vector<double>> expected(lists.size());
  for (int term = 0; term < 1000; ++term) {
    const size_t list = 1 + below(lists.size() - 1);
    log.add(lists[list], expected[list].emplace_back(term));
  }
  for (size_t list = 0; list < lists.size(); ++list) {
    const auto* terms = reinterpret_cast<const double*>(log.termsOf(lists[list]));
    EXPECT_EQ(std::vector(terms, terms + lists[list].count), expected[list]);
  }
}

TEST_F(State, ItemsSortByKeyAndEqualOnesKeepTheirOrder) {
  for (const size_t count : {0, 1, 40, 3'000, 100'000}) {
    for (const size_t sharedBytes : {0, 7, 30}) {
      clear(group_);
      std::multimap<std::string, Offset> items;
      while (items.size() < count) {
        std::string key(sharedBytes, 'k');
        for (size_t left = below(14); left > 0; --left) key += static_cast<char>(1 + 127 * below(3));
        key += '\0';  // no key begins with another
        appendItem(group_, (key + std::string(kSlack, 'x')).data(), key.size(), 8);
        items.emplace(key, group_.arrivals.back());
      }
      sortItems(group_);
      EXPECT_TRUE(std::ranges::equal(group_.arrivals, items, {}, {}, [](auto& item) { return item.second; }));
    }
  }
}

TEST(Batches, MergeByPositionAndThenBySender) {
  const auto fill = [](Batch& batch, std::string_view letters, std::vector<uint32_t> positions) {
    for (size_t row = 0; row < letters.size(); ++row) {
      char* out = beginRow(batch, 1);
      *out = letters[row];
      endRow(batch, out + 1, positions[row], row % 2 == 0 ? 0 : ~uint64_t{0});
    }
  };
  Batch first, second;
  fill(first, "bcdg", {1, 1, 2, 9});
  fill(second, "aefh", {0, 2, 2, 9});
  const Batch* senders[] = {&first, &second};
  Buffer scratch;
  EXPECT_EQ(concatenate(senders, scratch), "abcdefgh");

  Records<InputRow> owners[2];
  route(senders, 2, 128, owners, {});
  std::string dealt;
  for (const Records<InputRow>& rows : owners) {
    for (const InputRow row : rows.all()) dealt += *row.data + std::to_string(row.position);
    dealt += ' ';
  }
  EXPECT_EQ(dealt, "a0b1d3f5 c2e4g6h7 ");
}

}  // namespace
}  // namespace headrace::rt
