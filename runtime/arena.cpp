#include "runtime/arena.h"

#include <algorithm>

namespace headrace::rt {

void Arena::grow(size_t size) {
  constexpr size_t kFirstChunk = 16 << 10;
  const size_t capacity = std::max({kFirstChunk, size, 2 * static_cast<size_t>(limit_ - begin_)});
  chunks_.push_back(std::make_unique_for_overwrite<char[]>(capacity + kSlack));
  begin_ = next_ = chunks_.back().get();
  limit_ = begin_ + capacity;
}

void Arena::trim() {
  chunks_.erase(chunks_.begin(), chunks_.end() - 1);
  rewind();
}

}  // namespace headrace::rt
