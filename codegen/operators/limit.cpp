// Passes rows `offset` up to `offset + count`, then tells the scheduler that it wants no more.
// Input: insert-only, all on one owner. State: the number of rows seen.
#include <algorithm>
#include <limits>

#include "codegen/operators/operators.h"
#include "codegen/state.h"
#include "derived/intrinsics.h"

namespace headrace::codegen {

void consume(StageBuilder& stage, const ir::Node& node, const ir::Limit& limit, const Row& row) {
  Builder& b = stage.b;
  KeyedTable table(stage.addStateTable(), {});
  const StoredCount seen(table.layout);
  const Int64 hash = b.int64(0);
  const Int64 number = seen.add(table.findOrInsert(stage.keyGroup(hash), hash, {}).data, b.int64(1));
  const Int64 last =
      b.int64(limit.offset + std::min(limit.count, std::numeric_limits<int64_t>::max() - limit.offset));
  b.ifThen((b.int64(limit.offset) < number) & !(last < number),
           [&] { stage.emit(node, {row.columns, row.kind}); });
  b.ifThen(!(number < last), [&] { runtime::markSatisfied(b, stage.frame); });
}

}  // namespace headrace::codegen
