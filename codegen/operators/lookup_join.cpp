// Looks each change up in a table, where the change is: there is no exchange and no state, so rows keep their
// order and their kinds.
//
// The table's rows are in an rt::LookupCache, as a list for each key. A function of its own, with the table's
// reader and computed columns, fills that: once with the whole table, or with one key when a row misses it.
//   left, table (a,x) (a,y)    in: +I(a)            -D(b)
//                             out: +I(a,x) +I(a,y)  -D(b,NULL)
#include "codegen/expression.h"
#include "codegen/operators/join_rows.h"
#include "codegen/operators/operators.h"
#include "derived/intrinsics.h"
#include "ir/keys.h"
#include "ir/typing.h"

namespace headrace::codegen {
namespace {

class CachedTable {
 public:
  CachedTable(StageBuilder& stage, const ir::Node& node, const ir::LookupJoin& join)
      : b_(stage.b),
        join_(join),
        schema_(join.schema()),
        keys_(ir::keyColumns(join.keys, 1)),
        others_(otherColumns(schema_.size(), keys_)),
        keyTypes_(joinKeyTypes(join.keys, node.input().schema, schema_)),
        byKey_(0, keyTypes_),
        list_(byKey_.layout),
        members_(0, typesOf(schema_, others_), StoredList::memberStart()) {}

  /// Takes the exit for keys that can have no partner.
  Datums keysOf(const Row& row, int side, const Exit& noPartner) const {
    Datums keys = row.select(ir::keyColumns(join_.keys, side));
    for (size_t key = 0; key < keys.size(); ++key) {
      if (!join_.keys[key].nullsMatch) noPartner.when(keys[key].isNull(b_));
      keys[key] = keys[key].as(b_, keyTypes_[key]);
    }
    return keys;
  }

  void add(Ptr cache, const Row& row) const {
    b_.block([&](const Exit& unwanted) {
      const Datums keys = keysOf(row, 1, unwanted);
      const Int64 hash = hashOf(b_, keys);
      unwanted.when(!runtime::wantsRow(b_, cache, hash));
      const KeyedTable::Entry key = byKey_.findOrInsert(runtime::cachedRows(b_, cache), hash, keys);
      list_.append(key.group, key.data, members_.append(key.group, row.select(others_)).offset);
    });
  }

  /// The first of a key's rows, or zero. `fetch` is for a key that a cache by key does not know yet.
  Int32 find(Ptr cache, const Datums& keys, absl::FunctionRef<void(Int64 hash)> fetch) const {
    const Ptr group = runtime::cachedRows(b_, cache);
    const Int64 hash = hashOf(b_, keys);
    const Variable<Int32> first(b_.int32(0));
    b_.block([&](const Exit& known) {
      byKey_.ifFound(group, hash, keys, [&](const KeyedTable::Entry& key) {
        first.set(list_.first(key.data));
        known.now();
      });
      known.when(runtime::isWhole(b_, cache));
      fetch(hash);
      first.set(list_.first(byKey_.findOrInsert(group, hash, keys).data));
    });
    return first.get();
  }

  Datums columnsOf(Ptr group, Ptr member, const Datums& keys) const {
    Row row{Datums(schema_.size()), {}};
    row.place(keys_, keys);
    row.place(others_, members_.keysOf(group, member));
    for (size_t column = 0; column < schema_.size(); ++column)
      row.columns[column] = row.columns[column].as(b_, schema_[column].type);
    return row.columns;
  }

 private:
  Builder& b_;
  const ir::LookupJoin& join_;
  ir::Schema schema_;
  std::vector<int> keys_;
  std::vector<int> others_;
  Types keyTypes_;
  KeyedTable byKey_;
  StoredList list_;
  KeyedTable members_;
};

void fetch(StageBuilder& stage, const ir::Node& node, Ptr cache, const Row& row, Int64 hash) {
  Builder& b = stage.b;
  for (const ir::Join::Key& key : ir::storedKeys(*node.as<ir::LookupJoin>())) {
    const ir::ExprPtr value = ir::makeColumn(node.input().schema, key.columns[0], node.location);
    const Datum text =
        Evaluator(stage, row.columns).evaluate(*ir::cast(value, ir::Type::string(), node.location));
    runtime::addToLookupKey(b, cache, text.payload().front().data(), *text.payload().front().size);
  }
  b.ifThen(!runtime::fetchKey(b, cache, stage.context, hash), [&] { stage.fail(node.location); });
}

}  // namespace

void fillLookup(StageBuilder& stage, const ir::Node& node) {
  const ir::LookupJoin& join = *node.as<ir::LookupJoin>();
  const CachedTable table(stage, node, join);
  const Ptr cache = runtime::lookupCache(stage.b, stage.frame, stage.b.int32(0));
  forEachScannedRow(stage, join.scan, [&](const Row& row) {
    table.add(cache, {Evaluator(stage, row.columns).evaluate(join.table.values), row.kind});
  });
}

void consume(StageBuilder& stage, const ir::Node& node, const ir::LookupJoin& join, const Row& row) {
  Builder& b = stage.b;
  const CachedTable table(stage, node, join);
  const Ptr cache = runtime::lookupCache(b, stage.frame, b.int32(stage.lookupNumber(node)));
  const Ptr group = runtime::cachedRows(b, cache);
  const Variable<Int32> next(b.int32(0));
  b.block([&](const Exit& noPartner) {
    next.set(table.find(cache, table.keysOf(row, 0, noPartner),
                        [&](Int64 hash) { fetch(stage, node, cache, row, hash); }));
  });

  // One turn for each of the key's rows, and in an outer join one more if none was a partner.
  const Variable<Bool> lacksPartner(b.boolean(join.outer));
  b.loop([&](const Exit& done) {
    const Bool pads = equal(next.get(), 0);
    done.when(pads & !lacksPartner.get());
    std::vector<DatumVariable> found;
    for (const ir::Field& column : std::span(node.schema).subspan(row.columns.size()))
      found.emplace_back(b, column.type);
    b.block([&](const Exit& noPartner) {
      b.ifThen(!pads, [&] {
        const Ptr member = runtime::writeEntry(b, group, next.get());
        next.set(runtime::nextMember(b, member));
        const Datums pair =
            joined(0, row.columns, table.columnsOf(group, member, row.select(ir::keyColumns(join.keys, 0))));
        if (join.condition) Evaluator(stage, pair).require(*join.condition, noPartner);
        for (size_t column = 0; column < found.size(); ++column)
          found[column].set(pair[row.columns.size() + column]);
      });
      lacksPartner.set(b.boolean(false));
      Datums columns = row.columns;
      for (const DatumVariable& column : found) columns.push_back(column.get());
      stage.emit(node, {columns, row.kind});
    });
  });
}

}  // namespace headrace::codegen
