#include "runtime/values/collection_builder.h"

#include <algorithm>

#include "base/check.h"
#include "runtime/values/collection_index.h"

namespace headrace::rt {

void ListBuilder::Stretch::grow(Arena& arena, size_t more) {
  HEADRACE_CHECK(size + more < list::kNull);
  capacity = std::min<size_t>(2 * (size + more), list::kNull - 1);
  char* larger = arena.allocate<char>(capacity).data();
  std::memcpy(larger, data, size);
  data = larger;
}

void ListBuilder::addItems(const List& list, size_t begin, size_t end) {
  if (begin >= end) return;
  const char* ends = list.data + list.size - (list.items() + 1) * sizeof(list::Word);
  const auto endOf = [&](size_t index) { return list::wordAt(ends + index * sizeof(list::Word)); };
  const list::Word first = begin == 0 ? 0 : endOf(begin - 1) & ~list::kNull;
  const auto shift = static_cast<list::Word>(bytes_.size - first);
  bytes_.append(arena_, {list.data + first, (endOf(end - 1) & ~list::kNull) - first});
  for (size_t index = begin; index < end; ++index) {
    const list::Word moved = endOf(index) + shift;
    ends_.append(arena_, encoded(moved));
  }
}

String ListBuilder::finish() {
  const auto count = static_cast<list::Word>(items());
  char* out = arena_.reserve(bytes() + sizeof(count));
  if (count == 0) return arena_.keep(out);
  out = std::copy_n(bytes_.data, bytes_.size, out);
  out = std::copy_n(ends_.data, ends_.size, out);
  return arena_.keep(std::ranges::copy(encoded(count), out).out);
}

String withUniqueKeys(Arena& arena, String entries) {
  static constexpr TypeInfo kMapOfBytes[] = {
      {.kind = TypeKind::Map, .childCount = 2, .toChildren = sizeof(TypeInfo)},
      {.kind = TypeKind::VarBinary, .bitwise = true},
      {.kind = TypeKind::VarBinary, .bitwise = true}};
  const Map map{{entries.data, entries.size, kMapOfBytes}};
  const size_t count = map.count();
  if (count < 2) return entries;
  ItemIndex keys(arena, map);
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
    unique.add(map.key(entry));
    unique.add(map.value(last[entry]));
  }
  return unique.finish();
}

}  // namespace headrace::rt
