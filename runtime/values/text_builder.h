#pragma once

#include <cstring>
#include <string_view>

#include "runtime/arena.h"

namespace headrace::rt {

/// Text whose size is not known beforehand. It grows in the arena, which others may use meanwhile.
class TextBuilder {
 public:
  explicit TextBuilder(Arena& arena) : arena_(arena) { grow(0); }
  TextBuilder(const TextBuilder&) = delete;

  /// Room for `more` bytes at the end, and kSlack. They count once `setEnd` has passed them.
  char* reserve(size_t more) {
    if (more > static_cast<size_t>(limit_ - end_)) [[unlikely]] {
      grow(more);
    }
    return end_;
  }
  void setEnd(char* end) { end_ = end; }
  void append(std::string_view text) {
    std::memcpy(reserve(text.size()), text.data(), text.size());
    end_ += text.size();
  }

  String text() const { return {begin_, static_cast<size_t>(end_ - begin_)}; }

 private:
  [[gnu::noinline]] void grow(size_t more) {
    constexpr size_t kFirstCapacity = 256;
    const std::string_view before = text().view();
    const size_t capacity = kFirstCapacity + 2 * before.size() + more;
    begin_ = arena_.reserve(capacity + kSlack);
    limit_ = begin_ + capacity;
    arena_.keep(limit_ + kSlack);
    end_ = begin_ + before.copy(begin_, before.size());
  }

  Arena& arena_;
  char* begin_ = nullptr;
  char* end_ = nullptr;
  char* limit_ = nullptr;
};

}  // namespace headrace::rt
