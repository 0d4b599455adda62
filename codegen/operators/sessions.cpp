#include "codegen/operators/sessions.h"

#include <utility>

namespace headrace::codegen {

Sessions::Sessions(StageBuilder& stage, const ir::Node& node, const ir::Windows& windows,
                   const std::vector<int>& keys)
    : stage_(stage),
      b_(stage.b),
      gap_(windows.size),
      keyColumns_(keys),
      bounds_(stage, node, windows),
      timers_(stage, node),
      keys_(stage.addStateTable(), typesOf(node.input().schema, keys)),
      alarm_(keys_.layout, timers_),
      open_(stage, keys_.layout),
      start_(open_.payload()),
      end_(open_.payload()) {}

void Sessions::add(const Row& row, absl::FunctionRef<void(Ptr, Ptr, Ptr)> absorb,
                   absl::FunctionRef<void(const Entry&, Ptr, Int64)> take) const {
  bounds_.withTime(row, [&](Int64 time) {
    const Int64 hash = row.hash.value_or(b_.int64(0));
    const Entry key = keys_.findOrInsert(stage_.keyGroup(hash), hash, row.select(keyColumns_));
    const Variable<Ptr> session(key.data);
    b_.block([&](const Exit& late) {
      b_.block([&](const Exit& found) {
        open_.ifLast(key, [&](Ptr last) {
          session.set(last);
          found.when(!(time < start_.load(last)) & !(end_.load(last) < time));
        });
        session.set(join(key, time, late, absorb));
      });
      end_.store(session.get(), max(end_.load(session.get()), time + gap_));
      take(key, session.get(), time);
    });
  });
}

Ptr Sessions::join(const Entry& key, Int64 time, const Exit& late,
                   absl::FunctionRef<void(Ptr, Ptr, Ptr)> absorb) const {
  const Int64 rank = open_.rank(key, time);
  // Sessions are at least a gap long and apart, so only these two can touch the row's.
  const Variable<Bool> joinsEarlier(b_.boolean(false)), joinsLater(b_.boolean(false));
  b_.ifThen(b_.int64(0) < rank, [&] { joinsEarlier.set(!(end_.load(open_.at(key, rank - 1)) < time)); });
  b_.ifThen(rank < open_.size(key),
            [&] { joinsLater.set(!(time + gap_ < start_.load(open_.at(key, rank)))); });

  b_.ifThen((!joinsEarlier.get()) & !joinsLater.get(), [&] {
    const Int64 closing = bounds_.closing(time + gap_);
    b_.ifThen(timers_.hasPassed(closing), [&] {
      timers_.dropLate(closing);
      b_.ifThen(key.isNew, [&] { keys_.erase(key); });
      late.now();
    });
    const Ptr begun = open_.insert(key, rank, time);
    start_.store(begun, time);
    end_.store(begun, time);
    alarm_.ringBy(closing, key);
  });
  const Ptr session = open_.at(key, rank - toInt64(joinsEarlier.get()));
  start_.store(session, min(start_.load(session), time));
  b_.ifThen(joinsEarlier.get() & joinsLater.get(), [&] {
    const Ptr later = open_.at(key, rank);
    end_.store(session, end_.load(later));
    absorb(key.group, session, later);
    open_.erase(key, rank);
  });
  return session;
}

void Sessions::onClose(std::function<void(const Closed&)> close) const {
  timers_.onFire([this, close = std::move(close)](const Timer& timer) {
    const Entry& key = timer.entry;
    b_.ifThen(alarm_.rings(timer), [&] {
      b_.loop([&](const Exit& done) {
        done.when(equal(open_.size(key), 0));
        const Ptr first = open_.at(key, b_.int64(0));
        const Int64 closing = bounds_.closing(end_.load(first));
        b_.ifThen(timer.time < closing, [&] {
          alarm_.ringBy(closing, key);
          done.now();
        });
        close({key, keys_.keysOf(key.group, key.data), first, start_.load(first), end_.load(first)});
        open_.erase(key, b_.int64(0));
      });
    });
    b_.ifThen(alarm_.isClear(key.data), [&] { keys_.erase(key); });
  });
}

}  // namespace headrace::codegen
