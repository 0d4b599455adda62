#include "codegen/state.h"

#include <algorithm>

#include "derived/intrinsics.h"
#include "runtime/state/expiry.h"
#include "runtime/state/linked_list.h"
#include "runtime/state/ordered_map.h"
#include "runtime/state/stored_text.h"

namespace headrace::codegen {
namespace {

rt::StateSpec::Entries holding(const Layout& entry, rt::EntryLayout::Holder holder, int64_t offset,
                               const Layout& item) {
  rt::StateSpec::Entries entries{entry.described(), item.described()};
  entries.entry.holder = holder;
  entries.entry.holderOffset = offset;
  return entries;
}

}  // namespace

Types typesOf(std::span<const Datum> values) {
  Types types;
  for (const Datum& value : values) types.push_back(value.type);
  return types;
}

Types typesOf(const ir::Schema& schema, const std::vector<int>& columns) {
  Types types;
  for (const int column : columns) types.push_back(schema[column].type);
  return types;
}

std::vector<int> otherColumns(size_t count, const std::vector<int>& taken) {
  std::vector<int> others;
  for (size_t column = 0; column < count; ++column) {
    if (std::ranges::count(taken, column) == 0) others.push_back(column);
  }
  return others;
}

int64_t Layout::add(const Layout& inner) {
  const int64_t offset = add(inner.size());
  for (rt::EntryLayout::Field field : inner.described_.fields) {
    field.offset += offset;
    described_.fields.push_back(std::move(field));
  }
  return offset;
}

void Layout::markColumns(const std::vector<int>& columns, int64_t begin, int64_t end) {
  std::vector<rt::EntryLayout::Field>& fields = described_.fields;
  const auto endOf = [](const rt::EntryLayout::Field& field) { return field.offset + field.size; };
  fields.insert(
      std::ranges::upper_bound(fields, begin, {}, endOf),
      {{columns.begin(), columns.end()}, static_cast<uint32_t>(begin), static_cast<uint32_t>(end - begin)});
}

StoredValue::StoredValue(Layout& layout, const ir::Type& type) : type_(type), shape_(shapeOf(type)) {
  for (const Machine machine : shape_) {
    offsets_.push_back(layout.add(machine == Machine::Ptr ? sizeof(rt::StoredText) : sizeOf(machine)));
  }
}

bool StoredValue::hasText() const { return std::ranges::count(shape_, Machine::Ptr) != 0; }

Datum StoredValue::load(Ptr group, Ptr entry) const {
  Builder& b = *entry.builder;
  Datum value{type_, {}};
  for (size_t index = 0; index < shape_.size(); ++index) {
    const Ptr at = entry + offsets_[index];
    value.parts.push_back(shape_[index] == Machine::Ptr
                              ? Part{runtime::storedTextData(b, group, at), runtime::storedTextSize(b, at)}
                              : Part{b.load(shape_[index], at)});
  }
  return value;
}

void StoredValue::store(Ptr group, Ptr entry, const Datum& value) const {
  Builder& b = *entry.builder;
  auto offset = offsets_.begin();
  for (const Part& part : value.as(b, type_).parts) {
    const Ptr at = entry + *offset++;
    part.isText() ? runtime::storeText(b, group, at, part.data(), *part.size) : b.store(part.value, at);
  }
}

Bool StoredValue::holds(Ptr group, Ptr entry, const Datum& value) const {
  Builder& b = *entry.builder;
  Bool all = b.boolean(true);
  auto offset = offsets_.begin();
  for (const Part& part : value.as(b, type_).parts) {
    const Ptr at = entry + *offset++;
    all = all & (part.isText() ? runtime::storedTextEquals(b, group, at, part.data(), *part.size)
                               : equal(b.load(part.value.machine, at), part.value));
  }
  return all;
}

void StoredValue::release(Ptr group, Ptr entry) const {
  for (size_t index = 0; index < shape_.size(); ++index) {
    if (shape_[index] == Machine::Ptr) runtime::releaseText(*entry.builder, group, entry + offsets_[index]);
  }
}

void StoredValue::prefetchText(Ptr group, Ptr entry) const {
  for (size_t index = 0; index < shape_.size(); ++index) {
    if (shape_[index] == Machine::Ptr) runtime::prefetchText(*entry.builder, group, entry + offsets_[index]);
  }
}

bool StoredRow::hasText() const { return std::ranges::any_of(values_, &StoredValue::hasText); }

void StoredRow::prefetchText(Ptr group, Ptr entry) const {
  for (const StoredValue& value : values_) value.prefetchText(group, entry);
}

StoredRow::StoredRow(Layout& layout, const Types& types, const std::vector<int>& columns) {
  for (size_t index = 0; index < types.size(); ++index) {
    const int32_t begin = layout.size();
    values_.emplace_back(layout, types[index]);
    if (!columns.empty()) layout.markColumns({columns[index]}, begin, layout.size());
  }
}

Datums StoredRow::load(Ptr group, Ptr entry) const {
  Datums values;
  for (const StoredValue& value : values_) values.push_back(value.load(group, entry));
  return values;
}

void StoredRow::store(Ptr group, Ptr entry, std::span<const Datum> values) const {
  for (size_t index = 0; index < values.size(); ++index) values_[index].store(group, entry, values[index]);
}

Bool StoredRow::holds(Ptr group, Ptr entry, std::span<const Datum> values) const {
  Bool all = entry.builder->boolean(true);
  for (size_t index = 0; index < values.size(); ++index)
    all = all & values_[index].holds(group, entry, values[index]);
  return all;
}

void StoredRow::release(Ptr group, Ptr entry) const {
  for (const StoredValue& value : values_) value.release(group, entry);
}

Int64 StoredCount::add(Ptr entry, Int64 amount) const {
  const Int64 count = load(entry) + amount;
  store(entry, count);
  return count;
}

KeyedTable::KeyedTable(uint32_t table, const Types& keys, Layout start, const std::vector<int>& columns)
    : layout(std::move(start)), table_(table), keys_(layout, keys, columns) {}

void KeyedTable::expireAfter(StageBuilder& stage, const ir::Ttl& ttl,
                             std::function<void(const Entry&)> release) {
  if (ttl > 0)
    expiry_ = {&stage, *ttl, static_cast<int32_t>(layout.add(sizeof(rt::Age))), std::move(release)};
}

void KeyedTable::expire(Ptr group) const {
  if (!expiry_) return;
  Builder& b = *group.builder;
  b.loop([&](const Exit& done) {
    const Int32 offset = runtime::expiredEntry(
        b, group, runtime::stateTable(b, group, b.int32(table_)), b.int32(expiry_->place),
        runtime::timeOfRun(b, expiry_->stage->frame), b.int64(expiry_->ttl));
    done.when(equal(offset, 0));
    const Entry entry =
        at(group, runtime::hashOfAged(b, runtime::writeEntry(b, group, offset) + expiry_->place), offset);
    expiry_->release(entry);
    erase(entry);
  });
}

void KeyedTable::noteWrite(const Entry& entry) const {
  if (!expiry_) return;
  Builder& b = *entry.group.builder;
  runtime::noteWrite(b, entry.group, runtime::stateTable(b, entry.group, b.int32(table_)),
                     b.int32(expiry_->place), entry.offset, entry.hash,
                     runtime::timeOfRun(b, expiry_->stage->frame));
}

void KeyedTable::pin(const Entry& entry) const {
  if (!expiry_) return;
  Builder& b = *entry.group.builder;
  runtime::forgetAge(b, entry.group, runtime::stateTable(b, entry.group, b.int32(table_)),
                     b.int32(expiry_->place), entry.offset);
}

KeyedTable::Entry KeyedTable::at(Ptr group, Int64 hash, Int32 offset) const {
  Builder& b = *group.builder;
  return {group, hash, offset, runtime::writeEntry(b, group, offset), b.boolean(false)};
}

KeyedTable::Entry KeyedTable::probe(Ptr group, Int64 hash, std::span<const Datum> keys,
                                    const Exit& missing) const {
  Builder& b = *group.builder;
  const Ptr table = runtime::stateTable(b, group, b.int32(table_));
  const Ptr cursor = b.stackFor(Machine::Int32);
  b.store(toInt32(hash), cursor);
  Entry entry{group, hash, {}, {}, b.boolean(false)};
  b.loop([&](const Exit& found) {
    entry.offset = runtime::nextCandidate(b, table, hash, cursor);
    b.ifThen(equal(entry.offset, 0), [&] { missing.now(); }, Builder::Odds::Rare);
    entry.data = runtime::writeEntry(b, group, entry.offset);
    b.block([&](const Exit& tryNext) {
      b.ifThen(!keys_.holds(group, entry.data, keys), [&] { tryNext.now(); }, Builder::Odds::Rare);
      found.now();
    });
  });
  return entry;
}

void KeyedTable::ifFound(Ptr group, Int64 hash, std::span<const Datum> keys,
                         absl::FunctionRef<void(const Entry&)> body) const {
  expire(group);
  group.builder->block([&](const Exit& missing) { body(probe(group, hash, keys, missing)); });
}

void KeyedTable::prefetchFor(StageBuilder& stage, const ir::Node& node, Nearing more) const {
  StageBuilder::Prefetch wanted{.entryBytes = layout.size()};
  if (more || keys_.hasText()) {
    wanted.whenRowNears = [&stage, table = table_, keys = keys_, more = std::move(more)](const Row& row) {
      Builder& b = stage.b;
      const Int64 hash = row.hash.value_or(b.int64(0));
      const Ptr group = stage.keyGroup(hash);
      const Int32 offset = runtime::likelyEntry(b, runtime::stateTable(b, group, b.int32(table)), hash);
      b.ifThen(!equal(offset, 0), [&] {
        const Ptr entry = runtime::readEntry(b, group, offset);
        keys.prefetchText(group, entry);
        if (more) more(group, entry, row);
      });
    };
  }
  stage.prefetchFor(node, std::move(wanted));
}

KeyedTable::Entry KeyedTable::findOrInsert(Ptr group, Int64 hash, std::span<const Datum> keys,
                                           const std::function<void(Int32)>& onInsert) const {
  Builder& b = *group.builder;
  const Variable<Int32> offset(b.int32(0));
  const Variable<Ptr> data(group);
  const Variable<Bool> isNew(b.boolean(false));
  b.block([&](const Exit& done) {
    ifFound(group, hash, keys, [&](const Entry& found) {
      offset.set(found.offset);
      data.set(found.data);
      done.now();
    });
    const Ptr table = runtime::stateTable(b, group, b.int32(table_));
    offset.set(runtime::insertEntry(b, group, table, hash, b.int32(layout.size())));
    data.set(runtime::writeEntry(b, group, offset.get()));
    keys_.store(group, data.get(), keys);
    noteWrite(at(group, hash, offset.get()));
    if (onInsert) onInsert(offset.get());
    isNew.set(b.boolean(true));
  });
  return {group, hash, offset.get(), data.get(), isNew.get()};
}

KeyedTable::Entry KeyedTable::append(Ptr group, std::span<const Datum> keys) const {
  Builder& b = *group.builder;
  const Int32 offset = runtime::allocateEntry(b, group, b.int32(layout.size()));
  const Ptr data = runtime::writeEntry(b, group, offset);
  keys_.store(group, data, keys);
  return {group, b.int64(0), offset, data, b.boolean(true)};
}

void KeyedTable::discard(const Entry& entry) const {
  Builder& b = *entry.group.builder;
  keys_.release(entry.group, entry.data);
  runtime::releaseEntry(b, entry.group, entry.offset, b.int32(layout.size()));
}

void KeyedTable::erase(const Entry& entry) const {
  Builder& b = *entry.group.builder;
  keys_.release(entry.group, entry.data);
  pin(entry);
  runtime::eraseEntry(b, entry.group, runtime::stateTable(b, entry.group, b.int32(table_)), entry.hash,
                      entry.offset, b.int32(layout.size()));
}

StoredList::StoredList(Layout& layout) : offset_(layout.add(sizeof(rt::Links))) {}

Layout StoredList::memberStart() {
  Layout start;
  start.add(sizeof(rt::Links));
  return start;
}

rt::StateSpec::Entries StoredList::describe(const Layout& holder, const Layout& member) const {
  return holding(holder, rt::EntryLayout::Holder::List, offset_, member);
}

Int32 StoredList::first(Ptr entry) const { return runtime::nextMember(*entry.builder, entry + offset_); }

Int32 StoredList::last(Ptr entry) const { return runtime::previousMember(*entry.builder, entry + offset_); }

void StoredList::append(Ptr group, Ptr entry, Int32 member) const {
  runtime::appendMember(*entry.builder, group, entry + offset_, member);
}

void StoredList::remove(Ptr group, Ptr entry, Int32 member) const {
  runtime::removeMember(*entry.builder, group, entry + offset_, member);
}

void StoredList::forEach(Ptr group, Ptr entry, absl::FunctionRef<void(Ptr, const Exit&)> body) const {
  Builder& b = *entry.builder;
  const Variable<Int32> next(runtime::nextMember(b, entry + offset_));
  b.loop([&](const Exit& stop) {
    stop.when(equal(next.get(), 0));
    const Ptr member = runtime::writeEntry(b, group, next.get());
    next.set(runtime::nextMember(b, member));
    body(member, stop);
  });
}

StoredMap::StoredMap(Layout& layout) : offset_(layout.add(sizeof(rt::OrderedMap))) {}

rt::StateSpec::Entries StoredMap::describe(const Layout& holder) const {
  return holding(holder, rt::EntryLayout::Holder::Map, offset_, payload);
}

Int64 StoredMap::size(Ptr entry) const { return runtime::orderedSize(*entry.builder, entry + offset_); }

void StoredMap::prefetch(Ptr group, Ptr entry) const {
  runtime::prefetchOrdered(*entry.builder, group, entry + offset_);
}

Int64 StoredMap::rank(Ptr group, Ptr entry, const SortKey& key) const {
  return runtime::orderedRank(*entry.builder, group, entry + offset_, key.data(), key.size());
}

Bool StoredMap::startsWith(Ptr group, Ptr entry, Int64 rank, const SortKey& key) const {
  return runtime::orderedStartsWith(*entry.builder, group, entry + offset_, rank, key.data(), key.size());
}

Ptr StoredMap::at(Ptr group, Ptr entry, Int64 rank) const {
  return runtime::orderedAt(*entry.builder, group, entry + offset_, rank);
}

Int64 StoredMap::keyBeginning(Ptr group, Ptr entry, Int64 rank) const {
  return runtime::orderedKeyBeginning(*entry.builder, group, entry + offset_, rank);
}

Int32 StoredMap::itemAt(Ptr group, Ptr entry, Int64 rank) const {
  return runtime::orderedItem(*entry.builder, group, entry + offset_, rank);
}

Ptr StoredMap::insert(Ptr group, Ptr entry, Int64 rank, const SortKey& key) const {
  Builder& b = *entry.builder;
  return runtime::orderedInsert(b, group, entry + offset_, rank, key.data(), key.size(),
                                b.int32(payload.size()));
}

void StoredMap::erase(Ptr group, Ptr entry, Int64 rank) const {
  runtime::orderedErase(*entry.builder, group, entry + offset_, rank);
}

Datums detach(StageBuilder& stage, Datums values) {
  for (Datum& value : values) {
    for (Part& part : value.parts) {
      if (part.isText()) part.value = runtime::copyToArena(stage.b, stage.context, part.data(), *part.size);
    }
  }
  return values;
}

}  // namespace headrace::codegen
