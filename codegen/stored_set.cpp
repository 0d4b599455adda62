#include "codegen/stored_set.h"

#include "derived/intrinsics.h"
#include "runtime/state/slot_table.h"

namespace headrace::codegen {

StoredSet::StoredSet(Layout& layout, const ir::Type& type)
    : slot(slotStart()), offset_(layout.add(sizeof(rt::SlotTable))), value_(slot, type) {}

Layout StoredSet::slotStart() {
  Layout start;
  start.add(sizeof(rt::SlotTag));
  return start;
}

StoredSet::Found StoredSet::findOrInsert(Ptr group, Ptr entry, const Datum& value) const {
  Builder& b = *entry.builder;
  const Ptr table = entry + offset_;
  const Int32 tag = runtime::slotTag(b, hashOf(b, {&value, 1}));
  runtime::reserveSlots(b, group, table, runtime::filledSlots(b, table) + 1, slotBytes(b));
  const Variable<Int64> next(toInt64(tag));
  Found found;
  b.loop([&](const Exit& done) {
    found.index = next.get();
    found.slot = runtime::slotAt(b, group, table, found.index, slotBytes(b));
    const auto held = b.load<Int32>(found.slot);
    b.ifThen(equal(held, tag), [&] { done.when(value_.holds(group, found.slot, value)); });
    b.ifThen(equal(held, 0), [&] {
      runtime::fillSlot(b, table, found.slot, tag);
      value_.store(group, found.slot, value);
      done.now();
    });
    next.set(found.index + 1);
  });
  return found;
}

void StoredSet::prefetch(Ptr group, Ptr entry, const Datum& value) const {
  Builder& b = *entry.builder;
  runtime::prefetchSlot(b, group, entry + offset_, runtime::slotTag(b, hashOf(b, {&value, 1})), slotBytes(b));
}

void StoredSet::erase(Ptr group, Ptr entry, const Found& found) const {
  Builder& b = *entry.builder;
  value_.release(group, found.slot);
  runtime::eraseSlot(b, group, entry + offset_, found.index, slotBytes(b));
}

void StoredSet::release(Ptr group, Ptr entry) const {
  Builder& b = *entry.builder;
  if (value_.hasText()) forEach(group, entry, [&](Ptr at, const Datum&) { value_.release(group, at); });
  runtime::releaseSlots(b, group, entry + offset_, slotBytes(b));
}

void StoredSet::reserveLike(Ptr group, Ptr entry, Ptr other) const {
  Builder& b = *entry.builder;
  runtime::reserveSlots(b, group, entry + offset_, runtime::filledSlots(b, other + offset_), slotBytes(b));
}

void StoredSet::forEach(Ptr group, Ptr entry, absl::FunctionRef<void(Ptr, const Datum&)> body) const {
  Builder& b = *entry.builder;
  b.forRange(b.int64(0), runtime::slotCapacity(b, entry + offset_), [&](Int64 index) {
    const Ptr at = runtime::slotAt(b, group, entry + offset_, index, slotBytes(b));
    b.ifThen(!equal(b.load<Int32>(at), 0), [&] { body(at, value_.load(group, at)); });
  });
}

}  // namespace headrace::codegen
