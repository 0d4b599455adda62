// Joins each left row with the version of its key that held at the row's event time.
//
// A left row waits until the watermark reaches it, since only then are all the versions up to its time known.
// As in Flink, one that is late is not dropped: it meets whichever versions are left. A right +I or +U is a
// version from its own time on, a -D ends one, and a -U says nothing.
//
// State: the waiting rows, and each key's versions. A version is freed once the watermark has reached the
// next.
//    in: right +I(a,x)@1  left +I(a)@5  right +U(a,y)@4 +U(a,z)@6  watermark 7
//   out:                                                           +I(a,y)
#include <memory>

#include "codegen/expression.h"
#include "codegen/operators/join_rows.h"
#include "codegen/operators/operators.h"
#include "codegen/operators/packed_row.h"
#include "codegen/timeline.h"
#include "codegen/timers.h"
#include "derived/intrinsics.h"

namespace headrace::codegen {
namespace {

using rt::RowKind;

// A key's versions may expire, and an entry with a timer may not. So each key has two entries.
class VersionedJoin {
 public:
  VersionedJoin(StageBuilder& stage, const ir::Node& node, const ir::TemporalJoin& join)
      : timers(stage, node),
        stage_(stage),
        b_(stage.b),
        node_(node),
        join_(join),
        keyTypes_(keyTypes()),
        due_(stage.addStateTable(), keyTypes_),
        alarm_(due_.layout, timers),
        waiting_(stage, due_.layout, node.inputs[0]->schema, ir::keyColumns(join.keys, 0)),
        histories_(stage.addStateTable(), keyTypes_),
        versions_(stage, histories_.layout, node.inputs[1]->schema, ir::keyColumns(join.keys, 1)) {
    histories_.expireAfter(stage, join.ttl, [this](const KeyedTable::Entry& history) {
      versions_.eraseFirst(history, versions_.size(history));
    });
  }

  Timers timers;

  void consume(int side, const Row& row) const {
    Datums keys = row.select(ir::keyColumns(join_.keys, side));
    const Int64 hash = row.hash.value_or(b_.int64(0));
    b_.block([&](const Exit& ignored) {
      for (size_t key = 0; key < keys.size(); ++key) {
        if (!join_.keys[key].nullsMatch && (side == 1 || !join_.outer)) ignored.when(keys[key].isNull(b_));
        keys[key] = keys[key].as(b_, keyTypes_[key]);
      }
      if (side == 1) ignored.when(equal(row.kind, RowKind::UpdateBefore));
      side == 0 ? wait(row, hash, keys) : addVersion(row, hash, keys);
    });
  }

  void fire(const Timer& timer) const {
    const KeyedTable::Entry& due = timer.entry;
    b_.ifThen(alarm_.rings(timer), [&] {
      const Datums keys = due_.keysOf(due.group, due.data);
      const Int64 ready = waiting_.countUpTo(due, timers.watermark());
      b_.forRange(b_.int64(0), ready, [&](Int64 rank) {
        emit(due, waiting_.load(due, rank, keys), waiting_.timeAt(due, rank), keys);
      });
      waiting_.eraseFirst(due, ready);
      b_.ifThen(b_.int64(0) < waiting_.size(due),
                [&] { alarm_.ringBy(waiting_.timeAt(due, b_.int64(0)), due); });
      histories_.ifFound(due.group, due.hash, keys,
                         [&](const KeyedTable::Entry& history) { trim(history, due, keys); });
    });
    b_.ifThen(alarm_.isClear(due.data), [&] { due_.erase(due); });
  }

 private:
  // A left row with a NULL key waits like any other.
  Types keyTypes() const {
    std::vector<ir::Join::Key> keys = join_.keys;
    for (ir::Join::Key& key : keys) key.nullsMatch = true;
    return joinKeyTypes(keys, node_.inputs[0]->schema, node_.inputs[1]->schema);
  }

  void wait(const Row& row, Int64 hash, const Datums& keys) const {
    const KeyedTable::Entry due = due_.findOrInsert(stage_.keyGroup(hash), hash, keys);
    const Int64 time = timers.timeOf(row.columns, join_.times[0]);
    waiting_.add(due, time, row);
    alarm_.ringBy(time, due);
    b_.ifThen(time < timers.watermark(), [&] { countIfVersionIsGone(due, time, keys); }, Builder::Odds::Rare);
    // As in Flink, a row on either side keeps its key's versions alive.
    if (join_.ttl > 0)
      histories_.ifFound(due.group, hash, keys,
                         [&](const KeyedTable::Entry& history) { histories_.noteWrite(history); });
  }

