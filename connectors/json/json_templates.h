#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "connectors/json/json_index.h"
#include "connectors/text/text_decoder.h"

namespace headrace::connectors {

/// A record that has been read, with holes in place of its strings, numbers and booleans. Most records differ
/// from a recent one only there, and reading them is then one comparison for each value.
///   {"id":▢,"user":{"name":"▢","email":null}}
class JsonTemplate {
 public:
  struct Value {
    Span* span;
    bool wantsInteger;
  };

  /// `values` are those of all the keys of `line`, in any order. The result is empty if the record has a
  /// value of another kind, or a key twice.
  static JsonTemplate of(std::string_view line, Span& record, std::vector<Value> values);

  bool empty() const { return steps_.empty(); }
  /// Gives the end of the line that starts at `at`, or null. Either way it may set spans of that record.
  const char* read(const char* at, JsonIndex& index) const;

 private:
  friend struct TemplateReading;

  enum class Hole : uint8_t { Text, Bare, BareInteger, Object, None };

  /// Some bytes, and the hole after them.
  struct alignas(64) Step {
    char bytes[32];
    uint32_t compared;  // a bit for each byte
    uint32_t size;
    uint32_t stop;  // the first one after the bytes, counted from the record's first
    uint32_t back;  // from there to the end of a bare value
    Span* span;
    Hole hole;
  };

  std::vector<Step> steps_;
  Span* record_ = nullptr;
};

/// A few templates, for input that mixes kinds of records. Where they keep failing they are left alone.
class JsonTemplates {
 public:
  const char* read(const char* at, JsonIndex& index) {
    if (rest_ > 0) return --rest_, nullptr;
    const char* end = recent_.front().read(at, index);
    credit_ += end != nullptr && credit_ < kMostCredit;
    return end != nullptr ? end : tryOthers(at, index);
  }

  bool wantsAnother() const { return rest_ == 0 && credit_ >= 0; }
  void add(JsonTemplate made);

 private:
  static constexpr int32_t kMostCredit = 1024;

  const char* tryOthers(const char* at, JsonIndex& index);

  std::array<JsonTemplate, 4> recent_;
  int32_t credit_ = kMostCredit;  // in records that a template has read
  uint32_t rest_ = 0;             // records until the next try
};

}  // namespace headrace::connectors
