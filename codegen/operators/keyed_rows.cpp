#include "codegen/operators/keyed_rows.h"

#include <utility>

namespace headrace::codegen {

using rt::RowKind;

KeyedRows::KeyedRows(StageBuilder& stage, const ir::Node& node, KeyedTable& table, const ir::Ttl& ttl,
                     bool merges, Contents contents)
    : stage_(stage),
      b_(stage.b),
      node_(node),
      table_(table),
      contents_(std::move(contents)),
      repeats_(ttl > 0 && node.changes.updates) {
  if (merges) merging_.emplace(stage, table, contents_.types);
  table.expireAfter(stage, ttl,
                    [this](const KeyedTable::Entry& entry) { contents_.release(entry.group, entry.data); });
}

void KeyedRows::change(const Datums& keys, std::optional<Int64> knownHash,
                       absl::FunctionRef<void(const KeyedTable::Entry&)> update) const {
  const Int64 hash = knownHash ? *knownHash : hashOf(b_, keys);
  const KeyedTable::Entry entry = table_.findOrInsert(stage_.keyGroup(hash), hash, keys);
  table_.noteWrite(entry);
  if (merging_) {
    merging_->touched.touch(entry, [&](const KeyedTable::Entry& /*entry*/, Ptr scratch, Ptr note) {
      merging_->existed.store(note, toInt64(!entry.isNew));
      b_.ifThen(!entry.isNew,
                [&] { merging_->before.store(scratch, note, contents_.values(entry.group, entry.data)); });
    });
    return update(entry);
  }
  const Datums before =
      valuesIf(!entry.isNew, [&] { return detach(stage_, contents_.values(entry.group, entry.data)); });
  update(entry);
  emit(entry, keys, !entry.isNew, before);
}

void KeyedRows::emitMerged() const {
  if (!merging_) return;
  merging_->touched.forEach([&](const KeyedTable::Entry& entry, Ptr scratch, Ptr note) {
    emit(entry, table_.keysOf(entry.group, entry.data), !equal(merging_->existed.load(note), 0),
         merging_->before.load(scratch, note));
  });
}

void KeyedRows::emit(const KeyedTable::Entry& entry, const Datums& keys, Bool existed,
                     const Datums& before) const {
  const Bool exists = contents_.exists(entry.data);
  const Datums after = valuesIf(exists, [&] { return contents_.values(entry.group, entry.data); });

  // Change 0 retracts `before`, and change 1 adds `after`.
  b_.ifThen(b_.boolean(repeats_) | (!existed) | (!exists) | (!same(b_, before, after)), [&] {
    const Int8 retract = select(exists, rowKind(b_, RowKind::UpdateBefore), rowKind(b_, RowKind::Delete));
    const Int8 add = select(existed, rowKind(b_, RowKind::UpdateAfter), rowKind(b_, RowKind::Insert));
    const Bool retracts = node_.changes.upserts ? existed & !exists : existed;
    b_.forRange(toInt64(!retracts), toInt64(exists) + 1, [&](Int64 change) {
      const Bool first = equal(change, 0);
      Datums values;
      for (size_t index = 0; index < after.size(); ++index)
        values.push_back(select(first, before[index], after[index]));
      Row row{Datums(node_.schema.size()), select(first, retract, add)};
      row.place(contents_.keyColumns, keys);
      row.place(otherColumns(node_.schema.size(), contents_.keyColumns), values);
      stage_.emit(node_, row);
    });
  });
  b_.ifThen(!exists, [&] {
    contents_.release(entry.group, entry.data);
    table_.erase(entry);
  });
}

Datums KeyedRows::valuesIf(Bool condition, absl::FunctionRef<Datums()> compute) const {
  std::vector<DatumVariable> variables;
  for (const ir::Type& type : contents_.types) variables.emplace_back(b_, type);
  b_.ifThen(condition, [&] {
    const Datums computed = compute();
    for (size_t index = 0; index < computed.size(); ++index) variables[index].set(computed[index]);
  });
  Datums values;
  for (const DatumVariable& variable : variables) values.push_back(variable.get());
  return values;
}

}  // namespace headrace::codegen
