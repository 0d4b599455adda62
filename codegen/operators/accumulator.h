#pragma once

#include <memory>

#include "codegen/state.h"

// The kinds of accumulator. Operators use them through accumulators.h.
namespace headrace::codegen {

/// Generates what one ir::Accumulator does with its part of an entry, which starts as zeros. It knows nothing
/// of FILTER and DISTINCT. With retractions, nothing is left to release once every value has been retracted.
class Accumulator {
 public:
  struct Setting {
    StageBuilder& stage;
    const ir::Accumulator& described;
    ir::Type argument;
    ir::Type result;
    bool retracts;
    bool hasOneGroup;
  };

  explicit Accumulator(const Setting& setting)
      : stage_(setting.stage), b_(stage_.b), described_(setting.described), type_(setting.result) {}
  virtual ~Accumulator() = default;

  /// `weight` is 1, or -1 for a retraction.
  virtual void add(Ptr group, Ptr entry, const Datum& argument, Int64 weight) const = 0;
  /// Its strings are borrowed from the entry, or lie in the arena.
  virtual Datum value(Ptr group, Ptr entry) const = 0;
  virtual void release(Ptr /*group*/, Ptr /*entry*/) const {}
  virtual void merge(Ptr group, Ptr into, Ptr from) const = 0;
  /// Undoes a merge. Only for one that retracts, and for which Accumulators::canSubtract holds.
  virtual void subtract(Ptr /*group*/, Ptr /*into*/, Ptr /*from*/) const { HEADRACE_CHECK(false); }
  /// Whether it takes constant space, and `merge` constant time.
  virtual bool isSmall() const { return true; }

  /// One that remembers the order of its values can go through them.
  virtual bool hasOrder() const { return false; }
  virtual void forEach(Ptr /*group*/, Ptr /*entry*/, absl::FunctionRef<void(const Datum&)> /*body*/) const {}

 protected:
  using Kind = ir::Accumulator::Kind;

  StageBuilder& stage_;
  Builder& b_;
  const ir::Accumulator& described_;
  ir::Type type_;
};

/// Count, Sum and the terms of a sum; and of insert-only input Min, Max, First and Last. Otherwise null.
std::unique_ptr<Accumulator> makeSmallAccumulator(const Accumulator::Setting& setting, Layout& layout);
/// The rest, which hold their values.
std::unique_ptr<Accumulator> makeHoldingAccumulator(const Accumulator::Setting& setting, Layout& layout);

}  // namespace headrace::codegen
