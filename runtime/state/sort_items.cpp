// Sort keys have many bytes in which all agree: NULL flags, the high bytes of numbers, the start of a URL. So
// a stretch of items is sorted by the first eight bytes in which they differ, as a number, and then each
// stretch of equal numbers by the next eight.
#include "runtime/state/sort_items.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <tuple>
#include <vector>

#include "runtime/state/ordered_map.h"
#include "runtime/state/sort_key.h"

namespace headrace::rt {
namespace {

constexpr size_t kWordsLookedAt = 8;
constexpr size_t kLeastForRadix = 512;
constexpr size_t kMostCompared = 8;
constexpr size_t kPrefetchedAhead = 12;

struct [[gnu::packed]] Sorted {
  uint64_t number;
  Offset item;  // these rise with arrival, since nothing has been freed
};

struct Stretch {
  std::span<Sorted> items;
  size_t agreedBytes;
};

class Sorter {
 public:
  explicit Sorter(const KeyGroup& group) : group_(group) {}

  void sort(std::span<Sorted> all) {
    for (open_ = {{all, 0}}; !open_.empty();) {
      const Stretch stretch = open_.back();
      open_.pop_back();
      stretch.items.size() <= kMostCompared ? sortByKeys(stretch.items) : refine(stretch);
    }
  }

 private:
  template <class Visit>
  void forEachKey(std::span<Sorted> items, Visit visit) const {
    for (size_t index = 0; index < items.size(); ++index) {
      if (index + kPrefetchedAhead < items.size())
        prefetchBytes(group_.heap.read(items[index + kPrefetchedAhead].item), 128);
      visit(items[index], itemKey(group_, items[index].item));
    }
  }

  void sortByKeys(std::span<Sorted> items) const {
    std::ranges::sort(items, [&](Sorted left, Sorted right) {
      const int order = itemKey(group_, left.item).compare(itemKey(group_, right.item));
      return order != 0 ? order < 0 : left.item < right.item;
    });
  }

  void refine(Stretch stretch) {
    const auto [items, from] = stretch;
    const std::string_view first = itemKey(group_, items.front().item);
    // No key is the start of another, so those that agree up to the end of one are equal.
    if (from >= first.size()) return;
    std::array<uint64_t, kWordsLookedAt> firstWords{}, differences{};
    for (size_t word = 0; word < kWordsLookedAt && from + 8 * word < first.size(); ++word)
      firstWords[word] = wordOfKey(first, from + 8 * word);
    forEachKey(items, [&](Sorted& /*item*/, std::string_view key) {
      const size_t end = std::max(key.size(), first.size());
      for (size_t word = 0, at = from; word < kWordsLookedAt && at < end; ++word, at += 8)
        differences[word] |= firstWords[word] ^ (at < key.size() ? wordOfKey(key, at) : 0);
    });

    std::array<size_t, sizeof(uint64_t)> places{};
    size_t count = 0, next = from;
    for (; next < from + 8 * kWordsLookedAt && count < places.size(); ++next) {
      if (differences[(next - from) / 8] << 8 * ((next - from) % 8) >> 56 != 0) places[count++] = next;
    }
    if (count == 0) return open_.push_back({items, next});
    forEachKey(items, [&](Sorted& item, std::string_view key) {
      uint64_t number = 0;
      for (const size_t place : std::span(places).first(count))
        number = number << 8 | (place < key.size() ? static_cast<uint8_t>(key[place]) : 0);
      item.number = number;
    });
    sortByNumbers(items, count);
    for (auto begin = items.begin(), end = begin; begin != items.end(); begin = end) {
      end = std::find_if(begin, items.end(), [&](Sorted item) { return item.number != begin->number; });
      if (end - begin > 1) open_.push_back({{begin, end}, next});
    }
  }

  void sortByNumbers(std::span<Sorted> items, size_t bytes) {
    if (items.size() < kLeastForRadix) {
      std::ranges::sort(items, {},
                        [](Sorted one) { return std::tuple<uint64_t, Offset>(+one.number, +one.item); });
      return;
    }
    spare_.resize(std::max(spare_.size(), items.size()));
    std::span<Sorted> from = items, to = std::span(spare_).first(items.size());
    for (size_t shift = 0; shift < 8 * bytes; shift += 8, std::swap(from, to)) {
      std::array<size_t, 256> starts{};
      for (const Sorted item : from) ++starts[item.number >> shift & 0xFF];
      std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), size_t{0});
      for (const Sorted item : from) to[starts[item.number >> shift & 0xFF]++] = item;
    }
    if (from.data() != items.data()) std::ranges::copy(from, items.begin());
  }

  const KeyGroup& group_;
  std::vector<Stretch> open_;
  std::vector<Sorted> spare_;
};

}  // namespace

void sortItems(KeyGroup& group) {
  std::vector<Sorted> sorted;
  sorted.reserve(group.arrivals.size());
  for (const Offset item : group.arrivals) sorted.push_back({0, item});
  Sorter(group).sort(sorted);
  std::ranges::transform(sorted, group.arrivals.begin(), [](Sorted one) -> Offset { return one.item; });
}

}  // namespace headrace::rt
