#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/values/values.h"

namespace headrace::rt {

/// Memory for the values that one input row gives rise to. It is reused for the next row.
class Arena {
 public:
  Arena() { grow(0); }

  /// At least `size` bytes, and kSlack more. Follow with `keep` before the next use of the arena.
  char* reserve(size_t size) {
    if (size > static_cast<size_t>(limit_ - next_)) [[unlikely]] {
      grow(size);
    }
    return next_;
  }
  /// Keeps what was written between the last `reserve` and `end`.
  String keep(char* end) {
    const String kept{next_, static_cast<size_t>(end - next_)};
    next_ = end;
    return kept;
  }
  String copy(std::string_view text) {
    char* out = reserve(text.size());
    text.copy(out, text.size());
    return keep(out + text.size());
  }
  /// Scratch space, not initialised.
  template <class T>
  std::span<T> allocate(size_t count) {
    char* begin = reserve(count * sizeof(T) + alignof(T));
    begin += -reinterpret_cast<uintptr_t>(begin) % alignof(T);
    keep(begin + count * sizeof(T));
    return {reinterpret_cast<T*>(begin), count};
  }

  /// Ends the life of every value in it.
  void rewind() { next_ = begin_; }
  /// Also frees all but the newest chunk.
  void trim();

 private:
  void grow(size_t size);

  char* begin_ = nullptr;
  char* next_ = nullptr;
  char* limit_ = nullptr;
  std::vector<std::unique_ptr<char[]>> chunks_;
};

}  // namespace headrace::rt
