#pragma once

#include <functional>
#include <memory>

#include "codegen/state.h"

namespace headrace::codegen {

/// What every kind of OVER shares: it walks through a partition's rows in their order, and gives the values
/// of the functions for each. A step takes constant time on average, however wide the frames are, or
/// logarithmic time with an accumulator that holds its values.
class WindowFunctions {
 public:
  struct Partition {
    Ptr group;
    Ptr entry;
    Datums keys;
    /// Rows are numbered from 0. Of those up to `count`, only the ones from firstNeeded on are asked for.
    Int64 count;
    std::function<Ptr(Int64)> rowAt;
  };

  /// Adds to the layouts of a partition's entry and of a row.
  WindowFunctions(StageBuilder& stage, const ir::Node& node, Layout& partition, Layout& row);
  ~WindowFunctions();

  void storeRow(Ptr group, Ptr row, const Datums& columns) const;
  Datums loadRow(const Partition& partition, Ptr row) const;
  void releaseRow(Ptr group, Ptr row) const;
  /// Only on a clock.
  const StoredCount& time() const { return *time_; }
  Bool arePeers(const Partition& partition, Ptr row, const Datums& columns) const;

  /// The number of the row that `step` takes next.
  Int64 position(Ptr entry) const { return position_.load(entry); }
  /// Gives that row's columns and then the functions' values. All its peers must be there.
  Datums step(const Partition& partition) const;
  Int64 firstNeeded(Ptr entry) const;
  /// Frees what the walk holds, and goes back to the first row.
  void restart(Ptr group, Ptr entry) const;

 private:
  class Frame;
  /// The row of a step.
  struct Current {
    const Partition& partition;
    Int64 index;
    Ptr row;
    Datums columns;
  };

  void findPeers(const Current& current) const;
  Int64 edgeOf(const Current& current, const ir::Over::Edge& edge, bool isEnd, Int64 previous) const;
  Int64 skipWhile(const Partition& partition, Int64 from, absl::FunctionRef<Bool(Ptr)> test) const;
  Datum shifted(const Current& current, const ir::Over::Shift& shift) const;

  StageBuilder& stage_;
  Builder& b_;
  const ir::Over& over_;
  const ir::Schema& input_;
  std::vector<int> others_;
  StoredRow row_;
  std::optional<StoredCount> time_;
  StoredCount position_;
  StoredCount firstPeer_;
  StoredCount afterPeers_;
  StoredCount denseRank_;
  bool needsPeers_ = false;
  std::vector<std::unique_ptr<Frame>> frames_;
};

}  // namespace headrace::codegen
