#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "codegen/timers.h"

namespace headrace::codegen {

/// Holds rows until the watermark reaches their times, and then hands them on in the order of those. It takes
/// the stage's timers. What is late is for its user to say: a row behind the watermark is due at the next
/// rise.
///
/// State: an entry and a timer for each key and time, with their rows; all freed once those have been handed
/// on.
class TimeOrder {
 public:
  /// The rows of one key and one time.
  struct Moment {
    Int64 time;
    Datums keys;
    Ptr group;
    Int64 hash;  // of the keys
    Ptr data;
  };

  /// Rows of one moment go by `ties`, and then by their arrival.
  TimeOrder(StageBuilder& stage, const Timers& timers, const ir::Schema& input, std::vector<int> keys,
            std::vector<ir::OrderKey> ties = {});

  void hold(const Row& row, Int64 time) const;
  /// Makes sure that the key has such a moment, if only without rows.
  void wake(const Datums& keys, Int64 hash, Int64 time) const;

  /// `body` is generated later, so this must outlast that. The strings that it sees last until it ends.
  void onDue(std::function<void(const Moment&)> body) const;
  /// Each is an input row of its own, so what lies in the arena does not outlast it.
  void forEachRow(const Moment& moment, absl::FunctionRef<void(const Datums& columns)> body) const;

 private:
  KeyedTable::Entry momentOf(Datums keys, Int64 hash, Int64 time) const;
  void release(const Moment& moment) const;

  StageBuilder& stage_;
  Timers timers_;
  std::vector<int> keys_;
  std::vector<int> others_;
  std::vector<ir::OrderKey> ties_;
  KeyedTable moments_;
  // Without ties the rows are in a list, and with them in a map.
  std::optional<StoredList> list_;
  std::optional<StoredMap> map_;
  Layout member_;
  std::optional<StoredRow> row_;
};

/// Timers::timeOf, but it fails the job for a NULL, which an outer join can give an event time.
Int64 requiredTime(StageBuilder& stage, const Timers& timers, const ir::Node& node, const Datums& columns,
                   int column);

}  // namespace headrace::codegen
