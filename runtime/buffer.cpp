#include "runtime/buffer.h"

#include <algorithm>
#include <utility>

namespace headrace::rt {

void Buffer::grow(size_t more) {
  capacity_ = std::max(size_ + more, 2 * capacity_);
  auto larger = std::make_unique_for_overwrite<char[]>(capacity_ + kSlack);
  std::copy_n(bytes_.get(), size_, larger.get());
  bytes_ = std::move(larger);
}

}  // namespace headrace::rt
