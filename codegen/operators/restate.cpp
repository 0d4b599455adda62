// Gives the table that its input describes as other kinds of change.
//
// Normalize takes upserts, or change events that may be repeated, and emits a full changelog.
// State: the row of each key, until it is deleted.
//    in: +U(a,1) +U(a,1) +U(a,2)         -D(a,NULL) -D(a,NULL)
//   out: +I(a,1)         -U(a,1) +U(a,2) -D(a,2)
//
// Materialize takes any changelog, and emits the newest row of each key as upserts.
// State: all the rows of each key, until they are retracted.
//    in: +I(a,1) +I(a,2) -D(a,1) +I(a,3) -D(a,3) -D(a,2)
//   out: +I(a,1) +U(a,2)         +U(a,3) +U(a,2) -D(a,2)
//
// Upsert keeps nothing. It drops each -U, or makes it a -D where the +U of its key may not follow.
#include <memory>

#include "codegen/operators/keyed_rows.h"
#include "codegen/operators/operators.h"
#include "derived/intrinsics.h"
#include "ir/keys.h"

namespace headrace::codegen {
namespace {

using rt::RowKind;

class Normalizer {
 public:
  Normalizer(StageBuilder& stage, const ir::Node& node, const ir::Restate& restate)
      : b_(stage.b),
        keys_(restate.keys),
        others_(otherColumns(node.schema.size(), keys_)),
        latest_(stage.addStateTable(), typesOf(node.schema, keys_)),
        row_(latest_.layout, typesOf(node.schema, others_)),
        exists_(latest_.layout),
        rows_(stage, node, latest_, restate.ttl, restate.merges,
              {.types = typesOf(node.schema, others_),
               .keyColumns = keys_,
               .exists = [this](Ptr entry) { return !equal(exists_.load(entry), 0); },
               .values = [this](Ptr group, Ptr entry) { return row_.load(group, entry); },
               .release = [this](Ptr group, Ptr entry) { row_.release(group, entry); }}) {}

  void consume(const Row& row) const {
    b_.ifThen(!equal(row.kind, RowKind::UpdateBefore), [&] {
      rows_.change(row.select(keys_), row.hash, [&](const KeyedTable::Entry& entry) {
        row_.store(entry.group, entry.data, row.select(others_));
        exists_.store(entry.data, toInt64(!equal(row.kind, RowKind::Delete)));
      });
    });
  }

  void endRun() const { rows_.emitMerged(); }

 private:
  Builder& b_;
  std::vector<int> keys_;
  std::vector<int> others_;
  KeyedTable latest_;
  StoredRow row_;
  StoredCount exists_;
  KeyedRows rows_;
};

/// The rows of a key are in a list, from the oldest, and in a table of their own, so that a retraction does
/// not search the list. There a row is known by the input's own key if it has one, since a value such as
/// NOW() differs between a row and its retraction.
class Materializer {
 public:
  Materializer(StageBuilder& stage, const ir::Node& node, const ir::Restate& restate)
      : b_(stage.b),
        keys_(restate.keys),
        others_(otherColumns(node.schema.size(), keys_)),
        identity_(node.input().keys.empty() ? others_ : node.input().keys.front().columns),
        byKey_(stage.addStateTable(), typesOf(node.schema, keys_)),
        list_(byKey_.layout),
        members_(stage.addStateTable(), memberKeyTypes(node), StoredList::memberStart()),
        row_(members_.layout, node.input().keys.empty() ? Types() : typesOf(node.schema, others_)),
        copies_(members_.layout),
        isKeyed_(!node.input().keys.empty()),
        rows_(stage, node, byKey_, restate.ttl, restate.merges,
              {.types = typesOf(node.schema, others_),
               .keyColumns = keys_,
               .exists = [this](Ptr entry) { return !equal(list_.last(entry), 0); },
               .values = [this](Ptr group, Ptr entry) { return newest(group, entry); },
               .release = [this](Ptr group, Ptr entry) { removeAll(group, entry); }}) {}

  void consume(const Row& row) const {
    rows_.change(row.select(keys_), row.hash, [&](const KeyedTable::Entry& key) {
      Datums identity = row.select(identity_);
      identity.push_back(Datum::of(TypeKind::Int, key.offset));
      const KeyedTable::Entry member = members_.findOrInsert(key.group, hashOf(b_, identity), identity);
      b_.ifThen(member.isNew, [&] { list_.append(key.group, key.data, member.offset); });
      b_.ifThen(!isRetraction(row.kind), [&] {
        list_.remove(key.group, key.data, member.offset);
        list_.append(key.group, key.data, member.offset);
        if (isKeyed_) row_.store(key.group, member.data, row.select(others_));
      });
      b_.ifThen(copies_.add(member.data, weightOf(row.kind)) < 1, [&] { remove(key.data, member); });
    });
  }

  void endRun() const { rows_.emitMerged(); }

 private:
  Types memberKeyTypes(const ir::Node& node) const {
    Types types = typesOf(node.schema, identity_);
    types.push_back(ir::Type::integer().notNull());
    return types;
  }

  Datums newest(Ptr group, Ptr key) const {
    const Ptr member = runtime::writeEntry(b_, group, list_.last(key));
    if (isKeyed_) return row_.load(group, member);
    Datums values = members_.keysOf(group, member);
    values.pop_back();
    return values;
  }

  void remove(Ptr key, const KeyedTable::Entry& member) const {
    list_.remove(member.group, key, member.offset);
    row_.release(member.group, member.data);
    members_.erase(member);
  }

  void removeAll(Ptr group, Ptr key) const {
    b_.loop([&](const Exit& empty) {
      const Int32 offset = list_.first(key);
      empty.when(equal(offset, 0));
      const Int64 hash = hashOf(b_, members_.keysOf(group, runtime::writeEntry(b_, group, offset)));
      remove(key, members_.at(group, hash, offset));
    });
  }

  Builder& b_;
  std::vector<int> keys_;
  std::vector<int> others_;
  std::vector<int> identity_;
  KeyedTable byKey_;
  StoredList list_;
  KeyedTable members_;
  StoredRow row_;
  StoredCount copies_;
  bool isKeyed_;
  KeyedRows rows_;
};

template <class Keeper>
void keep(StageBuilder& stage, const ir::Node& node, const ir::Restate& restate, const Row& row) {
  const auto keeper = std::make_shared<Keeper>(stage, node, restate);
  keeper->consume(row);
  stage.atEndOfRun([keeper] { keeper->endRun(); });
}

}  // namespace

void consume(StageBuilder& stage, const ir::Node& node, const ir::Restate& restate, const Row& row) {
  if (restate.kind == ir::Restate::Kind::Normalize) return keep<Normalizer>(stage, node, restate, row);
  if (restate.kind == ir::Restate::Kind::Materialize) return keep<Materializer>(stage, node, restate, row);
  const Bool before = equal(row.kind, RowKind::UpdateBefore);
  if (ir::isUpsertKey(node.input(), restate.keys))
    return stage.b.ifThen(!before, [&] { stage.emit(node, {row.columns, row.kind}); });
  stage.emit(node, {row.columns, select(before, rowKind(stage.b, RowKind::Delete), row.kind)});
}

}  // namespace headrace::codegen
