#pragma once

#include <deque>

#include "codegen/operators/accumulators.h"

namespace headrace::codegen {

/// The stored rows of one partition of a Match, by their numbers. See runtime/state/pattern_search.h.
struct PatternRows {
  Ptr group;
  Ptr entry;
  Ptr search;
  Ptr pattern;
  const StoredRow& layout;

  Datums at(Int64 row) const;
};

/// Which rows a path gives to which variable, if `last` gets those from the cursor up to `end`.
struct Mapping {
  Ptr path;
  Int64 cursor;
  int last;
  Int64 end;

  /// The first row, and the one after the last.
  std::pair<Int64, Int64> rowsOf(int variable) const;
};

/// Generates an ir::Match::Formula. Each summary keeps its accumulators in the partition's entry from one use
/// to the next, so that rows which it has seen are not read again.
class PatternFormula {
 public:
  /// With `slides`, the rows of one use often are the later ones of the use before.
  PatternFormula(StageBuilder& stage, const ir::Node& node, const ir::Match::Formula& formula, bool slides,
                 Layout& layout);

  Datums evaluate(const PatternRows& rows, const Mapping& mapping, Int64 time) const;
  void release(const PatternRows& rows) const;

 private:
  struct Summary {
    Summary(StageBuilder& stage, const ir::Match::Summary& described, bool slides, Layout& layout);

    const ir::Match::Summary& described;
    bool retracts;
    // The rows that the accumulators hold.
    StoredCount begin;
    StoredCount end;
    Accumulators accumulators;
  };

  Datum lookUp(const ir::Match::Lookup& lookup, const ir::Type& type, const PatternRows& rows,
               const Mapping& mapping) const;
  Datum summarize(const Summary& summary, const PatternRows& rows, const Mapping& mapping) const;

  StageBuilder& stage_;
  Builder& b_;
  const ir::Match::Formula& formula_;
  ir::Schema schema_;
  std::deque<Summary> summaries_;
};

}  // namespace headrace::codegen
