// Every kind of join, as one symmetric hash join: a row looks for its partners among the stored rows of the
// other side, and is then stored itself.
//
// State: the rows of each side until the other side has ended; a side that is read later is never stored.
// A row with a NULL key has no partner, and is not stored either.
//
// Besides pairs, a join may emit what it has to say of a single row, its verdict: the padded row of an outer
// join, the row of a semi or anti join, or the row with its mark. Emit::Changes gives a verdict at once, and
// replaces it when the row's first partner comes or its last one goes. Emit::Final waits until it is certain.
// So does Emit::Windows, which frees a window's rows when it closes and drops those that come later.
//   left join    in: left +I(a)   right +I(x)           right -D(x)
//               out: +I(a,NULL)   -D(a,NULL) +I(a,x)    -D(a,x) +I(a,NULL)
#include <memory>

#include "codegen/expression.h"
#include "codegen/operators/join_rows.h"
#include "codegen/operators/join_side.h"
#include "codegen/operators/operators.h"
#include "codegen/operators/packed_row.h"
#include "codegen/operators/window_bounds.h"
#include "derived/intrinsics.h"

namespace headrace::codegen {
namespace {

using Emit = ir::Join::Emit;
using Keep = ir::Join::Keep;
using rt::RowKind;

class HashJoin {
 public:
  HashJoin(StageBuilder& stage, const ir::Node& node, const ir::Join& join)
      : stage_(stage),
        b_(stage.b),
        node_(node),
        join_(join),
        keyTypes_(joinKeyTypes(node, join)),
        sides_{{stage, node, 0, keyTypes_}, {stage, node, 1, keyTypes_}} {
    stage.addStateTable();
    stage.addStateTable();
    if (join.emit == Emit::Windows) windows.emplace(stage, node);
  }

  std::optional<WindowKeys> windows;

  void consume(int side, const Row& given) const {
    Datums keys = given.select(join_.keyColumns(side));
    const Bool canMatch = convertKeys(b_, join_, keyTypes_, keys);
    const Int64 hash = given.hash.value_or(b_.int64(0));
    const Int64 weight = node_.inputs[side]->changes.retracts() ? weightOf(given.kind) : b_.int64(1);
    const Bool stored =
        windows ? canMatch : canMatch & !runtime::inputHasEnded(b_, stage_.frame, b_.int32(1 - side));

    for (const JoinSide& each : sides_) each.expire(hash);
    const Row row = sides_[side].asStored(given, hash, keys);

    const Variable<Int64> matches(b_.int64(0));
    b_.ifThen(canMatch, [&] {
      sides_[1 - side].byKey().ifFound(
          stage_.keyGroup(hash, 1 - side), hash, keys,
          [&](const KeyedTable::Entry& partners) { meet(side, row, weight, keys, partners, matches); });
    });
    b_.ifThen(b_.boolean(join_.emit == Emit::Changes) | !stored,
              [&] { emitVerdict(side, row.columns, !equal(matches.get(), 0), row.kind); });
    b_.ifThen(stored, [&] {
      const KeyedTable::Entry key = sides_[side].change(row, hash, keys, weight, matches.get());
      if (windows) b_.ifThen(key.isNew, [&] { windows->await(key, keys, side); });
    });
  }

  /// The verdicts of the stored rows of a side, now that the other has ended.
  void drain() const {
    for (const int side : {0, 1}) {
      if (join_.keep(side) == Keep::None) continue;
      b_.ifThen(equal(runtime::drainedSide(b_, stage_.frame), side), [&] {
        stage_.forEachArrival(stage_.drainedGroup(), [&](Ptr group, Int32 offset) {
          emitVerdicts(side, group, runtime::writeEntry(b_, group, offset));
        });
      });
    }
  }

  void closeWindow(const Timer& timer) const {
    for (const int side : {0, 1}) {
      b_.ifThen(equal(timer.side, side), [&] {
        if (join_.keep(side) != Keep::None) emitVerdicts(side, timer.entry.group, timer.entry.data);
        sides_[side].erase(timer.entry);
      });
    }
  }

