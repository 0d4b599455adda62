#include "codegen/operators/join_side.h"

#include <algorithm>

#include "derived/intrinsics.h"

namespace headrace::codegen {
namespace {

// A counted member is keyed by its columns and then by the offset of its key's entry.
Types memberTypes(Types columns, bool counted) {
  if (counted) columns.push_back(ir::Type::integer().notNull());
  return columns;
}

std::vector<int> identifying(const ir::Node& input, const std::vector<int>& keys) {
  std::vector<int> columns = otherColumns(input.schema.size(), keys);
  if (!input.changes.retracts() || input.keys.empty()) return columns;
  std::erase_if(columns,
                [&](int column) { return std::ranges::count(input.keys.front().columns, column) == 0; });
  return columns;
}

std::vector<int> allBut(const ir::Node& input, std::vector<int> keys, const std::vector<int>& others) {
  keys.insert(keys.end(), others.begin(), others.end());
  return otherColumns(input.schema.size(), keys);
}

/// As rt::StateSpec::columns numbers them.
std::vector<int> amongBoth(std::vector<int> columns, const ir::Node& join, int side) {
  for (int& column : columns) column += side * static_cast<int>(join.inputs[0]->schema.size());
  return columns;
}

}  // namespace

JoinSide::JoinSide(StageBuilder& stage, const ir::Node& join, int side, const Types& keyTypes)
    : b_(stage.b),
      stage_(stage),
      join_(*join.as<ir::Join>()),
      input_(*join.inputs[side]),
      side_(side),
      others_(identifying(input_, join_.keyColumns(side))),
      described_(allBut(input_, join_.keyColumns(side), others_)),
      counted_(input_.changes.retracts() || others_.empty() || join_.ttl[side] > 0),
      byKey_(0, keyTypes),
      rows_(byKey_.layout),
      list_(byKey_.layout),
      members_(1, memberTypes(typesOf(input_.schema, others_), counted_), StoredList::memberStart(),
               counted_ ? std::vector<int>() : amongBoth(others_, join, side)),
      description_(members_.layout, typesOf(input_.schema, described_), amongBoth(described_, join, side)) {
  if (counted_) copies_.emplace(members_.layout);
  if (join_.keep(side) != ir::Join::Keep::None)
    matches_.emplace(join_.condition ? members_.layout : byKey_.layout);
  members_.expireAfter(stage, join_.ttl[side], [this](const KeyedTable::Entry& member) { forget(member); });
  // A counted member is found by the hash of all these.
  if (counted_) members_.layout.markColumns(amongBoth(others_, join, side), 0, 0);
  stage.mayRearrange(list_.describe(byKey_.layout, members_.layout));
}

void JoinSide::forget(const KeyedTable::Entry& member) const {
  const Int32 offset(members_.keysOf(member.group, member.data).back().parts.front().value);
  const Ptr key = runtime::writeEntry(b_, member.group, offset);
  list_.remove(member.group, key, member.offset);
  description_.release(member.group, member.data);
  b_.ifThen(equal(rows_.add(key, copies_->load(member.data) * -1), 0), [&] {
    const Int64 hash = hashOf(b_, byKey_.keysOf(member.group, key));
    byKey_.erase(byKey_.at(member.group, hash, offset));
  });
}

void JoinSide::forEach(Ptr group, Ptr keyEntry, const Datums& keys,
                       absl::FunctionRef<void(const Member&, const Exit&)> body) const {
  list_.forEach(group, keyEntry, [&](Ptr member, const Exit& stop) {
    Row row{Datums(input_.schema.size()), {}};
    row.place(join_.keyColumns(side_), keys);
    row.place(others_, members_.keysOf(group, member));
    row.place(described_, description_.load(group, member));
    for (size_t column = 0; column < row.columns.size(); ++column)
      row.columns[column] = row.columns[column].as(b_, input_.schema[column].type);
    body({row.columns, copies_ ? copies_->load(member) : b_.int64(1), member}, stop);
  });
}

Datums JoinSide::identityOf(const Row& row, const KeyedTable::Entry& key) const {
  Datums values = row.select(others_);
  if (counted_) values.push_back(Datum::of(TypeKind::Int, key.offset));
  return values;
}

Row JoinSide::asStored(Row row, Int64 hash, const Datums& keys) const {
  if (described_.empty()) return row;
  std::vector<DatumVariable> values;
  for (const Datum& given : row.select(described_)) values.emplace_back(b_, given.type).set(given);
  b_.ifThen(isRetraction(row.kind), [&] {
    byKey_.ifFound(stage_.keyGroup(hash, side_), hash, keys, [&](const KeyedTable::Entry& key) {
      const Datums identity = identityOf(row, key);
      members_.ifFound(key.group, hashOf(b_, identity), identity, [&](const KeyedTable::Entry& member) {
        for (auto value = values.begin(); const Datum& stored : description_.load(member.group, member.data))
          value++->set(stored);
      });
    });
  });
  for (size_t index = 0; index < values.size(); ++index) row.columns[described_[index]] = values[index].get();
  return row;
}

KeyedTable::Entry JoinSide::change(const Row& row, Int64 hash, const Datums& keys, Int64 weight,
                                   Int64 matches) const {
  const Ptr group = stage_.keyGroup(hash, side_);
  const KeyedTable::Entry key = byKey_.findOrInsert(group, hash, keys, [&](Int32 offset) {
    if (matches_ && join_.emit == ir::Join::Emit::Final) runtime::noteArrival(b_, group, offset);
  });
  const Datums values = identityOf(row, key);
  const KeyedTable::Entry member =
      counted_ ? members_.findOrInsert(group, hashOf(b_, values), values) : members_.append(group, values);
  members_.noteWrite(member);
  b_.ifThen(!(weight < 0), [&] { description_.store(group, member.data, row.select(described_)); });
  b_.ifThen(member.isNew, [&] { list_.append(group, key.data, member.offset); });
  if (matches_) matches_->store(matchesAt(key.data, member.data), matches);

  // The retraction of a row that is not there changes no count.
  const Int64 counted = select(member.isNew & (weight < 0), b_.int64(0), weight);
  const Int64 rows = rows_.add(key.data, input_.changes.retracts() ? counted : weight);
  const std::optional<Int64> copies =
      copies_ ? std::optional(copies_->add(member.data, weight)) : std::nullopt;
  if (!input_.changes.retracts()) return key;
  b_.ifThen(*copies < 1, [&] {
    list_.remove(group, key.data, member.offset);
    description_.release(group, member.data);
    members_.erase(member);
    b_.ifThen(equal(rows, 0), [&] { byKey_.erase(key); });
  });
  return key;
}

void JoinSide::erase(const KeyedTable::Entry& key) const {
  b_.loop([&](const Exit& done) {
    const Int32 offset = list_.first(key.data);
    done.when(equal(offset, 0));
    list_.remove(key.group, key.data, offset);
    KeyedTable::Entry member{key.group, {}, offset, runtime::writeEntry(b_, key.group, offset), {}};
    if (!counted_) return members_.discard(member);
    member.hash = hashOf(b_, members_.keysOf(key.group, member.data));
    members_.erase(member);
  });
  byKey_.erase(key);
}

}  // namespace headrace::codegen
