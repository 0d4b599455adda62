#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/values/values.h"

namespace headrace::rt {

/// Where the values of a function's argument lie in it. As in Flink, what follows the first value is not
/// read.
struct JsonTape {
  /// Its places are offsets into the text.
  struct Value {
    uint32_t begin;
    uint32_t end;
    /// In an object: what stands between its key's quotes.
    uint32_t keyBegin;
    uint32_t keyEnd;
    /// The place on the tape of the first value that is not within it.
    uint32_t next;
    bool escaped;
    bool keyEscaped;

    String in(const char* text) const { return {text + begin, end - begin}; }
    std::string_view keyIn(const char* text) const { return {text + keyBegin, keyEnd - keyBegin}; }
  };

  /// What was expected where the text is broken, or null.
  const char* expected;
  /// Each array or object comes before what it holds.
  std::span<const Value> values;
};

/// The tape lasts until the thread's next call. The same text twice in a row is scanned once, since a query
/// often takes many values from one document.
const JsonTape& scanToTape(String text);

}  // namespace headrace::rt
