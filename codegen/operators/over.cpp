// OVER in batch mode. Input: insert-only. State: an entry for each partition, and every row until the input
// ends. A key group's rows are then sorted once, by partition and order, and each partition is walked
// through.
#include "codegen/operators/over.h"

#include <memory>

#include "codegen/operators/operators.h"
#include "codegen/operators/window_functions.h"
#include "derived/intrinsics.h"

namespace headrace::codegen {
namespace {

class SortedPartitions {
 public:
  SortedPartitions(StageBuilder& stage, const ir::Node& node, const ir::Over& over)
      : stage_(stage),
        b_(stage.b),
        node_(node),
        over_(over),
        partitions_(stage.addStateTable(), typesOf(node.input().schema, over.keys)),
        size_(partitions_.layout),
        partitionOfRow_(row_.add(sizeof(int32_t))),
        functions_(stage, node, partitions_.layout, row_) {}

  void consume(const Row& row) const {
    const Datums keys = row.select(over_.keys);
    const Int64 hash = row.hash ? *row.hash : hashOf(b_, keys);
    const KeyedTable::Entry partition = partitions_.findOrInsert(stage_.keyGroup(hash), hash, keys);
    size_.add(partition.data, b_.int64(1));
    const SortKey key = SortKey(stage_, row.columns, over_.order)
                            .add(Datum::of(TypeKind::Int, partition.offset))
                            .add(row.columns, over_.order);
    const Ptr stored =
        runtime::appendItem(b_, partition.group, key.data(), key.size(), b_.int32(row_.size()));
    b_.store(partition.offset, stored + partitionOfRow_);
    functions_.storeRow(partition.group, stored, row.columns);
  }

  void drain() const {
    const StageBuilder::Arrivals sorted = stage_.drainedGroup();
    const Ptr group = sorted.group;
    const auto rowAt = [&](Int64 index) {
      return runtime::itemPayload(b_, group, runtime::arrivalAt(b_, group, index));
    };
    stage_.forEachRow(sorted.end - sorted.begin, [&](Int64 step) {
      const Int64 index = sorted.begin + step;
      const Ptr entry = runtime::writeEntry(b_, group, b_.load<Int32>(rowAt(index) + partitionOfRow_));
      const Int64 first = index - functions_.position(entry), size = size_.load(entry);
      const Datums columns = functions_.step({group, entry, partitions_.keysOf(group, entry), size,
                                              [&](Int64 row) { return rowAt(first + row); }});
      stage_.emit(node_, {columns, rowKind(b_, rt::RowKind::Insert)});
      b_.ifThen(equal(index + 1, first + size), [&] { functions_.restart(group, entry); });
    });
  }

 private:
  StageBuilder& stage_;
  Builder& b_;
  const ir::Node& node_;
  const ir::Over& over_;
  KeyedTable partitions_;
  StoredCount size_;
  Layout row_;
  int64_t partitionOfRow_;
  WindowFunctions functions_;
};

}  // namespace

void consume(StageBuilder& stage, const ir::Node& node, const ir::Over& over, const Row& row) {
  if (over.emit == ir::Over::Emit::Changes) return consumeChange(stage, node, row);
  if (over.emit != ir::Over::Emit::Final) return consumeOnClock(stage, node, row);
  const auto partitions = std::make_shared<SortedPartitions>(stage, node, over);
  partitions->consume(row);
  stage.atEndOfInput(rt::StageSpec::Drain::SortedItems, [partitions] { partitions->drain(); });
}

}  // namespace headrace::codegen
