#include "runtime/json/json_tree.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "runtime/json/json_scan.h"
#include "runtime/values/cpu_levels.h"
#include "runtime/values/text.h"
#include "runtime/values/text_builder.h"

namespace headrace::rt {
namespace {

using Kind = JsonNode::Kind;

/// Values wait on a stack until their array or object ends, and then move to the arena side by side.
class TreeBuilder {
 public:
  TreeBuilder(Arena& arena, std::vector<JsonNode>& stack, JsonReading& reading)
      : arena_(arena), stack_(stack), reading_(reading) {
    stack.clear();
  }

  void enter(size_t /*depth*/, const JsonKey* key, const char* at) {
    // Until it ends, a value's `sorted` is the place of the one around it.
    JsonNode& node = stack_.emplace_back();
    node.sorted = std::exchange(open_, stack_.size() - 1);
    node.text.data = at;
    if (key != nullptr) node.key = key->escaped ? unescapeJson(key->text, arena_).view() : key->text;
  }

  void leave(size_t /*depth*/, bool escaped, const char* at) {
    JsonNode& node = stack_[open_];
    JsonNode value = jsonToken(arena_, {node.text.data, static_cast<size_t>(at - node.text.data)}, escaped,
                               reading_.spellNumber);
    if (value.isContainer()) {
      const std::span<JsonNode> items = arena_.allocate<JsonNode>(stack_.size() - open_ - 1);
      std::ranges::copy(std::span(stack_).last(items.size()), items.begin());
      stack_.resize(open_ + 1);
      value = value.kind == Kind::Array ? jsonArray(items) : jsonObject(arena_, items);
      reading_.metRepeatedKey |= value.items.size() < items.size();
    }
    open_ = node.sorted;
    value.key = node.key;
    node = value;
  }

 private:
  Arena& arena_;
  std::vector<JsonNode>& stack_;
  JsonReading& reading_;
  size_t open_ = 0;
};

[[gnu::always_inline]] inline const char* buildTree(Arena* arena, String text, JsonNode* value,
                                                    JsonReading* reading) {
  thread_local std::vector<JsonNode> stack;
  TreeBuilder builder(*arena, stack, *reading);
  const char* expected = scanJsonText(*arena, text, builder);
  *value = stack.front();
  return expected;
}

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

const char* parseJson(Arena& arena, String text, JsonNode& value, JsonReading& reading) {
  return withBestVectors<buildTree>(&arena, text, &value, &reading);
}

std::optional<String> writeJson(Arena& arena, const JsonNode& value, size_t limit) {
  Writer writer(arena, limit);
  return writer.write(value) ? std::optional(writer.text()) : std::nullopt;
}

}  // namespace headrace::rt
