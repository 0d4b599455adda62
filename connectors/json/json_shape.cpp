#include "connectors/json/json_shape.h"

#include <absl/strings/match.h>

#include <cstring>

#include "runtime/values/cpu_levels.h"

namespace headrace::connectors {
namespace {

// Input that uses its keys as data must not grow the shape without end.
constexpr size_t kMaxUndeclaredKeys = 1024;

// Any value that the loop below does not deal with itself.
rt::JsonStep readRareValue(JsonKey& key, const char* at) {
  const rt::JsonStep step = rt::skipJsonValue(at);
  if (step.expected == nullptr) *key.span = spanOfRareValue(at, step.at, key.isInteger);
  return step;
}

// The end of a short number with no exponent, or of a string of plain text. Null for any other value.
[[gnu::always_inline]] inline const char* skipPlainScalar(const char* at) {
  if (*at == '"') {
    at = rt::skipPlainText(at + 1);
    return *at == '"' ? at + 1 : nullptr;
  }
  at += *at == '-';
  const uint32_t others = ~rt::ByteVector<32>(at).digits();
  const int whole = std::countr_zero(others);
  const int size = at[whole] == '.' ? std::countr_zero(others & (others - 1)) : whole;
  const bool valid = whole > 0 && (whole == 1 || *at != '0') && size != whole + 1 && size < 32;
  return valid ? at + size : nullptr;
}

// The end of an array of such values. Null for any other array, or a broken one.
[[gnu::always_inline]] inline const char* skipPlainArray(const char* at) {
  do {
    at = skipPlainScalar(rt::skipJsonSpace(at + 1));
    if (at == nullptr) return nullptr;
  } while (*at == ',');
  at = rt::skipJsonSpace(at);
  return *at == ']' ? at + 1 : nullptr;
}

[[gnu::always_inline]] inline rt::JsonStep readObject(JsonShape* shape, JsonKey* record, const char* at,
                                                      uint8_t* traitsSeen) {
  using Vector = rt::ByteVector<32>;
  *record->span = {at++, 0, Span::Form::Object};
  JsonKey* object = record;
  JsonGuess* guess = &record->inside;
  for (uint8_t traits = 0;;) {
    if ((Vector(at).equals(Vector(guess->bytes)) & guess->compared) == guess->wanted &&
        (guess->key == nullptr || at[guess->size] > ' ')) [[likely]] {
      at += guess->size;
    } else {
      const rt::JsonStep step = shape->learn(*guess, *object, at);
      if (step.expected != nullptr) return step;
      at = step.at;
    }

    JsonKey* key = guess->key;
    if (key == nullptr) {
      if (object == record) {
        *traitsSeen = traits;
        return {at};
      }
      guess = &object->after;
      object = object->parent;
      continue;
    }

    traits |= key->traits;
    guess = &key->after;
    const char* start = at;
    if (*start == '"') {
      at = rt::skipPlainText(++start);
      if (*at == '"') [[likely]] {
        *key->span = spanOf(start, at++, Span::Form::Plain);
        continue;
      }
      const rt::JsonStep step = rt::finishJsonString(at);
      if (step.expected != nullptr) return step;
      at = step.at;
      *key->span = spanOf(start, at - 1, Span::Form::Encoded);
      continue;
    }
    if (const char* digits = start + (*start == '-'); *digits >= '0' && *digits <= '9') {
      at = rt::skipDigits(digits);
      const bool leadingZero = *digits == '0' && at - digits > 1;
      if (*at == '.' && at[1] >= '0' && at[1] <= '9' && !key->isInteger) at = rt::skipDigits(at + 1);
      if (!leadingZero && *at != '.' && (*at | 0x20) != 'e') [[likely]] {
        *key->span = spanOf(start, at, Span::Form::Plain);
        continue;
      }
    } else if (std::memcmp(start, "null", 4) == 0) {
      *key->span = spanOf(start, at += 4, Span::Form::Null);
      continue;
    } else if (*start == '{' && key->isRow) {
      *key->span = {at++, 0, Span::Form::Object};
      object = key;
      guess = &key->inside;
      continue;
    } else if (*start == '[' && (at = skipPlainArray(start)) != nullptr) {
      *key->span = spanOf(start, at, Span::Form::Nested);
      continue;
    }
    const rt::JsonStep step = readRareValue(*key, start);
    if (step.expected != nullptr) return step;
    at = step.at;
  }
}

}  // namespace

Span spanOfRareValue(const char* begin, const char* end, bool wantsInteger) {
  switch (*begin) {
    case '{':
    case '[': return spanOf(begin, end, Span::Form::Nested);
    case 'n': return spanOf(begin, end, Span::Form::Null);
    case 't':
    case 'f': return spanOf(begin, end, Span::Form::Plain);
    default: break;
  }
  const bool fraction =
      wantsInteger && std::string_view(begin, end).find_first_of(".eE") != std::string_view::npos;
  return spanOf(begin, end, fraction ? Span::Form::Fraction : Span::Form::Plain);
}

JsonKey& JsonShape::add(JsonKey* parent, std::string_view name) {
  JsonKey& key = keys_.emplace_back();
  key.name = name;
  key.parent = parent;
  key.span = &key.undeclaredSpan;
  if (parent != nullptr) parent->children.emplace(key.name, &key);
  return key;
}

void JsonShape::declare(const rt::ColumnSpec* column, uint32_t parent, Span& span) {
  JsonKey& key = column == nullptr ? add(nullptr, "") : add(&keys_[parent], column->name);
  key.span = &span;
  key.traits = JsonKey::kDeclared;
  key.isRow = column == nullptr || column->kind == TypeKind::Row;
  key.isInteger = column != nullptr && isInteger(column->kind);
  declared_ = keys_.size();
}

JsonKey& JsonShape::find(JsonKey& object, std::string_view name) {
  if (name.find('\\') != std::string_view::npos) {
    names_.trim();
    name = rt::unescapeJson(name, names_).view();
  }
  if (const auto known = object.children.find(name); known != object.children.end()) return *known->second;
  if (keys_.size() >= declared_ + kMaxUndeclaredKeys) name = "\xFF";  // one key for all the rest
  if (const auto known = object.children.find(name); known != object.children.end()) return *known->second;

  JsonKey& key = add(&object, name);
  for (size_t index = 1; index < declared_; ++index) {
    if (keys_[index].parent == &object && absl::EqualsIgnoreCase(keys_[index].name, key.name)) {
      key.traits = JsonKey::kWrongCase;
      key.meant = &keys_[index];
    }
  }
  return key;
}

rt::JsonStep JsonShape::learn(JsonGuess& guess, JsonKey& object, const char* at) {
  const bool first = &guess == &object.inside;
  const char* next = rt::skipJsonSpace(at);
  rt::JsonStep step{next + 1};
  JsonKey* key = nullptr;
  if (*next != '}') {
    if (!first && *next != ',') return {next, "',' or '}'"};
    std::string_view name;
    step = rt::readJsonKey(first ? next : next + 1, name);
    if (step.expected != nullptr) return step;
    key = &find(object, name);
  }
  guess = {.key = key};
  if (const size_t size = step.at - at; size <= sizeof guess.bytes) {
    std::memcpy(guess.bytes, at, sizeof guess.bytes);
    guess.compared = guess.wanted = rt::ByteVector<32>::first(size);
    guess.size = size;
  }
  return step;
}

rt::JsonStep JsonShape::read(const char* at) {
  return rt::withBestVectors<readObject>(this, &keys_.front(), at, &traitsSeen_);
}

const JsonKey* JsonShape::keyInWrongCase() const {
  const char* record = keys_.front().span->data;
  for (size_t index = declared_; index < keys_.size(); ++index) {
    const JsonKey& key = keys_[index];
    if (key.meant != nullptr && key.span->data > record && key.meant->span->data < record) return &key;
  }
  return nullptr;
}

void JsonShape::forgetSpans() {
  for (JsonKey& key : keys_) *key.span = {};
}

}  // namespace headrace::connectors
