#include "runtime/values/collection_index.h"

#include <algorithm>
#include <bit>

#include "runtime/state/hash.h"

namespace headrace::rt {
namespace {

double asDouble(Any value) {
  return value.type->kind == TypeKind::Float ? value.as<float>() : value.as<double>();
}

bool hasKeys(const TypeInfo& type) { return type.kind == TypeKind::Map || type.kind == TypeKind::Multiset; }

uint64_t hashOf(const std::optional<Any>& item) {
  if (!item) return 0;
  if (item->type->bitwise) return hashText(0, item->data, item->size);
  if (isFloating(item->type->kind)) return hashWord(0, std::bit_cast<uint64_t>(asDouble(*item) + 0.0));
  const auto list = item->as<List>();
  uint64_t hash = 0;
  for (size_t index = 0; index < list.items(); ++index) {
    const uint64_t own = hashOf(list.item(index));
    hash = hasKeys(*list.type) ? hash + hashWord(own * kGoldenRatio, hashOf(list.item(++index)))
                               : hashWord(hash, own);
  }
  return hash;
}

bool equalEntries(Arena& arena, Map left, Map right) {
  ItemIndex keys(arena, right);
  keys.insertAll();
  for (size_t entry = 0; entry < left.count(); ++entry) {
    const std::optional<size_t> key = keys.find(left.key(entry));
    if (!key || !equalItems(arena, left.value(entry), right.value(*key / 2))) return false;
  }
  return true;
}

/// Whether it holds a NaN, and so equals nothing.
bool holdsNan(const std::optional<Any>& item) {
  if (!item || item->type->bitwise) return false;
  if (isFloating(item->type->kind)) return __builtin_isnan(asDouble(*item));
  const auto list = item->as<List>();
  for (size_t index = 0; index < list.items(); ++index) {
    if (holdsNan(list.item(index))) return true;
  }
  return false;
}

}  // namespace

bool equalByParts(Arena& arena, Any left, Any right) {
  if (isFloating(left.type->kind)) return asDouble(left) == asDouble(right);
  const auto first = left.as<List>();
  const auto second = right.as<List>();
  if (first.items() != second.items()) return false;
  if (hasKeys(*left.type)) return equalEntries(arena, left.as<Map>(), right.as<Map>());
  for (size_t index = 0; index < first.items(); ++index) {
    if (!equalItems(arena, first.item(index), second.item(index))) return false;
  }
  return true;
}

ItemIndex::ItemIndex(Arena& arena, const List& list)
    : arena_(arena), list_(list), slots_(arena.allocate<list::Word>(std::bit_ceil(2 * list.items() + 1))) {
  std::ranges::fill(slots_, 0);
}

list::Word& ItemIndex::slotOf(const std::optional<Any>& item) const {
  for (size_t next = hashOf(item);; ++next) {
    list::Word& slot = slots_[next & (slots_.size() - 1)];
    if (slot == 0 || equalItems(arena_, list_.item(slot - 1, list_.type->child(0)), item)) return slot;
  }
}

std::optional<size_t> ItemIndex::find(const std::optional<Any>& item) const {
  const list::Word slot = slotOf(item);
  return slot == 0 ? std::nullopt : std::optional<size_t>(slot - 1);
}

size_t ItemIndex::insert(size_t position) {
  const std::optional<Any> item = list_.item(position, list_.type->child(0));
  if (holdsNan(item)) return position;  // they would pile up in one run of slots
  list::Word& slot = slotOf(item);
  if (slot == 0) slot = static_cast<list::Word>(position + 1);
  return slot - 1;
}

void ItemIndex::insertAll() {
  for (size_t position = 0; position < list_.items(); position += list_.type->childCount) insert(position);
}

}  // namespace headrace::rt
