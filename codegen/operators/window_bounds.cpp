#include "codegen/operators/window_bounds.h"

#include "derived/intrinsics.h"
#include "ir/windows.h"

namespace headrace::codegen {
namespace {

using Kind = ir::Windows::Kind;

Int64 closingOf(StageBuilder& stage, Int64 end, bool local) {
  return local ? runtime::lastInstantOf(stage.b, stage.context, end - 1) : end - 1;
}

}  // namespace

WindowBounds::WindowBounds(StageBuilder& stage, const ir::Node& node, const ir::Windows& windows)
    : stage_(stage), b_(stage.b), windows_(windows), local_(ir::isLocal(windows, node.input().schema)) {}

void WindowBounds::withTime(const Row& row, absl::FunctionRef<void(Int64)> body) const {
  b_.ifThen(windows_.time ? !row.columns[*windows_.time].isNull(b_) : b_.boolean(true), [&] {
    const Int64 time =
        windows_.time ? millisOf(row.columns[*windows_.time]) : runtime::timeOfRow(b_, stage_.context);
    body(local_ ? runtime::localMillis(b_, stage_.context, time) : time);
  });
}

Int64 WindowBounds::aligned(Int64 time, int64_t length) const {
  return runtime::alignDown(b_, time, b_.int64(length), b_.int64(windows_.offset));
}

Int64 WindowBounds::firstEnd(Int64 time) const {
  if (windows_.kind != Kind::Hop) return aligned(time, step()) + step();
  return aligned(time - windows_.size, step()) + (step() + windows_.size);
}

Int64 WindowBounds::lastEnd(Int64 time) const {
  return aligned(time, windows_.kind == Kind::Hop ? step() : windows_.size) + windows_.size;
}

Int64 WindowBounds::startOf(Int64 end) const {
  return windows_.kind == Kind::Cumulate ? aligned(end - 1, windows_.size) : end - windows_.size;
}

Int64 WindowBounds::sliceOf(Int64 time) const {
  const Int64 lastStart = aligned(time, step());
  if (windows_.size % step() == 0) return lastStart;
  const Int64 lastPastEnd = firstEnd(time) - step();
  return select(lastStart < lastPastEnd, lastPastEnd, lastStart);
}

Int64 WindowBounds::closing(Int64 end) const { return closingOf(stage_, end, local_); }

Int64 WindowBounds::firstOpenEnd(Int64 time, Int64 watermark) const {
  return runtime::firstOpenEnd(b_, stage_.context, firstEnd(time), lastEnd(time), b_.int64(step()), watermark,
                               b_.boolean(local_));
}

Datums WindowBounds::with(Datums columns, Int64 start, Int64 end) const {
  const auto add = [&](TypeKind kind, Int64 millis) {
    columns.push_back({ir::Type(kind, 3).notNull(), {{millis}}});
  };
  add(TypeKind::Timestamp, start);
  add(TypeKind::Timestamp, end);
  local_ ? add(TypeKind::TimestampLtz, runtime::instantMillis(b_, stage_.context, end - 1))
         : add(TypeKind::Timestamp, end - 1);
  return columns;
}

WindowKeys::WindowKeys(StageBuilder& stage, const ir::Node& node)
    : stage_(stage),
      timers_(stage, node),
      end_(*ir::windowEndKey(node)),
      local_(ir::windowEndOf(node).local) {}

Int64 WindowKeys::closing(const Datums& keys) const {
  return closingOf(stage_, millisOf(keys[end_]), local_);
}

void WindowKeys::ifOpen(const Datums& keys, Builder::Body body) const {
  timers_.clock() == ir::Clock::Processing ? body() : timers_.unlessLate(closing(keys), body);
}

void WindowKeys::await(const KeyedTable::Entry& entry, const Datums& keys, int side) const {
  timers_.set(closing(keys), entry, side);
}

}  // namespace headrace::codegen
