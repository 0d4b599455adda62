#include <algorithm>
#include <bit>

#include "base/check.h"
#include "runtime/state/hash.h"
#include "runtime/values/collection_builder.h"
#include "runtime/values/collection_index.h"

namespace headrace::rt {

void ListBuilder::Stretch::grow(Arena& arena, size_t more) {
  HEADRACE_CHECK(size + more < list::kNull);
  capacity = std::min<size_t>(2 * (size + more), list::kNull - 1);
  char* larger = arena.allocate<char>(capacity).data();
  std::memcpy(larger, data, size);
  data = larger;
}

String ListBuilder::finish() {
  const auto count = static_cast<list::Word>(items());
  char* out = arena_.reserve(bytes() + sizeof(count));
  if (count == 0) return arena_.keep(out);
  out = std::copy_n(bytes_.data, bytes_.size, out);
  out = std::copy_n(ends_.data, ends_.size, out);
  return arena_.keep(std::ranges::copy(encoded(count), out).out);
}

ItemIndex::ItemIndex(Arena& arena, const List& list)
    : list_(list.view()), mask_(std::bit_ceil(2 * list.items() + 1) - 1) {
  slots_ = arena.allocate<list::Word>(mask_ + 1).data();
  std::fill_n(slots_, mask_ + 1, 0);
}

list::Word& ItemIndex::slotOf(std::optional<std::string_view> item) const {
  size_t slot = item ? hashText(0, item->data(), item->size()) : 0;
  while (slots_[slot & mask_] != 0 && list::item(list_, slots_[slot & mask_] - 1) != item) ++slot;
  return slots_[slot & mask_];
}

std::optional<size_t> ItemIndex::find(std::optional<std::string_view> item) const {
  const list::Word slot = slotOf(item);
  return slot == 0 ? std::nullopt : std::optional<size_t>(slot - 1);
}

size_t ItemIndex::insert(size_t position) {
  list::Word& slot = slotOf(list::item(list_, position));
  if (slot == 0) slot = static_cast<list::Word>(position + 1);
  return slot - 1;
}

String withUniqueKeys(Arena& arena, String entries) {
  const size_t count = list::count(entries.view()) / 2;
  if (count < 2) return entries;
  ItemIndex keys(arena, List{entries.data, entries.size, nullptr});
  // For the first entry with each key, the last one.
  const std::span<size_t> last = arena.allocate<size_t>(count);
  bool repeats = false;
  for (size_t entry = 0; entry < count; ++entry) {
    const size_t first = keys.insert(2 * entry) / 2;
    last[entry] = count;
    last[first] = entry;
    repeats = repeats || first != entry;
  }
  if (!repeats) return entries;
  ListBuilder unique(arena);
  for (size_t entry = 0; entry < count; ++entry) {
    if (last[entry] == count) continue;
    for (const size_t position : {2 * entry, 2 * last[entry] + 1}) {
      const std::optional<std::string_view> item = list::item(entries.view(), position);
      item ? unique.add(String{item->data(), item->size()}) : unique.addNull();
    }
  }
  return unique.finish();
}

}  // namespace headrace::rt
