#include "codegen/operators/window_functions.h"

#include <algorithm>
#include <utility>

#include "codegen/operators/accumulators.h"
#include "derived/intrinsics.h"

namespace headrace::codegen {
namespace {

using Edge = ir::Over::Edge;
using Position = ir::Over::Position;

Int64 least(Int64 left, Int64 right) { return select(left < right, left, right); }
Int64 greatest(Int64 left, Int64 right) { return select(left < right, right, left); }

/// A retraction would leave rounding errors in a floating-point sum, and the others would hold their values.
bool slidesByMerging(const ir::Accumulator& accumulator, const ir::Schema& input) {
  using Kind = ir::Accumulator::Kind;
  if (accumulator.distinct) return false;
  if (accumulator.kind == Kind::Sum) return isFloating(input[*accumulator.argument].type.kind());
  return accumulator.kind == Kind::Min || accumulator.kind == Kind::Max || accumulator.kind == Kind::First ||
         accumulator.kind == Kind::Last;
}

}  // namespace

/// The accumulators over one frame, whose two edges only move forward.
///
/// Most take a row when it enters and retract it when it leaves. The rest are a queue made of two stacks:
/// each row before `split` has a set for the rows from it up to the split, and `back` is the set for those
/// after. When the start passes the split, the rows' sets are made anew, from the frame's last row to its
/// first.
class WindowFunctions::Frame {
 public:
  Frame(const WindowFunctions& owner, const ir::Over::Frame& edges, Layout& partition, Layout& row)
      : edges(edges), begin(partition), end(partition), owner_(owner), b_(owner.b_), split_(partition) {
    for (size_t index = 0; index < owner.over_.functions.size(); ++index) {
      const auto* framed = std::get_if<ir::Over::Framed>(&owner.over_.functions[index]);
      if (framed == nullptr || framed->frame != edges) continue;
      Part& part = slides() && slidesByMerging(framed->accumulator, owner.input_) ? merged_ : running_;
      part.described.push_back(framed->accumulator);
      part.functions.push_back(index);
    }
    running_.set.emplace(owner.stage_, running_.described, owner.input_, slides(), partition);
    Layout set;
    merged_.set.emplace(owner.stage_, merged_.described, owner.input_, false, set);
    back_ = partition.add(set.size());
    whole_ = partition.add(set.size());
    ofRow_ = row.add(set.size());
  }

  const ir::Over::Frame edges;
  const StoredCount begin;
  const StoredCount end;

  bool slides() const { return edges.start.kind != Edge::Kind::Unbounded; }

  /// Puts the values at their functions' places.
  void moveTo(const Partition& rows, Int64 first, Int64 after, Datums& values) const {
    if (!running_.described.empty()) {
      const Int64 oldEnd = end.load(rows.entry);
      if (slides()) update(running_, rows, rows.entry, begin.load(rows.entry), least(first, oldEnd), -1);
      update(running_, rows, rows.entry, greatest(first, oldEnd), after, 1);
      place(running_, rows.group, rows.entry, values);
    }
    if (!merged_.described.empty()) moveStacks(rows, first, after, values);
    begin.store(rows.entry, first);
    end.store(rows.entry, after);
  }

  void releaseRow(Ptr group, Ptr row) const { merged_.set->release(group, row + ofRow_); }

  void restart(Ptr group, Ptr entry) const {
    running_.set->release(group, entry);
    for (const int64_t set : {back_, whole_}) merged_.set->release(group, entry + set);
    for (const StoredCount& count : {begin, end, split_}) count.store(entry, b_.int64(0));
  }

 private:
  struct Part {
    std::vector<ir::Accumulator> described;
    std::vector<size_t> functions;
    std::optional<Accumulators> set;
  };

  void update(const Part& part, const Partition& rows, Ptr set, Int64 from, Int64 to, int weight) const {
    b_.forRange(from, to, [&](Int64 index) {
      part.set->update(rows.group, set, owner_.loadRow(rows, rows.rowAt(index)), b_.int64(weight));
    });
  }

  static void place(const Part& part, Ptr group, Ptr set, Datums& values) {
    for (auto function = part.functions.begin(); Datum & value : part.set->values(group, set))
      values[*function++] = std::move(value);
  }

