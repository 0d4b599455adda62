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
        keys_(windows.keys),
        others_(otherColumns(node.input().schema.size(), windows.keys)),
        sessions_(stage, node, windows, windows.keys),
        rows_(stage, sessions_.keyLayout()),
        kind_(rows_.payload().add(1)),
        row_(rows_.payload(), typesOf(node.input().schema, others_)) {}

  const Sessions& sessions() const { return sessions_; }

  void add(const Row& row) const {
    sessions_.add(
        row, [](Ptr, Ptr, Ptr) {},
        [&](const KeyedTable::Entry& key, Ptr /*session*/, Int64 time) {
          const Ptr item = rows_.insert(key, rows_.rank(key, time + 1), time);
          stage_.b.store(row.kind, item + kind_);
          row_.store(key.group, item, row.select(others_));
        });
  }

  void emit(const Sessions::Closed& closed) const {
    Builder& b = stage_.b;
    b.forRange(b.int64(0), rows_.rank(closed.key, closed.end), [&](Int64 /*index*/) {
      const Ptr item = rows_.at(closed.key, b.int64(0));
      Row row{Datums(node_.input().schema.size()), b.load<Int8>(item + kind_)};
      row.place(keys_, closed.keys);
      row.place(others_, row_.load(closed.key.group, item));
      stage_.emit(node_, {sessions_.bounds().with(row.columns, closed.start, closed.end), row.kind});
      row_.release(closed.key.group, item);
      rows_.erase(closed.key, b.int64(0));
    });
  }

 private:
  StageBuilder& stage_;
  const ir::Node& node_;
  std::vector<int> keys_;
  std::vector<int> others_;
  Sessions sessions_;
  Timeline rows_;
  int64_t kind_;
  StoredRow row_;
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
