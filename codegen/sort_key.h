#pragma once

#include <span>

#include "codegen/stage_builder.h"

namespace headrace::codegen {

/// Bytes whose order is that of some values. They lie in the arena's spare room, and so last only until
/// something else is made there.
class SortKey {
 public:
  /// With room for these values, and for one more BIGINT.
  SortKey(StageBuilder& stage, std::span<const Datum> values);
  SortKey(StageBuilder& stage, const Datums& columns, std::span<const ir::OrderKey> order);

  SortKey& add(const Datum& value, bool descending = false, bool nullsLast = false);
  SortKey& add(const Datums& columns, std::span<const ir::OrderKey> order);

  Ptr data() const { return begin_; }
  Int64 size() const;

 private:
  void addNumber(Scalar value, bool isSigned, bool descending);

  Builder& b_;
  Ptr begin_;
  Ptr end_;
  int32_t used_ = 0;  // bytes of the last word
};

}  // namespace headrace::codegen