  void moveStacks(const Partition& rows, Int64 first, Int64 after, Datums& values) const {
    const Accumulators& set = *merged_.set;
    const Ptr group = rows.group, back = rows.entry + back_, whole = rows.entry + whole_;
    const auto turnOver = [&] {
      set.release(group, back);
      split_.store(rows.entry, after);
      const Variable<Ptr> later(back);
      b_.forRange(first, after, [&](Int64 step) {
        const Ptr row = rows.rowAt(after - 1 - (step - first));
        releaseRow(group, row);
        set.update(group, row + ofRow_, owner_.loadRow(rows, row), b_.int64(1));
        set.merge(group, row + ofRow_, later.get());
        later.set(row + ofRow_);
      });
    };
    b_.ifElse(split_.load(rows.entry) < first, turnOver,
              [&] { update(merged_, rows, back, end.load(rows.entry), after, 1); });
    set.release(group, whole);
    b_.ifThen(first < split_.load(rows.entry), [&] { set.merge(group, whole, rows.rowAt(first) + ofRow_); });
    set.merge(group, whole, back);
    place(merged_, group, whole, values);
  }

  const WindowFunctions& owner_;
  Builder& b_;
  Part running_;
  Part merged_;
  StoredCount split_;
  int64_t back_;
  int64_t whole_;
  int64_t ofRow_;
};

WindowFunctions::WindowFunctions(StageBuilder& stage, const ir::Node& node, Layout& partition, Layout& row)
    : stage_(stage),
      b_(stage.b),
      over_(*node.as<ir::Over>()),
      input_(node.input().schema),
      others_(otherColumns(input_.size(), over_.keys)),
      row_(row, typesOf(input_, others_)),
      position_(partition),
      firstPeer_(partition),
      afterPeers_(partition),
      denseRank_(partition) {
  if (over_.emit == ir::Over::Emit::EventTime || over_.emit == ir::Over::Emit::ProcessingTime)
    time_.emplace(row);
  for (const ir::Over::Function& function : over_.functions) {
    if (const auto* position = std::get_if<Position>(&function))
      needsPeers_ |= *position != Position::RowNumber;
    const auto* framed = std::get_if<ir::Over::Framed>(&function);
    if (framed == nullptr) continue;
    const ir::Over::Frame& edges = framed->frame;
    needsPeers_ |= edges.start.kind == Edge::Kind::Peers || edges.end.kind == Edge::Kind::Peers;
    if (std::ranges::none_of(frames_, [&](const auto& frame) { return frame->edges == edges; }))
      frames_.push_back(std::make_unique<Frame>(*this, edges, partition, row));
  }
}

WindowFunctions::~WindowFunctions() = default;

void WindowFunctions::storeRow(Ptr group, Ptr row, const Datums& columns) const {
  row_.store(group, row, Row{.columns = columns}.select(others_));
}

Datums WindowFunctions::loadRow(const Partition& partition, Ptr row) const {
  Row loaded{.columns = Datums(input_.size())};
  loaded.place(over_.keys, partition.keys);
  loaded.place(others_, row_.load(partition.group, row));
  return loaded.columns;
}

void WindowFunctions::releaseRow(Ptr group, Ptr row) const {
  row_.release(group, row);
  for (const auto& frame : frames_) frame->releaseRow(group, row);
}

Bool WindowFunctions::arePeers(const Partition& partition, Ptr row, const Datums& columns) const {
  const Datums other = loadRow(partition, row);
  Bool all = b_.boolean(over_.emit != ir::Over::Emit::ProcessingTime);
  for (const ir::OrderKey& key : over_.order)
    all = all & same(b_, {&other[key.column], 1}, {&columns[key.column], 1});
  return all;
}

Int64 WindowFunctions::skipWhile(const Partition& partition, Int64 from,
                                 absl::FunctionRef<Bool(Ptr)> test) const {
  const Variable<Int64> index(from);
  b_.loop([&](const Exit& found) {
    found.when(!(index.get() < partition.count));
    found.when(!test(partition.rowAt(index.get())));
    index.set(index.get() + 1);
  });
  return index.get();
}

void WindowFunctions::findPeers(const Current& current) const {
  const Partition& partition = current.partition;
  b_.ifThen(!(current.index < afterPeers_.load(partition.entry)), [&] {
    firstPeer_.store(partition.entry, current.index);
    denseRank_.add(partition.entry, b_.int64(1));
    afterPeers_.store(partition.entry, skipWhile(partition, current.index + 1, [&](Ptr row) {
                        return arePeers(partition, row, current.columns);
                      }));
  });
}

/// The number of the frame's first row, or of the one after its last. `previous` is no greater.
Int64 WindowFunctions::edgeOf(const Current& current, const Edge& edge, bool isEnd, Int64 previous) const {
  const Partition& partition = current.partition;
  switch (edge.kind) {
    case Edge::Kind::Unbounded: return isEnd ? partition.count : b_.int64(0);
    case Edge::Kind::Rows:
      return least(greatest(current.index + (edge.offset + (isEnd ? 1 : 0)), b_.int64(0)), partition.count);
    case Edge::Kind::Peers: return (isEnd ? afterPeers_ : firstPeer_).load(partition.entry);
    case Edge::Kind::Time:
      return skipWhile(partition, previous,
                       [&](Ptr row) { return time_->load(row) - time_->load(current.row) < edge.offset; });
    case Edge::Kind::Values: break;
  }
  const ir::Type type = input_[edge.key].type.withNullable(true);
  const auto keyOf = [&](const Datum& value) {
    const Datum alike = value.as(b_, type);
    return SortKey(stage_, {&alike, 1})
        .add(alike, over_.order.front().descending, over_.order.front().nullsLast);
  };
  const SortKey made = keyOf(current.columns[edge.limit]);
  const Part limit = detach(stage_, {Datum::text(made.data(), made.size())}).front().parts.front();
  return skipWhile(partition, previous, [&](Ptr row) {
    const SortKey key = keyOf(loadRow(partition, row)[edge.key]);
    return isEnd ? !runtime::keyPrecedes(b_, limit.data(), *limit.size, key.data(), key.size())
                 : runtime::keyPrecedes(b_, key.data(), key.size(), limit.data(), *limit.size);
  });
}

Datum WindowFunctions::shifted(const Current& current, const ir::Over::Shift& shift) const {
  const Partition& partition = current.partition;
  const DatumVariable value(b_, ir::typeOf(shift, input_));
  const Datum times = shift.times ? current.columns[*shift.times] : Datum::of(TypeKind::BigInt, b_.int64(1));
  const Int64 index = current.index + Int64(times.payload().front().value) * shift.rows;
  b_.ifThen(!times.isNull(b_), [&] {
    if (shift.fallback) value.set(current.columns[*shift.fallback]);
    b_.ifThen((!(index < 0)) & (index < partition.count),
              [&] { value.set(loadRow(partition, partition.rowAt(index))[shift.value]); });
  });
  return value.get();
}

Datums WindowFunctions::step(const Partition& partition) const {
  const Ptr entry = partition.entry;
  const Int64 index = position_.add(entry, b_.int64(1)) - 1;
  const Ptr row = partition.rowAt(index);
  const Current current{partition, index, row, loadRow(partition, row)};
  if (needsPeers_) findPeers(current);

  Datums values(over_.functions.size());
  for (const auto& frame : frames_) {
    const Int64 after = edgeOf(current, frame->edges.end, true, frame->end.load(entry));
    const Int64 first = edgeOf(current, frame->edges.start, false, frame->begin.load(entry));
    frame->moveTo(partition, least(first, after), after, values);
  }
  for (auto value = values.begin(); const ir::Over::Function& function : over_.functions) {
    if (const auto* shift = std::get_if<ir::Over::Shift>(&function)) *value = shifted(current, *shift);
    if (const auto* position = std::get_if<Position>(&function)) {
      *value = Datum::of(TypeKind::BigInt, *position == Position::RowNumber ? index + 1
                                           : *position == Position::Rank    ? firstPeer_.load(entry) + 1
                                                                            : denseRank_.load(entry));
    }
    ++value;
  }
  values.insert(values.begin(), current.columns.begin(), current.columns.end());
  return values;
}

Int64 WindowFunctions::firstNeeded(Ptr entry) const {
  int64_t back = 0;
  for (const ir::Over::Function& function : over_.functions) {
    if (const auto* shift = std::get_if<ir::Over::Shift>(&function)) back = std::min(back, shift->rows);
  }
  Int64 first = position(entry) + back;
  for (const auto& frame : frames_)
    first = least(first, (frame->slides() ? frame->begin : frame->end).load(entry));
  return first;
}

void WindowFunctions::restart(Ptr group, Ptr entry) const {
  for (const auto& frame : frames_) frame->restart(group, entry);
  for (const StoredCount& count : {position_, firstPeer_, afterPeers_, denseRank_})
    count.store(entry, b_.int64(0));
}

}  // namespace headrace::codegen
