#include "codegen/timeline.h"

#include <utility>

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

TimedRows::TimedRows(StageBuilder& stage, Layout& layout, const ir::Schema& schema, std::vector<int> keys)
    : b_(stage.b),
      schema_(schema),
      keys_(std::move(keys)),
      others_(otherColumns(schema.size(), keys_)),
      line_(stage, layout),
      kind_(line_.payload().add(1)),
      row_(line_.payload(), typesOf(schema, others_)) {}

Int64 TimedRows::countUpTo(const Entry& entry, Int64 time) const {
  const Variable<Int64> count(size(entry));
  line_.ifLast(entry, [&](Ptr last) {
    b_.ifThen(time < line_.timeOf(last), [&] { count.set(line_.rank(entry, time + 1)); });
  });
  return count.get();
}

Row TimedRows::load(const Entry& entry, Int64 rank, const Datums& keys) const {
  const Ptr item = line_.at(entry, rank);
  Row row{Datums(schema_.size()), b_.load<Int8>(item + kind_)};
  row.place(keys_, keys);
  row.place(others_, row_.load(entry.group, item));
  for (size_t column = 0; column < schema_.size(); ++column)
    row.columns[column] = row.columns[column].as(b_, schema_[column].type);
  return row;
}

void TimedRows::add(const Entry& entry, Int64 time, const Row& row) const {
  const Ptr item = line_.insert(entry, countUpTo(entry, time), time);
  b_.store(row.kind, item + kind_);
  row_.store(entry.group, item, row.select(others_));
}

void TimedRows::eraseFirst(const Entry& entry, Int64 count) const {
  b_.forRange(b_.int64(0), count, [&](Int64 /*erased*/) {
    row_.release(entry.group, line_.at(entry, b_.int64(0)));
    line_.erase(entry, b_.int64(0));
  });
}

}  // namespace headrace::codegen
