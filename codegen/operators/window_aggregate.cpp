// GROUP BY a key and its hopping, cumulating or session windows. Takes any changelog, and gives each window
// of a key once, when it closes, unless all its rows have been retracted.
//
// A row goes into one set of accumulators: its session's, or that of its slice, a stretch of time that lies
// in all the same windows. A set is freed with its last window. As in Flink, a row behind the watermark still
// counts in those of its windows that are open (time-late-rows/hop-counts-them-in-windows-still-open).
#include <algorithm>
#include <memory>

#include "codegen/operators/accumulators.h"
#include "codegen/operators/operators.h"
#include "codegen/operators/sessions.h"

namespace headrace::codegen {
namespace {

using Entry = KeyedTable::Entry;

bool hasManySlices(const ir::Windows& windows) {
  constexpr int64_t kFewSlices = 8;
  return windows.kind == ir::Windows::Kind::Hop && windows.size / windows.step > kFewSlices;
}

/// Whether a window is made from the one before, by adding slices and subtracting others. That is for sets
/// that grow with their rows, since two stacks would then hold a large set for each slice.
bool slides(const ir::Node& node) {
  const auto& [windows, aggregate] = *node.as<ir::WindowAggregate>();
  const bool retracts = node.input().changes.retracts();
  const auto grows = [&](const ir::Accumulator& one) {
    using enum ir::Accumulator::Kind;
    return one.distinct || one.kind == Multiset || (retracts && (one.kind == Min || one.kind == Max));
  };
  return hasManySlices(windows) && std::ranges::any_of(aggregate.accumulators, grows) &&
         Accumulators::canSubtract(aggregate.accumulators, node.input().schema);
}

/// Accumulators with a layout of their own, so that they can lie anywhere.
class Sets {
 public:
  Sets(StageBuilder& stage, const ir::Node& node)
      : stage_(stage),
        node_(node),
        aggregate_(node.as<ir::WindowAggregate>()->aggregate),
        accumulators_(stage, aggregate_.accumulators, node.input().schema,
                      node.input().changes.retracts() || slides(node), layout_) {
    if (node.input().changes.retracts()) rows_.emplace(layout_);
  }

  int64_t placeIn(Layout& layout) const { return layout.add(layout_); }
  bool mergeInConstantTime() const { return accumulators_.mergesInConstantTime(); }

  void update(Ptr group, Ptr set, const Row& row) const {
    const Int64 weight = rows_ ? weightOf(row.kind) : stage_.b.int64(1);
    accumulators_.update(group, set, row.columns, weight);
    if (rows_) rows_->add(set, weight);
  }
  void merge(Ptr group, Ptr into, Ptr from) const {
    accumulators_.merge(group, into, from);
    if (rows_) rows_->add(into, rows_->load(from));
  }
  void subtract(Ptr group, Ptr into, Ptr from) const {
    accumulators_.subtract(group, into, from);
    if (rows_) rows_->add(into, rows_->load(from) * -1);
  }
  void release(Ptr group, Ptr set) const {
    accumulators_.release(group, set);
    if (rows_) rows_->store(set, stage_.b.int64(0));
  }
  void emit(Ptr group, Ptr set, Datums keys, const WindowBounds& bounds, Int64 start, Int64 end) const {
    Builder& b = stage_.b;
    b.ifThen(rows_ ? b.int64(0) < rows_->load(set) : b.boolean(true), [&] {
      for (const Datum& result : accumulators_.results(group, set, aggregate_.results))
        keys.push_back(result);
      stage_.emit(node_, {bounds.with(keys, start, end), rowKind(b, rt::RowKind::Insert)});
    });
  }

 private:
  StageBuilder& stage_;
  const ir::Node& node_;
  const ir::Aggregate& aggregate_;
  Layout layout_;
  Accumulators accumulators_;
  std::optional<StoredCount> rows_;
};

class SessionGroups {
 public:
  SessionGroups(StageBuilder& stage, const ir::Node& node, const ir::WindowAggregate& op)
      : sessions(stage, node, op.windows, op.aggregate.keys),
        sets_(stage, node),
        set_(sets_.placeIn(sessions.sessionLayout())) {
    stage.mayRearrange(sessions.describe());
  }

  Sessions sessions;

  void add(const Row& row) const {
    const auto absorb = [&](Ptr group, Ptr into, Ptr from) {
      sets_.merge(group, into + set_, from + set_);
      sets_.release(group, from + set_);
    };
    sessions.add(row, absorb,
                 [&](const Entry& key, Ptr session, Int64) { sets_.update(key.group, session + set_, row); });
  }

