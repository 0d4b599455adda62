#include "codegen/state.h"

#include <algorithm>

#include "derived/intrinsics.h"
#include "runtime/state/ordered_map.h"
#include "runtime/state/stored_text.h"

namespace headrace::codegen {
namespace {

constexpr int64_t kMostKeyBytesPerPart = 16;

// Writes bytes whose order is that of the values.
Ptr appendSortKey(Builder& b, Ptr out, const Datum& value) {
  for (const Part& part : value.parts) {
    const Machine machine = part.value.machine;
    if (part.isText()) {
      out = runtime::appendTextKey(b, out, part.data(), *part.size);
    } else if (machine == Machine::Float || machine == Machine::Double) {
      out = runtime::appendDoubleKey(b, out, Int64(b.bitsOf(b.convert(part.value, Machine::Double))));
    } else if (machine == Machine::Int128) {
      out = runtime::appendSignedKey(
          b, out, toInt64(operate<Scalar>(Builder::Operation::ShiftRight, part.value, 64)));
      out = runtime::appendUnsignedKey(b, out, toInt64(part.value));
    } else {
      out = runtime::appendSignedKey(b, out, toInt64(part.value));
    }
  }
  return out;
}

}  // namespace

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

Int64 StoredCount::add(Ptr entry, Int64 amount) const {
  const Int64 count = load(entry) + amount;
  entry.builder->store(count, entry + offset_);
  return count;
}

KeyedTable::KeyedTable(uint32_t table, std::span<const Datum> keys) : table_(table) {
  for (const Datum& key : keys) keys_.emplace_back(layout, key.type);
}

KeyedTable::Entry KeyedTable::findOrInsert(Ptr group, Int64 hash, std::span<const Datum> keys,
                                           const std::function<void(Int32)>& onInsert) const {
  Builder& b = *group.builder;
  const Ptr table = runtime::stateTable(b, group, b.int32(table_));
  const Ptr cursor = b.stackFor(Machine::Int32);
  b.store(toInt32(hash), cursor);
  const Variable<Int32> offset(b.int32(0));
  const Variable<Ptr> data(group);
  const Variable<Bool> isNew(b.boolean(false));
  b.loop([&](const Exit& found) {
    offset.set(runtime::nextCandidate(b, table, hash, cursor));
    const auto insert = [&] {
      offset.set(runtime::insertEntry(b, group, table, hash, b.int32(layout.size())));
      data.set(runtime::writeEntry(b, group, offset.get()));
      for (size_t key = 0; key < keys.size(); ++key) keys_[key].store(group, data.get(), keys[key]);
      if (onInsert) onInsert(offset.get());
      isNew.set(b.boolean(true));
      found.now();
    };
    b.ifThen(equal(offset.get(), 0), insert, Builder::Odds::Rare);
    data.set(runtime::writeEntry(b, group, offset.get()));
    Bool matches = b.boolean(true);
    for (size_t key = 0; key < keys.size(); ++key)
      matches = matches & keys_[key].holds(group, data.get(), keys[key]);
    b.block([&](const Exit& tryNext) {
      b.ifThen(!matches, [&] { tryNext.now(); }, Builder::Odds::Rare);
      found.now();
    });
  });
  return {group, hash, offset.get(), data.get(), isNew.get()};
}

void KeyedTable::erase(const Entry& entry) const {
  Builder& b = *entry.group.builder;
  for (const StoredValue& key : keys_) key.release(entry.group, entry.data);
  runtime::eraseEntry(b, entry.group, runtime::stateTable(b, entry.group, b.int32(table_)), entry.hash,
                      entry.offset, b.int32(layout.size()));
}

Datums KeyedTable::keysOf(Ptr group, Ptr entry) const {
  Datums keys;
  for (const StoredValue& key : keys_) keys.push_back(key.load(group, entry));
  return keys;
}

StoredMultiset::StoredMultiset(Layout& layout, const ir::Type& type)
    : type_(type),
      root_(layout.add(sizeof(rt::OrderedMap))),
      count_(payload_),
      value_(payload_, type.notNull()) {}

void StoredMultiset::add(StageBuilder& stage, Ptr group, Ptr entry, const Datum& value, Int64 times) const {
  Builder& b = stage.b;
  const Int64 mostBytes = textBytes(b, {&value, 1}) * 2 + kMostKeyBytesPerPart * value.parts.size();
  const Ptr key = runtime::reserveInArena(b, stage.context, mostBytes);
  const Int64 keyBytes = runtime::bytesBetween(b, key, appendSortKey(b, key, value));
  const Int32 payloadBytes = b.int32(payload_.size());
  const Ptr payload = runtime::orderedFindOrInsert(b, group, entry + root_, key, keyBytes, payloadBytes);
  b.ifThen(equal(count_.load(payload), 0), [&] { value_.store(group, payload, value); });
  b.ifThen(count_.add(payload, times) < 1, [&] {
    value_.release(group, payload);
    runtime::orderedErase(b, group, entry + root_, key, keyBytes, payloadBytes);
  });
}

Datum StoredMultiset::end(Ptr group, Ptr entry, bool greatest) const {
  Builder& b = *entry.builder;
  const DatumVariable value(b, type_.withNullable(true));
  b.ifThen(!equal(b.load<Int32>(entry + root_), 0), [&] {
    value.set(value_.load(group, runtime::orderedEnd(b, group, entry + root_, b.boolean(greatest))));
  });
  return value.get();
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
