#pragma once

#include <memory>

#include "codegen/state.h"

namespace headrace::codegen {

/// One change to a group.
struct GroupChange {
  const KeyedTable::Entry& entry;
  const Datums& keys;
  const Row& row;
  /// 1, or -1 for a retraction.
  Int64 weight;
};

/// Generates what one ir::Accumulator does with its part of a group's entry, which starts as zeros.
class Accumulator {
 public:
  /// Adds the accumulator's state to `layout`.
  static std::unique_ptr<Accumulator> make(StageBuilder& stage, const ir::Accumulator& described,
                                           const Row& row, const Datums& keys, bool retracts, Layout& layout);
  virtual ~Accumulator() = default;

  /// Unless the row's argument is NULL or its filter is not TRUE.
  void update(const GroupChange& change) const;
  /// Its strings are borrowed from the entry. With retractions, nothing is left to release once every row
  /// has been retracted.
  virtual Datum value(Ptr group, Ptr entry) const = 0;

  /// `argument` is not NULL.
  virtual void add(const GroupChange& change, const Datum& argument) const = 0;

 protected:
  Accumulator(StageBuilder& stage, const ir::Accumulator& described)
      : stage_(stage), b_(stage.b), described_(described) {}

  Datum apply(std::string_view name, const Datum& left, const Datum& right, const ir::Type& result) const;

  StageBuilder& stage_;
  Builder& b_;
  const ir::Accumulator& described_;
};

}  // namespace headrace::codegen
