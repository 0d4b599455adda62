// A join of rows whose times are close. Input and output: insert-only. A row looks up the other side's stored
// rows within its interval, and is then stored until the watermark has passed the last time that a partner
// may have. An outer join emits it then if it has had none.
//
// State: for each key and side, the rows in the order of their times, and one alarm for the earliest.
//
// As in Flink, a row behind the watermark still meets the partners that are left.
//   left join, partners 0 to 5 later    in: left(1) left(4) right(8) watermark(7)    out: (4,8) (1,NULL)
#include <algorithm>
#include <memory>

#include "codegen/expression.h"
#include "codegen/operators/join_rows.h"
#include "codegen/operators/operators.h"
#include "codegen/operators/packed_row.h"
#include "codegen/timers.h"

namespace headrace::codegen {
namespace {

Datum bigint(Int64 value) { return Datum::of(TypeKind::BigInt, value); }

/// The stored rows of one input.
struct Side {
  Side(const ir::Schema& schema, std::vector<int> keyColumns, const Types& keyTypes, const Timers& timers,
       bool outer)
      : keys(std::move(keyColumns)),
        others(otherColumns(schema.size(), keys)),
        byKey(0, keyTypes),
        arrivals(byKey.layout),
        alarm(byKey.layout, timers),
        byTime(byKey.layout),
        time(byTime.payload),
        row(byTime.payload, typesOf(schema, others)) {
    if (outer) matched = byTime.payload.add(1);
  }

  std::vector<int> keys;
  std::vector<int> others;
  KeyedTable byKey;
  StoredCount arrivals;
  Alarm alarm;
  StoredMap byTime;
  StoredCount time;
  StoredRow row;
  std::optional<int64_t> matched;  // where its flag is, if unmatched rows are emitted
};

class IntervalJoiner {
 public:
  IntervalJoiner(StageBuilder& stage, const ir::Node& node, const ir::IntervalJoin& interval)
      : stage_(stage),
        b_(stage.b),
        node_(node),
        interval_(interval),
        join_(interval.join),
        timers_(stage, node),
        keyTypes_(joinKeyTypes(node, join_)),
        sides_{makeSide(0), makeSide(1)} {
    stage.addStateTable();
    // A padded row comes a millisecond after its interval.
    timers_.holdBack(std::max({reach(0), reach(1), int64_t{0}}) +
                     (join_.kind == ir::Join::Kind::Inner ? 0 : 1));
  }

  const Timers& timers() const { return timers_; }

  void consume(int side, const Row& row) const {
    const bool byEvents = timers_.clock() == ir::Clock::Event;
    Datums keys = row.select(sides_[side].keys);
    const Bool hasTime = byEvents ? !row.columns[interval_.times[side]].isNull(b_) : b_.boolean(true);
    const Bool canMatch = hasTime & convertKeys(b_, join_, keyTypes_, keys);
    const Int64 hash = row.hash.value_or(b_.int64(0));
    const Int64 time = timers_.timeOf(row.columns, interval_.times[side]);

    const Variable<Bool> matched(b_.boolean(false));
    b_.ifThen(canMatch, [&] {
      if (byEvents) timers_.countIfLate(time + 1, rt::LateRows::Effect::MissedPartners);
      sides_[1 - side].byKey.ifFound(
          stage_.keyGroup(hash, 1 - side), hash, keys,
          [&](const KeyedTable::Entry& partners) { meet(side, row, time, partners, matched); });
    });
    const Bool awaits = byEvents ? !timers_.hasPassed(time + reach(side)) : b_.boolean(reach(side) > 0);
    b_.ifElse(
        canMatch & awaits, [&] { store(side, row, time, keys, matched.get()); },
        [&] {
          if (sides_[side].matched) b_.ifThen(!matched.get(), [&] { emitPadded(side, row.columns); });
        });
  }

  void fire(const Timer& timer) const {
    b_.ifElse(equal(timer.side, 0), [&] { expire(0, timer); }, [&] { expire(1, timer); });
  }

 private:
  Side makeSide(int side) const {
    return {node_.inputs[side]->schema, join_.keyColumns(side), keyTypes_, timers_,
            join_.keep(side) != ir::Join::Keep::None};
  }

  /// How much later than a row of this side its partner may be.
  int64_t reach(int side) const { return side == 0 ? interval_.most : -interval_.least; }

