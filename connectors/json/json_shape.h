#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>

#include "connectors/json/json_index.h"
#include "connectors/json/json_templates.h"
#include "connectors/text/text_decoder.h"
#include "runtime/json/json_syntax.h"

namespace headrace::connectors {

/// For any value but a string.
Span spanOfRareValue(const char* begin, const char* end, bool wantsInteger);

struct JsonKey;

/// Bytes that have stood before a value, such as `, "price": `, or that have ended an object. Each remembers
/// the gap that came after it the last time, and so they learn the writer's key order and spacing alike.
struct alignas(64) JsonGap {
  char head[32] = {};
  uint32_t compared = 0;   // a bit for each byte of `head`
  uint32_t wanted = 1;     // the same bits; in the gap that is none, something that no comparison gives
  uint32_t stops = 0;      // see JsonIndex
  int32_t afterStops = 0;  // from the last of them to the value
  Span* span = nullptr;    // null at an object's end
  JsonGap* next = nullptr;

  JsonGap* inside = nullptr;  // the first gap of a ROW
  uint8_t traits = 0;
  bool isLong = false;
  bool isFirst = false;
  JsonKey* key = nullptr;
  JsonKey* object = nullptr;
  std::string_view text;
};

/// A key that the table declares or that the input has shown, or the record itself.
struct JsonKey {
  static constexpr uint8_t kDeclared = 1;
  static constexpr uint8_t kWrongCase = 2;

  Span* span = nullptr;
  JsonKey* parent = nullptr;
  uint8_t traits = 0;
  bool isRow = false;
  bool isInteger = false;

  std::string name;
  Span undeclaredSpan;
  const JsonKey* meant = nullptr;  // the declared key that this one is, but for letter case
  std::unordered_map<std::string_view, JsonKey*> children;
  std::unordered_map<std::string, JsonGap> gaps;
};

/// Finds the values of a record's keys. A right guess at the next gap costs one comparison; a wrong one, a
/// look-up.
class JsonShape {
 public:
  /// The first key is the record, with `parent` null. Keys are numbered as they are added.
  void declare(const rt::ColumnSpec* column, uint32_t parent, Span& span);

  /// Reads the object that starts at `at`, and sets the spans of its keys.
  rt::JsonStep read(const char* at, JsonIndex& index);
  /// The traits of all the keys that the last `read` met.
  uint8_t traitsSeen() const { return traitsSeen_; }
  /// A key of the last record that differs only in letter case from a declared one that the record lacks.
  const JsonKey* keyInWrongCase() const;
  /// Of the last record, which is all that `line` holds.
  JsonTemplate templateOf(std::string_view line) const;
  void forgetSpans();
  void forgetGaps();

 private:
  friend class JsonReading;

  /// Reads from the end of a value, or from an opening brace, to the next value. Null gives a fault.
  JsonGap* learn(JsonKey& object, const char* at, rt::JsonStep& fault);
  JsonKey& add(JsonKey* parent, std::string_view name);
  JsonKey& find(JsonKey& object, std::string_view name);

  std::deque<JsonKey> keys_;
  JsonKey* record_ = nullptr;
  size_t declared_ = 0;
  rt::Arena names_;
  uint8_t traitsSeen_ = 0;

  JsonGap none_;
  JsonGap unkept_;  // for the rest of a record with too many; it is never guessed right
  JsonGap* first_ = &none_;
  size_t gapBytes_ = 0;
  std::array<JsonGap*, 2048> recent_ = {};  // by a hash of their keys
};

}  // namespace headrace::connectors
