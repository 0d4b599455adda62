// ORDER BY in batch mode. Input: insert-only, all on one owner. State: every row, with its sort key, until
// the input ends. Rows with equal keys keep their order.
#include <memory>

#include "codegen/operators/operators.h"
#include "codegen/state.h"
#include "derived/intrinsics.h"

namespace headrace::codegen {

void consume(StageBuilder& stage, const ir::Node& node, const ir::Sort& sort, const Row& row) {
  Builder& b = stage.b;
  Layout layout;
  const StoredRow stored(layout, typesOf(row.columns));
  const SortKey key = SortKey(stage, row.columns, sort.order).add(row.columns, sort.order);
  const Ptr group = stage.keyGroup(b.int64(0));
  stored.store(group, runtime::appendItem(b, group, key.data(), key.size(), b.int32(layout.size())),
               row.columns);

  stage.atEndOfInput(rt::StageSpec::Drain::SortedItems, [&stage, &node, stored] {
    stage.forEachArrival(stage.drainedGroup(), [&](Ptr drained, Int32 item) {
      stage.emit(node, {stored.load(drained, runtime::itemPayload(stage.b, drained, item)),
                        rowKind(stage.b, rt::RowKind::Insert)});
    });
  });
}

}  // namespace headrace::codegen
