#include "runtime/json/json_tape.h"

#include <cctype>
#include <utility>
#include <vector>

#include "runtime/buffer.h"
#include "runtime/json/json_scan.h"
#include "runtime/values/cpu_levels.h"

namespace headrace::rt {
namespace {

using Value = JsonTape::Value;

class Recorder {
 public:
  Recorder(const char* text, std::vector<Value>& values) : text_(text), values_(values) {}

  // Until it ends, a value's `next` is the place of the one around it.
  [[gnu::always_inline]] void enter(size_t /*depth*/, const JsonKey* key, const char* at) {
    if (count_ == values_.size()) [[unlikely]] {
      values_.resize(2 * count_ + 16);
    }
    Value& value = values_[count_];
    value.begin = at - text_;
    value.next = std::exchange(open_, count_++);
    if (key == nullptr) return;
    value.keyBegin = key->text.data() - text_;
    value.keyEnd = value.keyBegin + key->text.size();
    value.keyEscaped = key->escaped;
  }

  [[gnu::always_inline]] void leave(size_t /*depth*/, bool escaped, const char* at) {
    Value& value = values_[open_];
    value.end = at - text_;
    value.escaped = escaped;
    open_ = std::exchange(value.next, count_);
  }

  std::span<const Value> values() const { return {values_.data(), count_}; }

 private:
  const char* text_;
  std::vector<Value>& values_;
  uint32_t count_ = 0;
  uint32_t open_ = 0;
};

struct LastScan {
  Buffer text;  // with a zero after it, at which the scan stops
  std::vector<Value> values;
  JsonTape tape{"a value", {}};
};

[[gnu::always_inline]] inline void scan(LastScan* last) {
  const std::string_view text = last->text.view();
  Recorder recorder(text.data(), last->values);
  const char* begin = skipJsonSpace(text.data());
  const auto [end, expected] = scanJson<JsonRules::Strict>(begin, recorder);
  last->tape = {expected, recorder.values()};
  if (expected != nullptr || *begin == '{' || *begin == '[' || *begin == '"') return;
  const bool wordEnds = *begin > '9' && std::ispunct(static_cast<uint8_t>(*end)) != 0;
  if (end != text.data() + text.size() && skipJsonSpace(end) == end && !wordEnds)
    last->tape.expected = "a space after the value";
}

}  // namespace

const JsonTape& scanToTape(String text) {
  thread_local LastScan scanned;
  LastScan& last = scanned;
  if (last.text.view() == text.view()) return last.tape;
  last.text.clear();
  char* copy = last.text.reserve(text.size + 1);
  text.view().copy(copy, text.size);
  copy[text.size] = 0;
  last.text.setEnd(copy + text.size);
  withBestVectors<scan>(&last);
  return last.tape;
}

}  // namespace headrace::rt