  void emit(const Sessions::Closed& closed) const {
    sets_.emit(closed.key.group, closed.session + set_, closed.keys, sessions.bounds(), closed.start,
               closed.end);
    sets_.release(closed.key.group, closed.session + set_);
  }

 private:
  Sets sets_;
  int64_t set_;
};

class SlicedGroups {
 public:
  SlicedGroups(StageBuilder& stage, const ir::Node& node, const ir::WindowAggregate& op)
      : timers(stage, node),
        stage_(stage),
        b_(stage.b),
        op_(op),
        bounds_(stage, node, op.windows),
        sets_(stage, node),
        keys_(stage.addStateTable(), typesOf(node.input().schema, op.aggregate.keys)),
        slices_(stage, keys_.layout),
        alarm_(keys_.layout, timers),
        nextEnd_(keys_.layout),
        total_(sets_.placeIn(keys_.layout)),
        own_(sets_.placeIn(slices_.payload())) {
    if (slides(node)) {
      slidTo_.emplace(keys_.layout);
    } else if (hasManySlices(op.windows) && sets_.mergeInConstantTime()) {
      stacks_ = {keys_.layout.add(1), StoredCount(keys_.layout), StoredCount(keys_.layout),
                 sets_.placeIn(keys_.layout), sets_.placeIn(slices_.payload())};
    }
    keys_.prefetchFor(stage, node);
    stage.mayRearrange(slices_.describe(keys_.layout));
  }

  const Timers timers;

  void add(const Row& row) const {
    bounds_.withTime(row, [&](Int64 time) {
      const Int64 last = bounds_.lastEnd(time);
      b_.ifThen(op_.windows.step > op_.windows.size ? time < last : b_.boolean(true), [&] {
        timers.unlessLate(bounds_.closing(last), [&] {
          const Int64 hash = row.hash.value_or(b_.int64(0)), start = bounds_.sliceOf(time);
          const Entry key = keys_.findOrInsert(stage_.keyGroup(hash), hash, row.select(op_.aggregate.keys));
          if (slidTo_) b_.ifThen(key.isNew, [&] { slidTo_->store(key.data, b_.int64(INT64_MIN)); });
          sets_.update(key.group, sliceAt(key, start) + own_, row);
          timers.countIfLate(bounds_.closing(bounds_.firstEnd(time)), rt::LateRows::Effect::MissedWindows);
          if (slidTo_)
            b_.ifThen(start < slidTo_->load(key.data),
                      [&] { sets_.update(key.group, key.data + total_, row); });
          if (stacks_)
            b_.ifThen(start < stacks_->end.load(key.data),
                      [&] { b_.store(b_.boolean(false), key.data + stacks_->valid); });
        });
      });
    });
  }

  void fire(const Timer& timer) const {
    const Entry& key = timer.entry;
    b_.ifThen(alarm_.rings(timer), [&] {
      const Int64 end = nextEnd_.load(key.data), start = bounds_.startOf(end);
      const Ptr total = key.data + total_;
      if (slidTo_) {
        forSlices(key, slices_.rank(key, slidTo_->load(key.data)), end, total);
        slidTo_->store(key.data, end);
      } else {
        stacks_ ? totalFromStacks(key, start, end) : forSlices(key, b_.int64(0), end, total);
      }
      sets_.emit(key.group, total, keys_.keysOf(key.group, key.data), bounds_, start, end);

      // A cumulating total goes on, and so needs none of its slices again.
      const Bool goesOn = isHop() ? b_.boolean(false) : end < start + op_.windows.size;
      if (!slidTo_) b_.ifThen(!goesOn, [&] { sets_.release(key.group, total); });
      dropSlicesBefore(key, isHop() ? start + bounds_.step() : end);
      b_.ifThen(goesOn | !equal(slices_.size(key), 0), [&] {
        const Variable<Int64> next(end + bounds_.step());
        b_.ifThen(!goesOn, [&] {
          next.set(max(next.get(), bounds_.firstEnd(slices_.timeOf(slices_.at(key, b_.int64(0))))));
        });
        await(key, next.get());
      });
    });
    b_.ifThen(alarm_.isClear(key.data), [&] {
      if (stacks_) sets_.release(key.group, key.data + stacks_->back);
      if (slidTo_) sets_.release(key.group, key.data + total_);
      keys_.erase(key);
    });
  }

 private:
  /// Two stacks make a window cost a few merges however many slices it has. Each slice before the `pivot`
  /// holds the sum of itself and those after it up to there, and `back` is that of the slices from there to
  /// `end`. Once the windows have passed the pivot, or a late row has come, it is all made anew.
  struct Stacks {
    int64_t valid;
    StoredCount pivot;
    StoredCount end;
    int64_t back;
    int64_t suffix;
  };

