#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "runtime/arena.h"
#include "runtime/json/json_number.h"
#include "runtime/json/json_tape.h"

namespace headrace::rt {

/// A JSON value. It owns nothing, and lasts as long as the arena's other values.
struct JsonNode {
  enum class Kind : uint8_t { Null, Boolean, Number, String, Array, Object, Written };

  Kind kind = Kind::Null;
  /// In an object: which of its members has the key that would be here if they were sorted.
  uint32_t sorted = 0;
  /// In an object.
  std::string_view key;
  /// A string's characters, or the JSON text of another scalar or of anything that is already Written.
  String text = {};
  std::span<const JsonNode> items;

  bool isContainer() const { return kind == Kind::Array || kind == Kind::Object; }
  /// Null unless this is an object with that key.
  const JsonNode* member(std::string_view name) const;
};

/// By UTF-16 units, as Java orders strings.
std::strong_ordering compareLikeJava(std::string_view left, std::string_view right);

using NumberSpelling = String (*)(Arena& arena, String number);

/// The value of one token that has been checked. The token of an array or object gives an empty one.
JsonNode jsonToken(Arena& arena, String token, bool escaped,
                   NumberSpelling spellNumber = canonicalJsonNumber);
/// These keep their items where they are.
inline JsonNode jsonArray(std::span<const JsonNode> items) {
  return {.kind = JsonNode::Kind::Array, .items = items};
}
/// A repeated key keeps its first place and its last value.
JsonNode jsonObject(Arena& arena, std::span<JsonNode> members);

/// How a text is to be read, and what was noticed in it.
struct JsonReading {
  NumberSpelling spellNumber = canonicalJsonNumber;
  bool metRepeatedKey = false;
};

/// Without its escapes.
std::string_view keyOf(const JsonTape::Value& member, const char* text, Arena& arena);
/// The value at a place on the tape of `text`, which it borrows from.
JsonNode jsonTree(Arena& arena, const char* text, const JsonTape& tape, uint32_t place, JsonReading& reading);

/// Gives what was expected where the text is broken, or null.
const char* parseJson(Arena& arena, String text, JsonNode& value, JsonReading& reading);
inline const char* parseJson(Arena& arena, String text, JsonNode& value) {
  JsonReading reading;
  return parseJson(arena, text, value, reading);
}

/// Without spaces, and with the keys of each object sorted. Gives nothing past `limit` bytes.
std::optional<String> writeJson(Arena& arena, const JsonNode& value, size_t limit);

}  // namespace headrace::rt
