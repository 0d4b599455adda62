// ORDER BY a time attribute. Input and output: insert-only. State: the rows that the watermark has not
// reached, and the time of the last that was emitted.
//
// As in Flink, a row behind the watermark is dropped only if it would break the order
// (time-late-rows/sort-drops-a-row-behind-one-already-emitted).
//   in: 5 3 watermark(9) 4 7 watermark(10)    out: 3 5 7
#include <memory>

#include "codegen/operators/operators.h"
#include "codegen/time_order.h"

namespace headrace::codegen {
namespace {

class TimeSorter {
 public:
  TimeSorter(StageBuilder& stage, const ir::Node& node, const ir::TimeSort& sort)
      : stage_(stage),
        node_(node),
        column_(sort.order.front().column),
        timers_(stage, node),
        order_(stage, timers_, node.schema, {}, {sort.order.begin() + 1, sort.order.end()}),
        emitted_(stage.addStateTable(), {}),
        lastTime_(emitted_.layout) {}

  const TimeOrder& order() const { return order_; }

  void hold(const Row& row) const {
    Builder& b = stage_.b;
    const Int64 time = requiredTime(stage_, timers_, node_, row.columns, column_);
    b.block([&](const Exit& dropped) {
      b.ifThen(
          timers_.hasPassed(time),
          [&] {
            emitted_.ifFound(stage_.keyGroup(b.int64(0)), b.int64(0), {},
                             [&](const KeyedTable::Entry& entry) {
                               b.ifThen(!(lastTime_.load(entry.data) < time), [&] {
                                 timers_.dropLate(time);
                                 dropped.now();
                               });
                             });
          },
          Builder::Odds::Rare);
      order_.hold(row, time);
    });
  }

  void emit(const TimeOrder::Moment& moment) const {
    Builder& b = stage_.b;
    lastTime_.store(emitted_.findOrInsert(moment.group, b.int64(0), {}).data, moment.time);
    order_.forEachRow(moment, [&](const Datums& columns) {
      stage_.emit(node_, {columns, rowKind(b, rt::RowKind::Insert)});
    });
  }

 private:
  StageBuilder& stage_;
  const ir::Node& node_;
  int column_;
  Timers timers_;
  TimeOrder order_;
  KeyedTable emitted_;
  StoredCount lastTime_;
};

}  // namespace

void consume(StageBuilder& stage, const ir::Node& node, const ir::TimeSort& sort, const Row& row) {
  const auto sorter = std::make_shared<TimeSorter>(stage, node, sort);
  sorter->hold(row);
  sorter->order().onDue([sorter](const TimeOrder::Moment& moment) { sorter->emit(moment); });
}

}  // namespace headrace::codegen
