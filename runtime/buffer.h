#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "runtime/values/values.h"

namespace headrace::rt {

/// Growing bytes that are not zeroed, with kSlack after them.
class Buffer {
 public:
  Buffer() { grow(0); }

  char* data() { return bytes_.get(); }
  const char* data() const { return bytes_.get(); }
  size_t size() const { return size_; }
  std::string_view view() const { return {data(), size_}; }

  /// Room for `more` bytes at the end. They count once `setEnd` has passed them.
  char* reserve(size_t more) {
    if (more > capacity_ - size_) [[unlikely]] {
      grow(more);
    }
    return data() + size_;
  }
  void setEnd(const char* end) { size_ = static_cast<size_t>(end - data()); }
  void append(std::string_view text) {
    char* out = reserve(text.size());
    setEnd(out + text.copy(out, text.size()));
  }
  void clear() { size_ = 0; }

 private:
  void grow(size_t more);

  std::unique_ptr<char[]> bytes_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

/// A vector whose `add` is a few instructions wherever it is inlined.
template <class Record>
class Records {
 public:
  std::span<const Record> all() const {
    return {reinterpret_cast<const Record*>(bytes_.data()), bytes_.size() / sizeof(Record)};
  }
  bool empty() const { return bytes_.size() == 0; }
  /// Takes no branch on `wanted`.
  [[gnu::always_inline]] void add(Record record, bool wanted = true) {
    char* out = bytes_.reserve(sizeof record);
    bytes_.setEnd(out + (wanted ? sizeof record : 0));
    *reinterpret_cast<Record*>(out) = record;
  }
  void clear() { bytes_.clear(); }

 private:
  Buffer bytes_;
};

}  // namespace headrace::rt
