#include "runtime/json/json_tree.h"

#include <algorithm>
#include <new>
#include <numeric>

#include "runtime/json/json_syntax.h"
#include "runtime/values/text.h"
#include "runtime/values/text_builder.h"

namespace headrace::rt {
namespace {

using Kind = JsonNode::Kind;

class Writer {
 public:
  Writer(Arena& arena, size_t limit) : out_(arena), limit_(limit) {}

  /// False once the text is past the limit.
  bool write(const JsonNode& value) {
    if (value.kind == Kind::Null) {
      out_.append("null");
    } else if (value.kind == Kind::String) {
      quote(value.text);
    } else if (!value.isContainer()) {
      out_.setEnd(copyText(out_.reserve(value.text.size), value.text));
    } else if (!writeItems(value)) {
      return false;
    }
    return out_.text().size <= limit_;
  }

  String text() const { return out_.text(); }

 private:
  void quote(String text) {
    out_.setEnd(quoteJson(out_.reserve(quotedJsonSize(text)), text, JsonEscapes::Fewest));
  }

  bool writeItems(const JsonNode& container) {
    const bool isObject = container.kind == Kind::Object;
    out_.append({isObject ? "{" : "[", 1});
    for (const JsonNode& place : container.items) {
      if (&place != container.items.data()) out_.append(",");
      const JsonNode& item = isObject ? container.items[place.sorted] : place;
      if (isObject) {
        quote({item.key.data(), item.key.size()});
        out_.append(":");
      }
      if (!write(item)) return false;
    }
    out_.append({isObject ? "}" : "]", 1});
    return true;
  }

  TextBuilder out_;
  size_t limit_;
};

}  // namespace

const JsonNode* JsonNode::member(std::string_view name) const {
  if (kind != Kind::Object) return nullptr;
  const auto place = std::ranges::partition_point(
      items, [&](const JsonNode& item) { return std::is_lt(compareLikeJava(items[item.sorted].key, name)); });
  return place != items.end() && items[place->sorted].key == name ? &items[place->sorted] : nullptr;
}

std::strong_ordering compareLikeJava(std::string_view left, std::string_view right) {
  const auto [first, second] = std::ranges::mismatch(left, right);
  if (first == left.end() || second == right.end()) return left.size() <=> right.size();
  // The characters from U+E000 to U+FFFF come after those that take two units.
  const auto rank = [](uint8_t byte) { return byte == 0xEE || byte == 0xEF ? byte + 0x10 : byte; };
  return rank(*first) <=> rank(*second);
}

JsonNode jsonToken(Arena& arena, String token, bool escaped, NumberSpelling spellNumber) {
  switch (token.data[0]) {
    case '{': return {.kind = Kind::Object};
    case '[': return {.kind = Kind::Array};
    case 'n': return {};
    case 't':
    case 'f': return {.kind = Kind::Boolean, .text = token};
    case '"': {
      const String inside{token.data + 1, token.size - 2};
      return {.kind = Kind::String, .text = escaped ? unescapeJson(inside.view(), arena) : inside};
    }
    default: return {.kind = Kind::Number, .text = spellNumber(arena, token)};
  }
}

JsonNode jsonObject(Arena& arena, std::span<JsonNode> members) {
  const std::span<uint32_t> order = arena.allocate<uint32_t>(members.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](uint32_t left, uint32_t right) {
    const std::strong_ordering keys = compareLikeJava(members[left].key, members[right].key);
    return std::is_eq(keys) ? left < right : std::is_lt(keys);
  });
  for (size_t i = 0; i < order.size(); ++i) members[i].sorted = order[i];

  constexpr uint32_t kRepeated = UINT32_MAX;
  for (size_t i = order.size(); i-- > 1;) {
    if (members[order[i - 1]].key != members[order[i]].key) continue;
    members[order[i - 1]] = members[order[i]];
    members[order[i]].sorted = kRepeated;
  }
  const size_t repeats = std::ranges::remove(members, kRepeated, &JsonNode::sorted).size();
  if (repeats > 0) return jsonObject(arena, members.first(members.size() - repeats));
  return {.kind = Kind::Object, .items = members};
}

std::string_view keyOf(const JsonTape::Value& member, const char* text, Arena& arena) {
  return member.keyEscaped ? unescapeJson(member.keyIn(text), arena).view() : member.keyIn(text);
}

JsonNode jsonTree(Arena& arena, const char* text, const JsonTape& tape, uint32_t place,
                  JsonReading& reading) {
  const JsonTape::Value& value = tape.values[place];
  const char opener = text[value.begin];
  if (opener != '{' && opener != '[')
    return jsonToken(arena, value.in(text), value.escaped, reading.spellNumber);
  size_t count = 0;
  for (uint32_t item = place + 1; item < value.next; item = tape.values[item].next) ++count;
  const std::span<JsonNode> items = arena.allocate<JsonNode>(count);
  for (uint32_t item = place + 1; JsonNode & node : items) {
    new (&node) JsonNode(jsonTree(arena, text, tape, item, reading));
    if (opener == '{') node.key = keyOf(tape.values[item], text, arena);
    item = tape.values[item].next;
  }
  JsonNode whole = opener == '[' ? jsonArray(items) : jsonObject(arena, items);
  reading.metRepeatedKey |= whole.items.size() < count;
  return whole;
}

const char* parseJson(Arena& arena, String text, JsonNode& value, JsonReading& reading) {
  const JsonTape& tape = scanToTape(text);
  if (tape.expected == nullptr) value = jsonTree(arena, arena.copy(text.view()).data, tape, 0, reading);
  return tape.expected;
}

std::optional<String> writeJson(Arena& arena, const JsonNode& value, size_t limit) {
  Writer writer(arena, limit);
  return writer.write(value) ? std::optional(writer.text()) : std::nullopt;
}

}  // namespace headrace::rt
