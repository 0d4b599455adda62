#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/buffer.h"

namespace headrace::connectors {

/// The places of a text's quotes, backslashes and line feeds: its stops. With them, finding a string's end
/// does not have to wait for a look at its bytes, and so the processor reads many values at once.
class JsonIndex {
 public:
  static bool isStop(char byte) { return byte == '"' || byte == '\\' || byte == '\n'; }

  /// `text` is empty or ends in a line feed.
  void build(std::string_view text);

  const char* base() const { return base_; }
  bool isUtf8() const { return isUtf8_; }

  /// The first stop from `at` on, which is quick to find if `near` is near. Two more follow the last.
  const int32_t* seek(const int32_t* near, const char* at) const {
    near += base_ + *near < at;
    return base_ + near[0] >= at && base_ + near[-1] < at ? near : search(near, at);
  }

  /// Where the last reading ended.
  const int32_t* cursor = nullptr;

 private:
  const int32_t* search(const int32_t* near, const char* at) const;

  const char* base_ = nullptr;
  rt::Buffer memory_;
  const int32_t* first_ = nullptr;
  const int32_t* last_ = nullptr;  // the text's size
  bool isUtf8_ = true;
};

}  // namespace headrace::connectors