  bool isHop() const { return op_.windows.kind == ir::Windows::Kind::Hop; }

  void await(const Entry& key, Int64 end) const {
    nextEnd_.store(key.data, end);
    alarm_.ringBy(bounds_.closing(end), key);
  }

  Ptr sliceAt(const Entry& key, Int64 start) const {
    const Variable<Ptr> slice(key.data);
    b_.block([&](const Exit& found) {
      const auto tryOne = [&](Ptr one) {
        slice.set(one);
        found.when(equal(slices_.timeOf(one), start));
      };
      slices_.ifLast(key, tryOne);
      const Int64 rank = slices_.rank(key, start);
      b_.ifThen(rank < slices_.size(key), [&] { tryOne(slices_.at(key, rank)); });
      slice.set(slices_.insert(key, rank, start));
      const Int64 end = bounds_.firstOpenEnd(start, timers.watermark());
      b_.ifThen((!alarm_.isSet(key.data)) | (end < nextEnd_.load(key.data)), [&] { await(key, end); });
    });
    return slice.get();
  }

  /// Merges those from a rank up to a time into a set.
  void forSlices(const Entry& key, Int64 first, Int64 end, Ptr into) const {
    b_.forRange(first, slices_.rank(key, end),
                [&](Int64 rank) { sets_.merge(key.group, into, slices_.at(key, rank) + own_); });
  }

  void totalFromStacks(const Entry& key, Int64 start, Int64 end) const {
    const auto& [valid, pivot, backEnd, back, suffix] = *stacks_;
    const auto rebuild = [&] {
      const Int64 count = slices_.rank(key, end);
      b_.forRange(b_.int64(0), count, [&](Int64 fromLast) {
        const Int64 rank = count - 1 - fromLast;
        const Ptr slice = slices_.at(key, rank);
        sets_.release(key.group, slice + suffix);
        sets_.merge(key.group, slice + suffix, slice + own_);
        b_.ifThen(!equal(fromLast, 0),
                  [&] { sets_.merge(key.group, slice + suffix, slices_.at(key, rank + 1) + suffix); });
      });
      sets_.release(key.group, key.data + back);
      pivot.store(key.data, end);
      b_.store(b_.boolean(true), key.data + valid);
    };
    b_.ifElse(
        b_.load<Bool>(key.data + valid) & (start < pivot.load(key.data)),
        [&] { forSlices(key, slices_.rank(key, backEnd.load(key.data)), end, key.data + back); }, rebuild);
    backEnd.store(key.data, end);
    const Ptr first = slices_.at(key, b_.int64(0));
    b_.ifThen(slices_.timeOf(first) < pivot.load(key.data),
              [&] { sets_.merge(key.group, key.data + total_, first + suffix); });
    sets_.merge(key.group, key.data + total_, key.data + back);
  }

  void dropSlicesBefore(const Entry& key, Int64 time) const {
    b_.loop([&](const Exit& done) {
      done.when(equal(slices_.size(key), 0));
      const Ptr first = slices_.at(key, b_.int64(0));
      done.when(!(slices_.timeOf(first) < time));
      if (slidTo_) sets_.subtract(key.group, key.data + total_, first + own_);
      sets_.release(key.group, first + own_);
      if (stacks_) sets_.release(key.group, first + stacks_->suffix);
      slices_.erase(key, b_.int64(0));
    });
  }

  StageBuilder& stage_;
  Builder& b_;
  const ir::WindowAggregate& op_;
  WindowBounds bounds_;
  Sets sets_;
  KeyedTable keys_;
  Timeline slices_;
  Alarm alarm_;
  StoredCount nextEnd_;
  int64_t total_;
  int64_t own_;
  std::optional<Stacks> stacks_;
  std::optional<StoredCount> slidTo_;  // the total holds the slices before this time
};

}  // namespace

void consume(StageBuilder& stage, const ir::Node& node, const ir::WindowAggregate& windowed, const Row& row) {
  if (windowed.windows.kind == ir::Windows::Kind::Session) {
    const auto groups = std::make_shared<SessionGroups>(stage, node, windowed);
    groups->add(row);
    return groups->sessions.onClose([groups](const Sessions::Closed& closed) { groups->emit(closed); });
  }
  const auto groups = std::make_shared<SlicedGroups>(stage, node, windowed);
  groups->add(row);
  groups->timers.onFire([groups](const Timer& timer) { groups->fire(timer); });
}

}  // namespace headrace::codegen
