#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>

#include "connectors/text/text_decoder.h"
#include "runtime/json/json_syntax.h"

namespace headrace::connectors {

/// For any value but a string.
Span spanOfRareValue(const char* begin, const char* end, bool wantsInteger);

struct JsonKey;

/// What came after some place the last time: the bytes up to the next value, such as `, "price": `, and
/// whose value that was. It learns the writer's key order and spacing alike.
struct JsonGuess {
  char bytes[32] = {};
  uint32_t compared = 0;  // a bit for each byte
  uint32_t wanted = 1;    // the same bits; at first, something that no comparison gives
  uint32_t size = 0;
  JsonKey* key = nullptr;  // null when the object ended there
};

/// A key that the table declares or that the input has shown, or the record itself.
struct JsonKey {
  static constexpr uint8_t kDeclared = 1;
  static constexpr uint8_t kWrongCase = 2;

  JsonGuess after;   // its value
  JsonGuess inside;  // the opening brace of a ROW
  Span* span = nullptr;
  JsonKey* parent = nullptr;
  uint8_t traits = 0;
  bool isRow = false;
  bool isInteger = false;

  std::string name;
  Span undeclaredSpan;
  const JsonKey* meant = nullptr;  // the declared key that this one is, but for letter case
  std::unordered_map<std::string_view, JsonKey*> children;
};

/// Finds the values of a record's keys. A right guess costs one comparison; a wrong one, a look-up.
class JsonShape {
 public:
  /// The first key is the record, with `parent` null. Keys are numbered as they are added.
  void declare(const rt::ColumnSpec* column, uint32_t parent, Span& span);

  /// Reads the object that starts at `at`, and sets the spans of its keys.
  rt::JsonStep read(const char* at);
  /// The traits of all the keys that the last `read` met.
  uint8_t traitsSeen() const { return traitsSeen_; }
  /// A key of the last record that differs only in letter case from a declared one that the record lacks.
  const JsonKey* keyInWrongCase() const;
  void forgetSpans();

  /// Reads from the end of a value, or from an opening brace, to the next value, and mends the guess.
  rt::JsonStep learn(JsonGuess& guess, JsonKey& object, const char* at);

 private:
  JsonKey& add(JsonKey* parent, std::string_view name);
  JsonKey& find(JsonKey& object, std::string_view name);

  std::deque<JsonKey> keys_;
  size_t declared_ = 0;
  rt::Arena names_;
  uint8_t traitsSeen_ = 0;
};

}  // namespace headrace::connectors
