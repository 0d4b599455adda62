// Each key's earliest row by event time. Input and output: insert-only, since a row is emitted only when the
// watermark has reached it. State: that row until then, and its key until it expires.
//
// As in Flink, a row behind the watermark is dropped even if its key is new, and of equal times the first
// stays.
//   in: (a,5) (a,3) watermark(4) (a,4) (b,2)    out: (a,3)
#include <memory>

#include "codegen/operators/operators.h"
#include "codegen/time_order.h"

namespace headrace::codegen {
namespace {

class EarliestRow {
 public:
  EarliestRow(StageBuilder& stage, const ir::Node& node, const ir::TopN& top)
      : stage_(stage),
        b_(stage.b),
        node_(node),
        top_(top),
        timers_(stage, node),
        others_(otherColumns(node.input().schema.size(), top.keys)),
        keys_(stage.addStateTable(), typesOf(node.input().schema, top.keys)),
        time_(keys_.layout),
        row_(keys_.layout, typesOf(node.input().schema, others_)) {
    if (top.ttl > 0) timersSet_.emplace(keys_.layout);
    keys_.expireAfter(stage, top.ttl, [](const KeyedTable::Entry& /*emitted*/) {});
  }

  const Timers& timers() const { return timers_; }

  void consume(const Row& row) const {
    const Int64 time = requiredTime(stage_, timers_, node_, row.columns, top_.order.front().column);
    timers_.unlessLate(time + 1, [&] {
      const Int64 hash = row.hash.value_or(b_.int64(0));
      const KeyedTable::Entry entry = keys_.findOrInsert(stage_.keyGroup(hash), hash, row.select(top_.keys));
      b_.ifThen(entry.isNew | (time < time_.load(entry.data)), [&] {
        time_.store(entry.data, time);
        row_.store(entry.group, entry.data, row.select(others_));
        timers_.set(time, entry);
        if (timersSet_) timersSet_->add(entry.data, b_.int64(1));
        keys_.pin(entry);
      });
    });
  }

  /// The timers of the rows that were replaced fire later, and find nothing.
  void fire(const Timer& timer) const {
    const KeyedTable::Entry& entry = timer.entry;
    b_.ifThen(equal(time_.load(entry.data), timer.time), [&] {
      Row row{Datums(node_.input().schema.size()), rowKind(b_, rt::RowKind::Insert)};
      row.place(top_.keys, keys_.keysOf(entry.group, entry.data));
      row.place(others_, row_.load(entry.group, entry.data));
      if (top_.rank) row.columns.push_back(Datum::of(TypeKind::BigInt, b_.int64(1)));
      stage_.emit(node_, row);
      row_.release(entry.group, entry.data);
    });
    if (timersSet_)
      b_.ifThen(equal(timersSet_->add(entry.data, b_.int64(-1)), 0), [&] { keys_.noteWrite(entry); });
  }

 private:
  StageBuilder& stage_;
  Builder& b_;
  const ir::Node& node_;
  const ir::TopN& top_;
  Timers timers_;
  std::vector<int> others_;
  KeyedTable keys_;
  StoredCount time_;  // once the watermark has reached it, no row that is kept can be earlier
  StoredRow row_;
  std::optional<StoredCount> timersSet_;
};

}  // namespace

void keepEarliest(StageBuilder& stage, const ir::Node& node, const ir::TopN& top, const Row& row) {
  const auto earliest = std::make_shared<EarliestRow>(stage, node, top);
  earliest->consume(row);
  earliest->timers().onFire([earliest](const Timer& timer) { earliest->fire(timer); });
}

}  // namespace headrace::codegen
