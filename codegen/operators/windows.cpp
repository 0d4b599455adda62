// The table functions TUMBLE, HOP, CUMULATE and SESSION. Each passes every kind of change on as it is.
//
// Only SESSION keeps state: each key's rows, until their session closes and they leave in the order of time.
#include <memory>

#include "codegen/operators/operators.h"
#include "codegen/operators/sessions.h"

namespace headrace::codegen {
namespace {

class SessionRows {
 public:
  SessionRows(StageBuilder& stage, const ir::Node& node, const ir::Windows& windows)
      : stage_(stage),
        node_(node),
        sessions_(stage, node, windows, windows.keys),
        rows_(stage, sessions_.keyLayout(), node.input().schema, windows.keys) {}

  const Sessions& sessions() const { return sessions_; }

  void add(const Row& row) const {
    sessions_.add(
        row, [](Ptr, Ptr, Ptr) {},
        [&](const KeyedTable::Entry& key, Ptr /*session*/, Int64 time) { rows_.add(key, time, row); });
  }

  void emit(const Sessions::Closed& closed) const {
    const Int64 count = rows_.countUpTo(closed.key, closed.end - 1);
    stage_.b.forRange(stage_.b.int64(0), count, [&](Int64 rank) {
      const Row row = rows_.load(closed.key, rank, closed.keys);
      stage_.emit(node_, {sessions_.bounds().with(row.columns, closed.start, closed.end), row.kind});
    });
    rows_.eraseFirst(closed.key, count);
  }

 private:
  StageBuilder& stage_;
  const ir::Node& node_;
  Sessions sessions_;
  TimedRows rows_;
};

}  // namespace

void consume(StageBuilder& stage, const ir::Node& node, const ir::Windows& windows, const Row& row) {
  if (windows.kind == ir::Windows::Kind::Session) {
    const auto rows = std::make_shared<SessionRows>(stage, node, windows);
    rows->add(row);
    return rows->sessions().onClose([rows](const Sessions::Closed& closed) { rows->emit(closed); });
  }
  const WindowBounds bounds(stage, node, windows);
  const auto emit = [&](Int64 end) {
    stage.emit(node, {bounds.with(row.columns, bounds.startOf(end), end), row.kind});
  };
  bounds.withTime(row, [&](Int64 time) {
    const Int64 first = bounds.firstEnd(time);
    if (windows.kind == ir::Windows::Kind::Tumble) return emit(first);
    // Flink gives hops from the latest to the earliest.
    const bool backwards = windows.kind == ir::Windows::Kind::Hop;
    const Int64 last = bounds.lastEnd(time);
    const Variable<Int64> end(backwards ? last : first);
    stage.b.loop([&](const Exit& done) {
      done.when((end.get() < first) | (last < end.get()));
      emit(end.get());
      end.set(end.get() + (backwards ? -windows.step : windows.step));
    });
  });
}

}  // namespace headrace::codegen
