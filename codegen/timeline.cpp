#include "codegen/timeline.h"

#include "derived/intrinsics.h"
#include "runtime/state/page_heap.h"

namespace headrace::codegen {

Timeline::Timeline(StageBuilder& stage, Layout& layout)
    : stage_(stage), map_(layout), last_(layout.add(sizeof(rt::Offset))), time_(map_.payload) {}

SortKey Timeline::keyOf(Int64 time) const {
  return SortKey(stage_, {}).add(Datum::of(TypeKind::BigInt, time));
}

Int64 Timeline::rank(const Entry& entry, Int64 time) const {
  return map_.rank(entry.group, entry.data, keyOf(time));
}

void Timeline::ifLast(const Entry& entry, absl::FunctionRef<void(Ptr)> body) const {
  Builder& b = stage_.b;
  b.ifThen(!equal(size(entry), 0),
           [&] { body(runtime::itemPayload(b, entry.group, b.load<Int32>(entry.data + last_))); });
}

Ptr Timeline::insert(const Entry& entry, Int64 rank, Int64 time) const {
  const Ptr item = map_.insert(entry.group, entry.data, rank, keyOf(time));
  time_.store(item, time);
  stage_.b.ifThen(equal(rank + 1, size(entry)), [&] { findLast(entry); });
  return item;
}

void Timeline::erase(const Entry& entry, Int64 rank) const {
  map_.erase(entry.group, entry.data, rank);
  stage_.b.ifThen(equal(rank, size(entry)) & !equal(rank, 0), [&] { findLast(entry); });
}

void Timeline::findLast(const Entry& entry) const {
  stage_.b.store(map_.itemAt(entry.group, entry.data, size(entry) - 1), entry.data + last_);
}

}  // namespace headrace::codegen
