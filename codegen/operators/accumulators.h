#pragma once

#include <memory>
#include <span>
#include <vector>

#include "codegen/state.h"

namespace headrace::codegen {

/// The accumulators of one group, with their FILTERs and DISTINCTs. They add their bytes to a Layout, and
/// `entry` is the address of any memory that has that layout and starts as zeros. So with a Layout of their
/// own, one entry can hold several sets. What they hold beyond those bytes lies in `group`.
class Accumulators {
 public:
  /// `described` must outlast this. With `retracts`, nothing is left to release once every row has been
  /// retracted.
  Accumulators(StageBuilder& stage, std::span<const ir::Accumulator> described, const ir::Schema& input,
               bool retracts, Layout& layout, bool hasOneGroup = false);
  ~Accumulators();

  /// Takes a row of the input. `weight` is 1, or -1 for a retraction.
  void update(Ptr group, Ptr entry, const Datums& columns, Int64 weight) const;
  /// Has the operator prefetch its entries, and what `update` needs beyond them. This must outlast the row
  /// loop.
  void prefetchFor(const ir::Node& node, const KeyedTable& table) const;
  /// As in ir::accumulatorSchema. Their strings are borrowed from the set, or lie in the arena.
  Datums values(Ptr group, Ptr entry) const;
  /// Expressions over those values.
  Datums results(Ptr group, Ptr entry, const ir::Exprs& results) const;

  /// Frees all that the set holds, and leaves it zeros.
  void release(Ptr group, Ptr entry) const;
  /// Adds the rows of `from`, as if they had come after those of `into`. `from` stays as it is.
  void merge(Ptr group, Ptr into, Ptr from) const;
  /// Whether a set takes constant space, and so a merge constant time.
  bool mergesInConstantTime() const;
  /// Undoes a merge. It needs `retracts`, and accumulators that neither round nor depend on the rows' order.
  void subtract(Ptr group, Ptr into, Ptr from) const;
  static bool canSubtract(std::span<const ir::Accumulator> described, const ir::Schema& input);

 private:
  struct Member;
  class Distinct;

  StageBuilder& stage_;
  std::vector<Member> members_;
  std::vector<Distinct> distincts_;
  int64_t begin_;
  int64_t end_;
};

}  // namespace headrace::codegen