  void countIfVersionIsGone(const KeyedTable::Entry& due, Int64 time, const Datums& keys) const {
    b_.block([&](const Exit& kept) {
      histories_.ifFound(due.group, due.hash, keys, [&](const KeyedTable::Entry& history) {
        kept.when(!equal(versions_.countUpTo(history, time), 0));
      });
      timers.countIfLate(time + 1, rt::LateRows::Effect::MissedPartners);
    });
  }

  void addVersion(const Row& row, Int64 hash, const Datums& keys) const {
    const KeyedTable::Entry history = histories_.findOrInsert(stage_.keyGroup(hash), hash, keys);
    histories_.noteWrite(history);
    const Variable<Int64> time(millisOf(row.columns[join_.times[1]]));
    if (node_.inputs[1]->changes.upserts) {
      // A deletion by key may have no time of its own. It then follows all that is known.
      b_.ifThen(equal(time.get(), 0) & equal(row.kind, RowKind::Delete) & !history.isNew, [&] {
        const Int64 last = versions_.timeAt(history, versions_.size(history) - 1);
        time.set(select(timers.hasPassed(last), timers.watermark(), last) + 1);
      });
    }
    versions_.add(history, time.get(), row);
    b_.ifThen((!history.isNew) | isRetraction(row.kind),
              [&] { alarm_.ringBy(time.get(), due_.findOrInsert(history.group, hash, keys)); });
  }

  void emit(const KeyedTable::Entry& due, Row row, Int64 time, const Datums& keys) const {
    std::vector<DatumVariable> partner;
    for (const ir::Field& column : std::span(node_.schema).subspan(row.columns.size()))
      partner.emplace_back(b_, column.type);
    const Variable<Bool> emits(b_.boolean(join_.outer));
    b_.block([&](const Exit& noPartner) {
      histories_.ifFound(due.group, due.hash, keys, [&](const KeyedTable::Entry& history) {
        const Int64 begun = versions_.countUpTo(history, time);
        noPartner.when(equal(begun, 0));
        const Row version = versions_.load(history, begun - 1, keys);
        noPartner.when(isRetraction(version.kind));
        const Datums pair = joined(0, row.columns, version.columns);
        if (join_.condition) Evaluator(stage_, pair).require(*join_.condition, noPartner);
        for (size_t column = 0; column < partner.size(); ++column)
          partner[column].set(version.columns[column]);
        emits.set(b_.boolean(true));
      });
    });
    for (const DatumVariable& column : partner) row.columns.push_back(column.get());
    if (!node_.changes.retracts()) row.kind = rowKind(b_, RowKind::Insert);
    b_.ifThen(emits.get(), [&] { stage_.emit(node_, row); });
  }

  // Frees the versions that have ended, and sets the alarm for when the next one will have.
  void trim(const KeyedTable::Entry& history, const KeyedTable::Entry& due, const Datums& keys) const {
    const Int64 begun = versions_.countUpTo(history, timers.watermark());
    b_.ifThen(begun < versions_.size(history), [&] { alarm_.ringBy(versions_.timeAt(history, begun), due); });
    b_.ifThen(b_.int64(0) < begun, [&] {
      versions_.eraseFirst(history,
                           begun - toInt64(!isRetraction(versions_.load(history, begun - 1, keys).kind)));
    });
    b_.ifThen(equal(versions_.size(history), 0), [&] { histories_.erase(history); });
  }

  StageBuilder& stage_;
  Builder& b_;
  const ir::Node& node_;
  const ir::TemporalJoin& join_;
  Types keyTypes_;
  KeyedTable due_;
  Alarm alarm_;
  TimedRows waiting_;
  KeyedTable histories_;
  TimedRows versions_;
};

}  // namespace

void produce(StageBuilder& stage, const ir::Node& node, const ir::TemporalJoin& join) {
  const auto versioned = std::make_shared<VersionedJoin>(stage, node, join);
  const ir::Node* exchanges[] = {node.inputs[0].get(), node.inputs[1].get()};
  forEachPackedRow(stage, exchanges, [&](int side, const Row& row) { versioned->consume(side, row); });
  versioned->timers.onFire([versioned](const Timer& timer) { versioned->fire(timer); });
}

}  // namespace headrace::codegen