 private:
  void emitVerdicts(int side, Ptr group, Ptr key) const {
    const JoinSide& stored = sides_[side];
    stored.forEach(
        group, key, stored.byKey().keysOf(group, key),
        [&](const JoinSide::Member& member, const Exit& /*stop*/) {
          const Bool matched = !equal(stored.matches().load(stored.matchesAt(key, member.data)), 0);
          repeat(member.copies,
                 [&] { emitVerdict(side, member.columns, matched, rowKind(b_, RowKind::Insert)); });
        });
  }

  // Goes over the other side's rows of the same key, unless their count says all that is needed.
  void meet(int side, const Row& row, Int64 weight, const Datums& keys, const KeyedTable::Entry& partners,
            const Variable<Int64>& matches) const {
    const JoinSide& other = sides_[1 - side];
    const bool countsForOther = join_.keep(1 - side) != Keep::None;
    // Whether this is the first partner to come, or the last to go, of a row whose verdict is out.
    const auto turnsVerdict = [&](Ptr counted) {
      if (!countsForOther) return b_.boolean(false);
      const Int64 count = other.matches().add(counted, weight);
      return join_.emit == Emit::Changes ? equal(count, 0) | equal(count, weight) : b_.boolean(false);
    };
    Bool turns = join_.condition ? b_.boolean(false) : turnsVerdict(partners.data);
    if (!join_.condition) matches.set(other.rowCount(partners.data));

    b_.ifThen(b_.boolean(join_.pairs() || join_.condition) | turns, [&] {
      other.forEach(
          partners.group, partners.data, keys, [&](const JoinSide::Member& partner, const Exit& stop) {
            b_.block([&](const Exit& next) {
              const Datums pair = joined(side, row.columns, partner.columns);
              if (join_.condition) {
                Evaluator(stage_, pair).require(*join_.condition, next);
                matches.set(matches.get() + partner.copies);
                turns = turnsVerdict(partner.data);
                if (!join_.pairs() && !countsForOther && !node_.inputs[1 - side]->changes.retracts())
                  stop.now();
              }
              repeat(partner.copies, [&] {
                b_.ifThen(turns, [&] {
                  emitVerdict(1 - side, partner.columns, weight < 0, rowKind(b_, RowKind::Delete));
                });
                if (join_.pairs()) stage_.emitOutOfLine(node_, {pair, row.kind});
                b_.ifThen(turns, [&] {
                  emitVerdict(1 - side, partner.columns, !(weight < 0), rowKind(b_, RowKind::Insert));
                });
              });
            });
          });
    });
  }

  void emitVerdict(int side, Datums columns, Bool matched, Int8 kind) const {
    const Keep keep = join_.keep(side);
    if (keep == Keep::None) return;
    if (keep == Keep::All) columns.push_back(Datum::of(TypeKind::Boolean, matched));
    if (join_.pairs()) columns = padded(b_, node_, side, columns);
    const Bool emits = keep == Keep::All ? b_.boolean(true) : equal(matched, keep == Keep::Matched);
    b_.ifThen(emits, [&] { stage_.emitOutOfLine(node_, {columns, kind}); });
  }

  void repeat(Int64 times, Builder::Body body) const {
    Builder::isConstant(times) ? body() : b_.forRange(b_.int64(0), times, [&](Int64 /*copy*/) { body(); });
  }

  StageBuilder& stage_;
  Builder& b_;
  const ir::Node& node_;
  const ir::Join& join_;
  Types keyTypes_;
  JoinSide sides_[2];
};

}  // namespace

void produce(StageBuilder& stage, const ir::Node& node, const ir::Join& join) {
  const auto hashJoin = std::make_shared<HashJoin>(stage, node, join);
  const ir::Node* exchanges[] = {node.inputs[0].get(), node.inputs[1].get()};
  forEachPackedRow(stage, exchanges, [&](int side, const Row& row) {
    const auto consume = [&] { hashJoin->consume(side, row); };
    hashJoin->windows ? hashJoin->windows->ifOpen(row.select(join.keyColumns(side)), consume) : consume();
  });
  if (hashJoin->windows)
    hashJoin->windows->onClose([hashJoin](const Timer& timer) { hashJoin->closeWindow(timer); });
  if (join.emit == Emit::Final && join.kind != ir::Join::Kind::Inner) {
    stage.atEndOfInput(rt::StageSpec::Drain::Arrivals, [hashJoin] { hashJoin->drain(); });
  }
}

}  // namespace headrace::codegen
