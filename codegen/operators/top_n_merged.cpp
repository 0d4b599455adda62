// A Top-N of insert-only input under mini-batch: each place changes at most once in a run.
//
// State: each partition's rows in order, up to the last place. Those that a run pushes out stay until its
// end, so that the rows from before the run, taken alone, are still what was last emitted.
//   top 2 with ranks    in: +I(5) +I(7)      |  +I(6) +I(4) +I(3)
//                      out: +I(5,1) +I(7,2)  |  -U(5,1) +U(3,1) -U(7,2) +U(4,2)
#include <memory>

#include "codegen/operators/operators.h"
#include "codegen/operators/ranked_rows.h"
#include "codegen/operators/touched_entries.h"
#include "codegen/timers.h"

namespace headrace::codegen {
namespace {

using rt::RowKind;
using Entry = KeyedTable::Entry;

class MergedRanking : RankedRows {
 public:
  MergedRanking(StageBuilder& stage, const ir::Node& node, const ir::TopN& top)
      : RankedRows(stage, node, top),
        firstOfRun_(partitions_.layout),
        firstChanged_(partitions_.layout),
        arrival_(ranked_.payload),
        touched_(stage, partitions_) {
    partitions_.expireAfter(stage, top.ttl,
                            [this](const Entry& partition) { cutTo(partition, b_.int64(0)); });
  }

  void consume(const Row& row) const {
    const Entry partition = find(row);
    const Int64 arrival = arrivals_.add(partition.data, b_.int64(1));
    const SortKey key = keyOf(row, arrival);
    const Int64 rank = ranked_.rank(partition.group, partition.data, key);
    b_.ifThen(rank < end_, [&] {
      const Ptr item = ranked_.insert(partition.group, partition.data, rank, key);
      arrival_.store(item, arrival);
      row_.store(partition.group, item, row.select(others_));
      partitions_.noteWrite(partition);
      touched_.touch(partition, [&](const Entry& /*entry*/, Ptr /*scratch*/, Ptr /*note*/) {
        firstOfRun_.store(partition.data, arrival);
        firstChanged_.store(partition.data, rank);
      });
      firstChanged_.store(partition.data, min(rank, firstChanged_.load(partition.data)));
      b_.ifThen(b_.int64(end_) < ranked_.size(partition.data), [&] {
        b_.ifThen(isNew(partition, b_.int64(end_)), [&] { erase(partition, b_.int64(end_)); });
      });
    });
  }

  void endRun() const {
    touched_.forEach([&](const Entry& partition, Ptr /*scratch*/, Ptr /*note*/) {
      const Int64 size = ranked_.size(partition.data);
      const Variable<Int64> former(firstChanged_.load(partition.data));  // the rank of the place's old row
      b_.forRange(former.get(), min(size, b_.int64(end_)), [&](Int64 place) {
        b_.loop([&](const Exit& found) {
          found.when(!(former.get() < size));
          found.when(!isNew(partition, former.get()));
          former.set(former.get() + 1);
        });
        b_.ifThen(!(place < top_.offset),
                  [&] { replace(partition, place, former.get(), former.get() < size); });
        former.set(former.get() + 1);
      });
      cutTo(partition, b_.int64(end_));
    });
  }

 private:
  Ptr at(const Entry& partition, Int64 rank) const {
    return ranked_.at(partition.group, partition.data, rank);
  }
  Bool isNew(const Entry& partition, Int64 rank) const {
    return !(arrival_.load(at(partition, rank)) < firstOfRun_.load(partition.data));
  }

  void replace(const Entry& partition, Int64 place, Int64 former, Bool wasTaken) const {
    b_.forRange(toInt64(!wasTaken), b_.int64(2), [&](Int64 change) {
      const Bool retracts = equal(change, 0);
      const Int8 add = select(wasTaken, rowKind(b_, RowKind::UpdateAfter), rowKind(b_, RowKind::Insert));
      emit(partitions_.keysOf(partition.group, partition.data),
           row_.load(partition.group, at(partition, select(retracts, former, place))), place,
           select(retracts, rowKind(b_, RowKind::UpdateBefore), add));
    });
  }

  StoredCount firstOfRun_;
  StoredCount firstChanged_;
  StoredCount arrival_;
  TouchedEntries touched_;
};

}  // namespace

void rankMerged(StageBuilder& stage, const ir::Node& node, const Row& row) {
  const auto ranking = std::make_shared<MergedRanking>(stage, node, *node.as<ir::TopN>());
  ranking->consume(row);
  stage.atEndOfRun([ranking] { ranking->endRun(); });
}

}  // namespace headrace::codegen
