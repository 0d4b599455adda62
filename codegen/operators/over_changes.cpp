// Streaming OVER in an order that is not a time. Input: any changelog. State: each partition's rows in order,
// with the values that were last emitted for them, until they are retracted.
//
// A row that sorts after all the others takes one step. Any other change walks through the partition again,
// and updates the rows whose values differ.
//   SUM(x) ORDER BY x    in: +I(5)    +I(2)                      -D(2)
//                       out: +I(5,5)  +I(2,2) -U(5,5) +U(5,7)    -D(2,2) -U(5,7) +U(5,5)
#include "codegen/operators/over.h"
#include "codegen/operators/window_functions.h"

namespace headrace::codegen {
namespace {

using rt::RowKind;

class UpdatingPartitions {
 public:
  UpdatingPartitions(StageBuilder& stage, const ir::Node& node)
      : stage_(stage),
        b_(stage.b),
        node_(node),
        over_(*node.as<ir::Over>()),
        width_(node.input().schema.size()),
        partitions_(stage.addStateTable(), typesOf(node.input().schema, over_.keys)),
        arrivals_(partitions_.layout),
        rows_(partitions_.layout),
        functions_(stage, node, partitions_.layout, rows_.payload),
        emitted_(rows_.payload, typesOf(node.schema, ownColumns())) {
    partitions_.expireAfter(stage, over_.ttl, [this](const KeyedTable::Entry& entry) {
      functions_.restart(entry.group, entry.data);
      b_.forRange(b_.int64(0), rows_.size(entry.data), [&](Int64 /*erased*/) { erase(entry, b_.int64(0)); });
    });
  }

  void consume(const Row& row) const {
    const Datums keys = row.select(over_.keys);
    const Int64 hash = row.hash ? *row.hash : hashOf(b_, keys);
    const KeyedTable::Entry entry = partitions_.findOrInsert(stage_.keyGroup(hash), hash, keys);
    partitions_.noteWrite(entry);
    const Bool retraction = node_.input().changes.retracts() ? isRetraction(row.kind) : b_.boolean(false);
    b_.block([&](const Exit& unknownRow) {
      const SortKey key = SortKey(stage_, row.columns, over_.order)
                              .add(row.columns, over_.order)
                              .add(Datum::of(TypeKind::BigInt, arrivals_.add(entry.data, b_.int64(1))));
      const Variable<Int64> place(rows_.rank(entry.group, entry.data, key));
      const Variable<Bool> walksAgain(retraction | (place.get() < rows_.size(entry.data)));
      const Partition before = partitionOf(entry, keys);
      // A retraction means the newest of the equal rows.
      const auto findRetracted = [&] {
        b_.loop([&](const Exit& found) {
          unknownRow.when(place.get() < 1);
          place.set(place.get() - 1);
          found.when(same(b_, functions_.loadRow(before, before.rowAt(place.get())), row.columns));
        });
      };
      b_.ifElse(retraction, findRetracted, [&] {
        b_.ifThen(b_.int64(0) < place.get(), [&] {
          walksAgain.set(walksAgain.get() |
                         functions_.arePeers(before, before.rowAt(place.get() - 1), row.columns));
        });
        functions_.storeRow(entry.group, rows_.insert(entry.group, entry.data, place.get(), key),
                            row.columns);
      });
      b_.ifThen(walksAgain.get(), [&] { functions_.restart(entry.group, entry.data); });
      walk(entry, keys, place.get(), retraction);
    });
    if (node_.input().changes.retracts())
      b_.ifThen(equal(rows_.size(entry.data), 0), [&] { partitions_.erase(entry); });
  }

 private:
  using Partition = WindowFunctions::Partition;

  std::vector<int> ownColumns() const {
    std::vector<int> columns;
    for (size_t column = width_; column < node_.schema.size(); ++column) columns.push_back(column);
    return columns;
  }

  Partition partitionOf(const KeyedTable::Entry& entry, const Datums& keys) const {
    return {entry.group, entry.data, keys, rows_.size(entry.data),
            [this, entry](Int64 index) { return rows_.at(entry.group, entry.data, index); }};
  }

  /// The row at `place` has just come, or is to go. Its deletion is a turn of its own, before the others.
  void walk(const KeyedTable::Entry& entry, const Datums& keys, Int64 place, Bool retraction) const {
    const Ptr group = entry.group;
    const Variable<Bool> deletes(retraction);
    b_.loop([&](const Exit& done) {
      const Partition partition = partitionOf(entry, keys);
      const Bool deleting = deletes.get();
      const Int64 index = select(deleting, place, functions_.position(entry.data));
      done.when(!(index < partition.count));
      const Ptr row = partition.rowAt(index);
      const Datums old = emitted_.load(group, row);
      std::vector<DatumVariable> variables;
      for (const Datum& value : old) variables.emplace_back(b_, value.type);
      b_.ifThen(!deleting, [&] {
        const Datums stepped = functions_.step(partition);
        for (size_t own = 0; own < old.size(); ++own) variables[own].set(stepped[width_ + own]);
      });
      Datums fresh;
      for (const DatumVariable& variable : variables) fresh.push_back(variable.get());

      const Bool isNew = (!retraction) & equal(index, place);
      b_.ifThen(deleting | isNew | (!same(b_, old, fresh)), [&] {
        // Change 0 retracts the old values, and change 1 adds the fresh ones.
        b_.forRange(toInt64(isNew), toInt64(!deleting) + 1, [&](Int64 change) {
          const Bool first = equal(change, 0);
          Datums columns = functions_.loadRow(partition, row);
          for (size_t own = 0; own < old.size(); ++own)
            columns.push_back(select(first, old[own], fresh[own]));
          stage_.emit(node_, {columns, select(first, kindIf(deleting, RowKind::Delete, RowKind::UpdateBefore),
                                              kindIf(isNew, RowKind::Insert, RowKind::UpdateAfter))});
        });
        emitted_.store(group, row, fresh);
      });
      b_.ifThen(deleting, [&] {
        erase(entry, index);
        deletes.set(b_.boolean(false));
      });
    });
  }

  void erase(const KeyedTable::Entry& entry, Int64 index) const {
    const Ptr row = rows_.at(entry.group, entry.data, index);
    emitted_.release(entry.group, row);
    functions_.releaseRow(entry.group, row);
    rows_.erase(entry.group, entry.data, index);
  }

  Int8 kindIf(Bool condition, RowKind ifTrue, RowKind ifFalse) const {
    return select(condition, rowKind(b_, ifTrue), rowKind(b_, ifFalse));
  }

  StageBuilder& stage_;
  Builder& b_;
  const ir::Node& node_;
  const ir::Over& over_;
  size_t width_;
  KeyedTable partitions_;
  StoredCount arrivals_;
  StoredMap rows_;
  WindowFunctions functions_;
  StoredRow emitted_;
};

}  // namespace

void consumeChange(StageBuilder& stage, const ir::Node& node, const Row& row) {
  UpdatingPartitions(stage, node).consume(row);
}

}  // namespace headrace::codegen
