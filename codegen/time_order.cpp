#include "codegen/time_order.h"

#include <utility>

#include "derived/intrinsics.h"

namespace headrace::codegen {
namespace {

Types withTime(Types keys) {
  keys.push_back(ir::Type::bigint().notNull());
  return keys;
}

Int64 masked(Int64 value, int64_t mask) { return operate<Int64>(Builder::Operation::And, value, mask); }

}  // namespace

TimeOrder::TimeOrder(StageBuilder& stage, const Timers& timers, const ir::Schema& input,
                     std::vector<int> keys, std::vector<ir::OrderKey> ties)
    : stage_(stage),
      timers_(timers),
      keys_(std::move(keys)),
      others_(otherColumns(input.size(), keys_)),
      ties_(std::move(ties)),
      moments_(stage.addStateTable(), withTime(typesOf(input, keys_))),
      member_(StoredList::memberStart()) {
  if (ties_.empty()) {
    list_.emplace(moments_.layout);
  } else {
    map_.emplace(moments_.layout);
  }
  row_.emplace(map_ ? map_->payload : member_, typesOf(input, others_));
}

// The high half of its hash is the key's, which picks the key group.
KeyedTable::Entry TimeOrder::momentOf(Datums keys, Int64 hash, Int64 time) const {
  constexpr int64_t kLowHalf = UINT32_MAX;
  keys.push_back(Datum::of(TypeKind::BigInt, time));
  const Int64 mixed = hashOf(stage_.b, Datums{Datum::of(TypeKind::BigInt, hash), keys.back()});
  const KeyedTable::Entry entry =
      moments_.findOrInsert(stage_.keyGroup(hash), masked(hash, ~kLowHalf) + masked(mixed, kLowHalf), keys);
  stage_.b.ifThen(entry.isNew, [&] { timers_.set(time, entry); });
  return entry;
}

void TimeOrder::wake(const Datums& keys, Int64 hash, Int64 time) const { momentOf(keys, hash, time); }

void TimeOrder::hold(const Row& row, Int64 time) const {
  Builder& b = stage_.b;
  const Datums keys = row.select(keys_);
  const KeyedTable::Entry moment = momentOf(keys, row.hash ? *row.hash : hashOf(b, keys), time);
  if (list_) {
    const Int32 member = runtime::allocateEntry(b, moment.group, b.int32(member_.size()));
    list_->append(moment.group, moment.data, member);
    return row_->store(moment.group, runtime::writeEntry(b, moment.group, member), row.select(others_));
  }
  Datums tied;
  for (const ir::OrderKey& tie : ties_) tied.push_back(row.columns[tie.column]);
  SortKey key(stage_, tied);
  key.add(row.columns, ties_).add(Datum::of(TypeKind::BigInt, map_->size(moment.data)));
  const Int64 rank = map_->rank(moment.group, moment.data, key);
  row_->store(moment.group, map_->insert(moment.group, moment.data, rank, key), row.select(others_));
}

void TimeOrder::forEachRow(const Moment& moment, absl::FunctionRef<void(const Datums&)> body) const {
  Builder& b = stage_.b;
  const auto visit = [&](Ptr stored) {
    runtime::beginInputRow(b, stage_.context);
    Row row{Datums(keys_.size() + others_.size()), {}};
    row.place(keys_, moment.keys);
    row.place(others_, row_->load(moment.group, stored));
    body(row.columns);
  };
  if (list_)
    return list_->forEach(moment.group, moment.data, [&](Ptr member, const Exit&) { visit(member); });
  b.forRange(b.int64(0), map_->size(moment.data),
             [&](Int64 rank) { visit(map_->at(moment.group, moment.data, rank)); });
}

void TimeOrder::release(const Moment& moment) const {
  Builder& b = stage_.b;
  if (list_) {
    return b.loop([&](const Exit& done) {
      const Int32 member = list_->first(moment.data);
      done.when(equal(member, 0));
      list_->remove(moment.group, moment.data, member);
      row_->release(moment.group, runtime::writeEntry(b, moment.group, member));
      runtime::releaseEntry(b, moment.group, member, b.int32(member_.size()));
    });
  }
  b.loop([&](const Exit& done) {
    const Int64 last = map_->size(moment.data) - 1;
    done.when(last < 0);
    row_->release(moment.group, map_->at(moment.group, moment.data, last));
    map_->erase(moment.group, moment.data, last);
  });
}

void TimeOrder::onDue(std::function<void(const Moment&)> body) const {
  timers_.onFire([this, body = std::move(body)](const Timer& timer) {
    Datums keys = moments_.keysOf(timer.entry.group, timer.entry.data);
    keys.pop_back();
    const Moment moment{timer.time, keys, timer.entry.group, hashOf(stage_.b, keys), timer.entry.data};
    body(moment);
    release(moment);
    moments_.erase(timer.entry);
  });
}

Int64 requiredTime(StageBuilder& stage, const Timers& timers, const ir::Node& node, const Datums& columns,
                   int column) {
  const auto refuse = [&] { stage.fail(node.location, "cannot put a row in order: its event time is NULL"); };
  if (timers.clock() == ir::Clock::Event)
    stage.b.ifThen(columns[column].isNull(stage.b), refuse, Builder::Odds::Rare);
  return timers.timeOf(columns, column);
}

}  // namespace headrace::codegen
