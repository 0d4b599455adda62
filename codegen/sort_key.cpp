#include "codegen/sort_key.h"

#include "derived/intrinsics.h"
#include "ir/encoding.h"

namespace headrace::codegen {
namespace {

Datums orderedBy(const Datums& columns, std::span<const ir::OrderKey> order) {
  Datums values;
  for (const ir::OrderKey& key : order) values.push_back(columns[key.column]);
  return values;
}

}  // namespace

SortKey::SortKey(StageBuilder& stage, const Datums& columns, std::span<const ir::OrderKey> order)
    : SortKey(stage, orderedBy(columns, order)) {}

SortKey::SortKey(StageBuilder& stage, std::span<const Datum> values) : b_(stage.b) {
  constexpr int64_t kMostBytesPerPart = 16;
  int64_t parts = 1;
  for (const Datum& value : values) parts += value.parts.size();
  begin_ = end_ =
      runtime::reserveInArena(b_, stage.context, textBytes(b_, values) * 2 + parts * kMostBytesPerPart);
}

Int64 SortKey::size() const { return runtime::bytesBetween(b_, begin_, end_); }

void SortKey::addNumber(Scalar value, bool isSigned, bool descending) {
  const size_t bytes = sizeOf(value.machine);
  const uint64_t sign = isSigned ? uint64_t{1} << (8 * bytes - 1) : 0;
  end_ = runtime::mergeNumberKey(b_, end_, b_.int32(used_), toInt64(value),
                                 b_.int64(descending ? ~sign : sign), b_.int32(bytes));
  used_ = (used_ + bytes) % sizeof(uint64_t);
}

SortKey& SortKey::add(const Datum& value, bool descending, bool nullsLast) {
  if (value.type.nullable()) addNumber(value.isNull(b_), false, !nullsLast);
  if (value.type.kind() == TypeKind::Row) {
    for (const Datum& field : value.fields()) add(field, descending, descending);
    return *this;
  }
  for (const Part& part : value.payload()) {
    const Machine machine = part.value.machine;
    if (part.isText()) used_ = 0;
    if (value.type.kind() == TypeKind::Array) {
      end_ = runtime::appendListKey(b_, end_, part.data(), *part.size,
                                    b_.constantText(ir::typeInfoOf(value.type)), b_.boolean(descending));
    } else if (part.isText()) {
      end_ = runtime::appendTextKey(b_, end_, part.data(), *part.size, b_.boolean(descending));
    } else if (machine == Machine::Float || machine == Machine::Double) {
      addNumber(runtime::orderOfDouble(b_, Int64(b_.bitsOf(b_.convert(part.value, Machine::Double)))), true,
                descending);
    } else if (machine == Machine::Int128) {
      addNumber(toInt64(operate<Scalar>(Builder::Operation::ShiftRight, part.value, 64)), true, descending);
      addNumber(toInt64(part.value), false, descending);
    } else {
      addNumber(part.value, true, descending);
    }
  }
  return *this;
}

SortKey& SortKey::add(const Datums& columns, std::span<const ir::OrderKey> order) {
  for (const ir::OrderKey& key : order) add(columns[key.column], key.descending, key.nullsLast);
  return *this;
}

}  // namespace headrace::codegen
