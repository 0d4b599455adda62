#include "runtime/exec/batch.h"

#include <algorithm>
#include <functional>
#include <limits>

#include "runtime/state/key_group.h"

namespace headrace::rt {
namespace {

struct Cursor {
  const Batch::Row* row;
  const Batch::Row* end;
  const char* bytes;
  size_t start;
};

// Calls visit(bytes, row, sender) for every row of the senders, none of them empty, by position.
template <typename Visit>
void forEachInOrder(std::span<const Batch* const> senders, Visit visit) {
  std::vector<Cursor> cursors;
  std::vector<uint64_t> heap;  // the position of each sender's next row, then that sender's number
  for (const Batch* sender : senders) {
    const std::span<const Batch::Row> rows = sender->rows();
    heap.push_back(uint64_t{rows.front().position} << 32 | cursors.size());
    cursors.push_back({rows.data(), rows.data() + rows.size(), sender->bytes.data(), 0});
  }
  std::ranges::make_heap(heap, std::greater{});
  while (!heap.empty()) {
    std::ranges::pop_heap(heap, std::greater{});
    const uint32_t sender = heap.back();
    heap.pop_back();
    const uint64_t rival = heap.empty() ? std::numeric_limits<uint64_t>::max() : heap.front();
    Cursor cursor = cursors[sender];
    const auto rank = [&] { return uint64_t{cursor.row->position} << 32 | sender; };
    for (; cursor.row != cursor.end && rank() < rival; cursor.start = cursor.row++->end) {
      visit(std::string_view(cursor.bytes + cursor.start, cursor.row->end - cursor.start), *cursor.row,
            sender);
    }
    if (cursor.row == cursor.end) continue;
    cursors[sender] = cursor;
    heap.push_back(rank());
    std::ranges::push_heap(heap, std::greater{});
  }
}

}  // namespace

void route(std::span<const Batch* const> senders, size_t firstOfSecondInput, uint32_t keyGroups,
           std::span<std::vector<InputRow>> owners) {
  uint32_t position = 0;
  const uint32_t ownerCount = owners.size();
  forEachInOrder(senders, [&](std::string_view bytes, const Batch::Row& row, uint32_t sender) {
    const uint32_t owner =
        ownerCount == 1 ? 0 : ownerOf(keyGroupOf(row.highHash, keyGroups), keyGroups, ownerCount);
    owners[owner].push_back({bytes.data(), position++, sender >= firstOfSecondInput});
  });
}

std::string_view concatenate(std::span<const Batch* const> senders, Buffer& scratch) {
  if (senders.size() == 1) return senders.front()->bytes.view();
  scratch.clear();
  forEachInOrder(senders, [&](std::string_view bytes, const Batch::Row&, uint32_t) {
    scratch.setEnd(copyText(scratch.reserve(bytes.size()), bytes.data(), bytes.size()));
  });
  return scratch.view();
}

}  // namespace headrace::rt
