// A streaming GROUP BY. State: one entry for each group, with its keys and its accumulators.
//
// It takes any changelog, and frees a group when its last row is retracted. As in Flink, a row
// that leaves the results as they were emits nothing (core-group-by/adding-zero-or-null-emits-nothing).
//   SUM by key    in: +I(a,1) +I(a,0) +I(a,2) -D(a,1) -D(a,0) -D(a,2)
//                out: +I(a,1)         -U(a,1) +U(a,3) -U(a,3) +U(a,2) -D(a,2)
#include <memory>
#include <numeric>

#include "codegen/operators/accumulators.h"
#include "codegen/operators/keyed_rows.h"
#include "codegen/operators/operators.h"

namespace headrace::codegen {
namespace {

class ChangingGroups {
 public:
  ChangingGroups(StageBuilder& stage, const ir::Node& node, const ir::Aggregate& aggregate)
      : b_(stage.b),
        aggregate_(aggregate),
        groups_(stage.addStateTable(), typesOf(node.input().schema, aggregate.keys)),
        counts_(node.input().changes.retracts() ? std::optional(StoredCount(groups_.layout)) : std::nullopt),
        accumulators_(stage, aggregate.accumulators, node.input().schema, counts_.has_value(),
                      groups_.layout),
        rows_(stage, node, groups_, aggregate.ttl, aggregate.merges, contents(node)) {
    accumulators_.prefetchFor(node, groups_);
    stage.mayRearrange({groups_.layout.described(), {}});
  }

  void consume(const Row& row) const {
    rows_.change(row.select(aggregate_.keys), row.hash, [&](const KeyedTable::Entry& group) {
      if (!counts_) return accumulators_.update(group.group, group.data, row.columns, b_.int64(1));
      // The retraction of a row that is not there changes nothing.
      b_.ifThen(!(isRetraction(row.kind) & equal(counts_->load(group.data), 0)), [&] {
        accumulators_.update(group.group, group.data, row.columns, weightOf(row.kind));
        const Bool emptied = equal(counts_->add(group.data, weightOf(row.kind)), 0);
        if (aggregate_.merges) b_.ifThen(emptied, [&] { accumulators_.release(group.group, group.data); });
      });
    });
  }

  void endRun() const { rows_.emitMerged(); }

 private:
  KeyedRows::Contents contents(const ir::Node& node) const {
    std::vector<int> keys(aggregate_.keys.size());
    std::iota(keys.begin(), keys.end(), 0);
    return {
        .types = typesOf(node.schema, otherColumns(node.schema.size(), keys)),
        .keyColumns = keys,
        .exists = [this](Ptr entry) { return counts_ ? !equal(counts_->load(entry), 0) : b_.boolean(true); },
        .values = [this](Ptr group,
                         Ptr entry) { return accumulators_.results(group, entry, aggregate_.results); },
        .release = [this](Ptr group, Ptr entry) { accumulators_.release(group, entry); }};
  }

  Builder& b_;
  const ir::Aggregate& aggregate_;
  KeyedTable groups_;
  std::optional<StoredCount> counts_;
  Accumulators accumulators_;
  KeyedRows rows_;
};

}  // namespace

void aggregateChanges(StageBuilder& stage, const ir::Node& node, const Row& row) {
  const auto groups = std::make_shared<ChangingGroups>(stage, node, *node.as<ir::Aggregate>());
  groups->consume(row);
  stage.atEndOfRun([groups] { groups->endRun(); });
}

}  // namespace headrace::codegen
