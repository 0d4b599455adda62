#pragma once

#include <functional>
#include <optional>

#include "codegen/state.h"
#include "runtime/time/late_rows.h"

namespace headrace::codegen {

/// A timer that has come due.
struct Timer {
  Int64 time;
  KeyedTable::Entry entry;
  Int32 side;
};

/// What an operator sees of the clock that its rules name. Only one in a stage may have this, and it does not
/// drain: when its inputs end, in batch mode too, the watermark rises to the end of time. Times are
/// milliseconds since 1970. On the processing clock the watermark is just behind the rows, so none is late.
class Timers {
 public:
  Timers(StageBuilder& stage, const ir::Node& node);

  ir::Clock clock() const { return clock_; }
  /// The lowest of the stage's inputs. Before the first it is the least Int64, so do no arithmetic on it.
  Int64 watermark() const;
  Bool hasPassed(Int64 time) const { return !(watermark() < time); }
  /// The value of an event time, which is not NULL; or on the processing clock, which reads no column, now.
  Int64 timeOf(const Datums& columns, std::optional<int> column) const;

  /// A timer cannot be taken back, and its entry must last until it fires; see Alarm. It fires after the next
  /// rise of the watermark that reaches it. Timers fire in the order of their times, before the stages after
  /// this one see that watermark. `entry.hash` must be the one that picks its key group among those of
  /// `side`.
  void set(Int64 time, const KeyedTable::Entry& entry, int side = 0) const;
  /// `body` is generated later, as a function of its own. It may emit, and set timers for later times.
  void onFire(std::function<void(const Timer&)> body) const;

  /// Counts a row that needed the watermark to be before `deadline`, if it is not.
  void countIfLate(Int64 deadline, rt::LateRows::Effect effect) const;
  /// The same for a row that is known to be late, and is dropped.
  void dropLate(Int64 deadline) const { countLate(deadline, rt::LateRows::Effect::Dropped); }
  /// Runs `body`, or drops the row if the watermark has reached `deadline`.
  void unlessLate(Int64 deadline, Builder::Body body) const;
  /// Passes the watermark on so much later, for an operator that emits rows behind it.
  void holdBack(int64_t millis) const;

 private:
  void countLate(Int64 deadline, rt::LateRows::Effect effect) const;

  StageBuilder& stage_;
  const ir::Node& node_;
  ir::Clock clock_;
};

/// One timer within an entry, which can be moved.
class Alarm {
 public:
  Alarm(Layout& layout, const Timers& timers)
      : timers_(timers), time_(layout), armed_(layout.add(1)), pending_(layout) {}

  /// Makes it ring at `time`, unless it is already set for no later than that.
  void ringBy(Int64 time, const KeyedTable::Entry& entry, int side = 0) const;
  /// Call this for each timer that fires. If it is TRUE, the alarm has rung and is no longer set.
  Bool rings(const Timer& timer) const;
  Bool isSet(Ptr entry) const { return entry.builder->load<Bool>(entry + armed_); }
  /// No timer refers to the entry, so that it may be erased.
  Bool isClear(Ptr entry) const { return equal(pending_.load(entry), 0); }

 private:
  Timers timers_;
  StoredCount time_;
  int64_t armed_;
  StoredCount pending_;
};

inline Int64 min(Int64 left, Int64 right) { return select(left < right, left, right); }
inline Int64 max(Int64 left, Int64 right) { return select(left < right, right, left); }

/// Of a TIMESTAMP or TIMESTAMP_LTZ.
inline Int64 millisOf(const Datum& time) { return Int64(time.payload().front().value); }

}  // namespace headrace::codegen
