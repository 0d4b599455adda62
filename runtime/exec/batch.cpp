#include "runtime/exec/batch.h"

#include <algorithm>
#include <functional>

#include "runtime/state/key_group.h"

namespace headrace::rt {
namespace {

// A row's position, the time of its timer, and its sender's number.
using Rank = unsigned __int128;

class Cursor {
 public:
  Cursor(const Batch& batch, uint32_t sender) : batch_(&batch), firings_(batch.firings()), low_(sender) {
    nextStretch();
  }

  bool atEnd() const { return row_ == stop_; }
  Rank rank() const { return Rank{row_->position} << 96 | low_; }

  /// Stops early where another time begins.
  template <typename Visit>
  [[gnu::always_inline]] void visitBefore(Rank rival, Visit visit) {
    const uint64_t limit = static_cast<uint64_t>(rival >> 96) + (low_ < (rival << 32 >> 32) ? 1 : 0);
    const char* bytes = batch_->bytes.data();
    const Batch::Row* row = row_;
    size_t start = start_;
    for (const Batch::Row* const stop = stop_; row != stop && row->position < limit; start = row++->end)
      visit(std::string_view(bytes + start, row->end - start), *row, static_cast<uint32_t>(low_));
    row_ = row;
    start_ = start;
    if (row == stop_) nextStretch();
  }

 private:
  void nextStretch() {
    const std::span<const Batch::Row> rows = batch_->rows();
    if (!firings_.empty() && rows.data() + firings_.front().firstRow == row_) {
      low_ = Rank{static_cast<uint64_t>(firings_.front().time) - kNoWatermark} << 32 |
             static_cast<uint32_t>(low_);
      firings_ = firings_.subspan(1);
    }
    stop_ = rows.data() + (firings_.empty() ? rows.size() : firings_.front().firstRow);
  }

  const Batch* batch_;
  std::span<const Batch::Firing> firings_;
  Rank low_;
  const Batch::Row* row_ = batch_->rows().data();
  const Batch::Row* stop_ = nullptr;
  size_t start_ = 0;
};

// Calls visit(bytes, row, sender) for every row of the senders, none of them empty, by rank.
template <typename Visit>
[[gnu::always_inline]] inline void forEachInOrder(std::span<const Batch* const> senders, Visit visit) {
  std::vector<Cursor> cursors;
  std::vector<Rank> heap;  // of each sender's next row
  for (const Batch* sender : senders) heap.push_back(cursors.emplace_back(*sender, cursors.size()).rank());
  std::ranges::make_heap(heap, std::greater{});
  while (!heap.empty()) {
    std::ranges::pop_heap(heap, std::greater{});
    Cursor& cursor = cursors[static_cast<uint32_t>(heap.back())];
    heap.pop_back();
    cursor.visitBefore(heap.empty() ? ~Rank{0} : heap.front(), visit);
    if (cursor.atEnd()) continue;
    heap.push_back(cursor.rank());
    std::ranges::push_heap(heap, std::greater{});
  }
}

}  // namespace

void route(std::span<const Batch* const> senders, size_t firstOfSecondInput, uint32_t keyGroups,
           std::span<Records<InputRow>> owners, std::span<Mark> marks) {
  auto mark = marks.begin();
  uint32_t position = 0;
  const Owners ownerOfGroup(keyGroups, owners.size());
  forEachInOrder(senders, [&](std::string_view bytes, const Batch::Row& row, uint32_t sender) {
    for (; mark != marks.end() && mark->position < row.position; ++mark) mark->position = position++;
    const uint32_t owner = ownerOfGroup.of(keyGroupOf(row.highHash, keyGroups));
    owners[owner].add({bytes.data(), position++, sender >= firstOfSecondInput});
  });
  for (; mark != marks.end(); ++mark) mark->position = position++;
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
