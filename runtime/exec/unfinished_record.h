#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>

#include "runtime/block.h"
#include "runtime/checkpoint/format.h"

namespace headrace::rt {

/// The start of a record that ran past the end of its block, such as a quoted field with a line break.
class UnfinishedRecord {
 public:
  bool empty() const { return bytes_.size() == 0; }

  /// Takes the last `size` bytes of a block.
  void keep(const Block& block, size_t size);

  /// Moves the bytes to the front of the block that follows. A record that is already long takes that
  /// block's bytes instead, until it has doubled, so that decoding it again and again stays linear.
  void prependTo(Block& block);

  stored::PartialRecord freeze() const { return {std::string(bytes_.view()), offset_, linesBefore_}; }
  void restore(const stored::PartialRecord& record);

 private:
  Buffer bytes_;
  uint64_t offset_ = 0;
  uint64_t linesBefore_ = 0;
  size_t sizeWhenTried_ = 0;
};

/// By source and split.
using UnfinishedRecords = std::map<std::pair<uint32_t, uint32_t>, UnfinishedRecord>;

}  // namespace headrace::rt
