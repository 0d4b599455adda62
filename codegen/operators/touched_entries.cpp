#include "codegen/operators/touched_entries.h"

#include "derived/intrinsics.h"

namespace headrace::codegen {

TouchedEntries::TouchedEntries(StageBuilder& stage, KeyedTable& table)
    : stage_(stage),
      table_(table),
      scratch_(stage.addScratchTable()),
      isTouched_(table.layout),
      hash_(notes),
      offset_(notes),
      position_(notes) {}

Ptr TouchedEntries::scratch() const {
  return runtime::scratchGroup(stage_.b, stage_.frame, stage_.b.int32(scratch_));
}

void TouchedEntries::touch(const KeyedTable::Entry& entry, Visit onFirst) const {
  Builder& b = stage_.b;
  b.ifThen(equal(isTouched_.load(entry.data), 0), [&] {
    isTouched_.store(entry.data, b.int64(1));
    const Ptr group = scratch();
    const Int32 offset = runtime::allocateEntry(b, group, b.int32(notes.size()));
    runtime::noteArrival(b, group, offset);
    const Ptr note = runtime::writeEntry(b, group, offset);
    hash_.store(note, entry.hash);
    offset_.store(note, toInt64(entry.offset));
    position_.store(note, toInt64(stage_.position()));
    onFirst(entry, group, note);
  });
}

void TouchedEntries::forEach(Visit body) const {
  Builder& b = stage_.b;
  const Ptr group = scratch();
  const auto noteAt = [&](Int64 index) {
    return runtime::writeEntry(b, group, runtime::arrivalAt(b, group, index));
  };
  const auto visit = [&](Int64 index) {
    const Ptr note = noteAt(index);
    const Int64 hash = hash_.load(note);
    const KeyedTable::Entry entry = table_.at(stage_.keyGroup(hash), hash, toInt32(offset_.load(note)));
    isTouched_.store(entry.data, b.int64(0));
    body(entry, group, note);
  };
  stage_.forEachRow(runtime::arrivalCount(b, group), visit,
                    [&](Int64 index) { return toInt32(position_.load(noteAt(index))); });
}

}  // namespace headrace::codegen
