#pragma once

#include "codegen/timers.h"

namespace headrace::codegen {

/// The arithmetic of one ir::Windows. Its times are milliseconds, of the wall clock for local windows.
class WindowBounds {
 public:
  WindowBounds(StageBuilder& stage, const ir::Node& node, const ir::Windows& windows);

  /// Runs `body` with the row's time, unless that is NULL.
  void withTime(const Row& row, absl::FunctionRef<void(Int64)> body) const;
  /// The windows that hold a time end at `firstEnd`, and then at each step up to `lastEnd`. For a time
  /// between two hops, the first is after the last. Neither is for sessions.
  Int64 firstEnd(Int64 time) const;
  Int64 lastEnd(Int64 time) const;
  Int64 startOf(Int64 end) const;
  /// The start of the stretch around a time that lies in all the same windows.
  Int64 sliceOf(Int64 time) const;
  int64_t step() const { return windows_.step != 0 ? windows_.step : windows_.size; }

  /// The watermark that closes a window.
  Int64 closing(Int64 end) const;
  /// Of the windows that hold a time, the first that a watermark has not closed. The last must be open.
  Int64 firstOpenEnd(Int64 time, Int64 watermark) const;
  /// Appends window_start, window_end and window_time.
  Datums with(Datums columns, Int64 start, Int64 end) const;

 private:
  Int64 aligned(Int64 time, int64_t length) const;

  StageBuilder& stage_;
  Builder& b_;
  const ir::Windows& windows_;
  bool local_;
};

/// For an operator with Emit::Windows, whose keys hold a window's bounds.
class WindowKeys {
 public:
  WindowKeys(StageBuilder& stage, const ir::Node& node);

  /// Runs `body` unless the window has closed, which makes the row late.
  void ifOpen(const Datums& keys, Builder::Body body) const;
  /// Sets a timer for the closing of a new entry's window.
  void await(const KeyedTable::Entry& entry, const Datums& keys, int side = 0) const;
  void onClose(std::function<void(const Timer&)> body) const { timers_.onFire(std::move(body)); }

 private:
  Int64 closing(const Datums& keys) const;

  StageBuilder& stage_;
  Timers timers_;
  size_t end_;
  bool local_;
};

}  // namespace headrace::codegen