  Datums load(int side, const KeyedTable::Entry& key, Ptr stored) const {
    const Side& own = sides_[side];
    const ir::Schema& schema = node_.inputs[side]->schema;
    Row row{Datums(schema.size()), {}};
    row.place(own.keys, own.byKey.keysOf(key.group, key.data));
    row.place(own.others, own.row.load(key.group, stored));
    for (size_t column = 0; column < schema.size(); ++column)
      row.columns[column] = row.columns[column].as(b_, schema[column].type);
    return row.columns;
  }

  void meet(int side, const Row& row, Int64 time, const KeyedTable::Entry& partners,
            const Variable<Bool>& matched) const {
    const Side& other = sides_[1 - side];
    const Int64 first = other.byTime.rank(partners.group, partners.data,
                                          SortKey(stage_, {}).add(bigint(time - reach(1 - side))));
    b_.block([&](const Exit& done) {
      b_.forRange(first, other.byTime.size(partners.data), [&](Int64 rank) {
        const Ptr partner = other.byTime.at(partners.group, partners.data, rank);
        done.when(time + reach(side) < other.time.load(partner));
        b_.block([&](const Exit& next) {
          const Datums pair = joined(side, row.columns, load(1 - side, partners, partner));
          if (join_.condition) Evaluator(stage_, pair).require(*join_.condition, next);
          matched.set(b_.boolean(true));
          if (other.matched) b_.store(b_.boolean(true), partner + *other.matched);
          stage_.emitOutOfLine(node_, {pair, row.kind});
        });
      });
    });
  }

  void store(int side, const Row& row, Int64 time, const Datums& keys, Bool matched) const {
    const Side& own = sides_[side];
    const Int64 hash = row.hash.value_or(b_.int64(0));
    const KeyedTable::Entry entry = own.byKey.findOrInsert(stage_.keyGroup(hash, side), hash, keys);
    SortKey key(stage_, Datums{bigint(time)});
    key.add(bigint(time)).add(bigint(own.arrivals.add(entry.data, b_.int64(1))));
    const Ptr stored =
        own.byTime.insert(entry.group, entry.data, own.byTime.rank(entry.group, entry.data, key), key);
    own.time.store(stored, time);
    own.row.store(entry.group, stored, row.select(own.others));
    if (own.matched) b_.store(matched, stored + *own.matched);
    own.alarm.ringBy(time + (reach(side) + 1), entry, side);
  }

  void expire(int side, const Timer& timer) const {
    const Side& own = sides_[side];
    const KeyedTable::Entry& entry = timer.entry;
    b_.ifThen(own.alarm.rings(timer), [&] {
      b_.loop([&](const Exit& done) {
        done.when(equal(own.byTime.size(entry.data), 0));
        const Ptr earliest = own.byTime.at(entry.group, entry.data, b_.int64(0));
        const Int64 deadline = own.time.load(earliest) + (reach(side) + 1);
        // Rows that give nothing need not go in the order of their times.
        b_.ifThen(own.matched ? timer.time < deadline : !timers_.hasPassed(deadline), [&] {
          own.alarm.ringBy(deadline, entry, side);
          done.now();
        });
        if (own.matched)
          b_.ifThen(!b_.load<Bool>(earliest + *own.matched),
                    [&] { emitPadded(side, load(side, entry, earliest)); });
        own.row.release(entry.group, earliest);
        own.byTime.erase(entry.group, entry.data, b_.int64(0));
      });
    });
    b_.ifThen(own.alarm.isClear(entry.data), [&] { own.byKey.erase(entry); });
  }

  void emitPadded(int side, const Datums& columns) const {
    stage_.emitOutOfLine(node_, {padded(b_, node_, side, columns), rowKind(b_, rt::RowKind::Insert)});
  }

  StageBuilder& stage_;
  Builder& b_;
  const ir::Node& node_;
  const ir::IntervalJoin& interval_;
  const ir::Join& join_;
  Timers timers_;
  Types keyTypes_;
  Side sides_[2];
};

}  // namespace

void produce(StageBuilder& stage, const ir::Node& node, const ir::IntervalJoin& join) {
  const auto joiner = std::make_shared<IntervalJoiner>(stage, node, join);
  const ir::Node* exchanges[] = {node.inputs[0].get(), node.inputs[1].get()};
  forEachPackedRow(stage, exchanges, [&](int side, const Row& row) { joiner->consume(side, row); });
  joiner->timers().onFire([joiner](const Timer& timer) { joiner->fire(timer); });
}

}  // namespace headrace::codegen
