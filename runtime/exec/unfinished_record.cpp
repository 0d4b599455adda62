#include "runtime/exec/unfinished_record.h"

#include <algorithm>
#include <utility>

#include "runtime/values/line_ends.h"

namespace headrace::rt {

void UnfinishedRecord::keep(const Block& block, size_t size) {
  const std::string_view before = block.bytes.view().substr(0, block.bytes.size() - size);
  bytes_.append(block.bytes.view().substr(before.size()));
  offset_ = block.offset + before.size();
  linesBefore_ = block.linesBefore + countLineEnds(before);
  sizeWhenTried_ = size;
}

void UnfinishedRecord::restore(const stored::PartialRecord& record) {
  bytes_.append(record.bytes);
  offset_ = record.offset;
  linesBefore_ = record.linesBefore;
}

void UnfinishedRecord::prependTo(Block& block) {
  constexpr size_t kLongRecord = 1 << 20;
  bytes_.append(block.bytes.view());
  block.bytes.clear();
  if (!block.last && sizeWhenTried_ > kLongRecord && bytes_.size() < 2 * sizeWhenTried_) return;
  std::swap(block.bytes, bytes_);
  block.offset = offset_;
  block.linesBefore = linesBefore_;
}

}  // namespace headrace::rt
