#pragma once

#include "codegen/operators/window_bounds.h"
#include "codegen/timeline.h"

namespace headrace::codegen {

/// The open sessions of each key. A row's own lasts from its time until a gap later, and those that touch
/// become one. As in Flink, a row is late only if it joins no open session and its own has closed.
class Sessions {
 public:
  Sessions(StageBuilder& stage, const ir::Node& node, const ir::Windows& windows,
           const std::vector<int>& keys);

  /// For the user's own bytes: in a key's entry, and in each session.
  Layout& keyLayout() { return keys_.layout; }
  Layout& sessionLayout() { return open_.payload(); }
  rt::StateSpec::Entries describe() const { return open_.describe(keys_.layout); }
  const WindowBounds& bounds() const { return bounds_; }

  using Entry = KeyedTable::Entry;
  /// `absorb` moves what a later session holds into an earlier one, and `take` gets the row's session.
  void add(const Row& row, absl::FunctionRef<void(Ptr group, Ptr into, Ptr from)> absorb,
           absl::FunctionRef<void(const Entry& key, Ptr session, Int64 time)> take) const;

  struct Closed {
    const Entry& key;
    Datums keys;
    Ptr session;
    Int64 start;
    Int64 end;
  };
  /// `close` must release what the session holds. This must outlast the generation of the stage.
  void onClose(std::function<void(const Closed&)> close) const;

 private:
  Ptr join(const Entry& key, Int64 time, const Exit& late,
           absl::FunctionRef<void(Ptr group, Ptr into, Ptr from)> absorb) const;

  StageBuilder& stage_;
  Builder& b_;
  int64_t gap_;
  std::vector<int> keyColumns_;
  WindowBounds bounds_;
  Timers timers_;
  KeyedTable keys_;
  Alarm alarm_;
  /// By the time of the row that began each, which keeps them in order however they grow.
  Timeline open_;
  StoredCount start_;
  StoredCount end_;
};

}  // namespace headrace::codegen
