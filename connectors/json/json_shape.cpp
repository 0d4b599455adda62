#include "connectors/json/json_shape.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <cstring>

#include "connectors/json/json_values.h"
#include "runtime/state/hash.h"
#include "runtime/values/cpu_levels.h"
#include "runtime/values/digits.h"

namespace headrace::connectors {
namespace {

// Input that uses its keys as data must not grow the shape without end.
constexpr size_t kMaxUndeclaredKeys = 1024;
constexpr size_t kMaxGapBytes = 4 << 20;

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

[[gnu::always_inline]] inline rt::JsonStep readRareValue(JsonKey& key, const char* at) {
  const char* end = *at == '[' ? skipPlainArray(at) : nullptr;
  const rt::JsonStep step = end != nullptr ? rt::JsonStep{end} : rt::skipJsonValue(at);
  if (step.expected == nullptr) *key.span = spanOfRareValue(at, step.at, key.isInteger);
  return step;
}

}  // namespace

/// One call of JsonShape::read. All of it is inlined, and so lies in registers.
class JsonReading {
 public:
  [[gnu::always_inline]] static rt::JsonStep read(JsonShape* shape, JsonIndex* index, const char* at) {
    return JsonReading(*shape, *index, at).readRecord();
  }

 private:
  using Vector = rt::ByteVector<sizeof(JsonGap::head)>;

  [[gnu::always_inline]] JsonReading(JsonShape& shape, JsonIndex& index, const char* at)
      : shape_(shape), index_(index), base_(index.base()), at_(at), stop_(index.seek(index.cursor, at)) {}

  [[gnu::always_inline]] rt::JsonStep readRecord() {
    const Span::Form stringForm = index_.isUtf8() ? Span::Form::Plain : Span::Form::Encoded;
    JsonKey* object = shape_.record_;
    JsonGap** guess = &shape_.first_;
    *object->span = {at_++, 0, Span::Form::Object};
    for (uint8_t traits = 0;;) {
      JsonGap* gap = *guess;
      if (!isNext(*gap)) [[unlikely]] {
        rt::JsonStep fault;
        gap = lookUp(*object, fault);
        if (gap == nullptr) return fault;
        *guess = gap;
      }
      guess = &gap->next;
      stop_ += gap->stops;
      if (gap->span == nullptr) {
        at_ += gap->text.size();
        if ((object = object->parent) != nullptr) continue;
        shape_.traitsSeen_ = traits;
        index_.cursor = stop_;
        return {at_};
      }
      traits |= gap->traits;
      // Not from the end of the value before, which may take a while to be known.
      const char* start = base_ + stop_[-1] + gap->afterStops;
      if (static_cast<uint8_t>(*start) <= ' ') [[unlikely]] {
        start = rt::skipJsonSpace(start);
        stop_ = index_.seek(stop_, start);
      }
      if (*start == '"') {
        if (!readString(start + 1, *gap->span, stringForm)) return rt::finishJsonString(at_);
      } else if (readShortValue(start, *gap)) {
        continue;
      } else if (*start == '{' && gap->key->isRow) {
        *gap->span = {start, 0, Span::Form::Object};
        at_ = start + 1;
        object = gap->key;
        guess = &gap->inside;
      } else if (const rt::JsonStep step = readRareValue(*gap->key, start); step.expected == nullptr) {
        stop_ = index_.seek(stop_, at_ = step.at);
      } else {
        return step;
      }
    }
  }

  [[gnu::always_inline]] bool isNext(const JsonGap& gap) const {
    if ((Vector(at_).equals(Vector(gap.head)) & gap.compared) != gap.wanted) return false;
    for (size_t done = sizeof(Vector); gap.isLong && done < gap.text.size(); done += sizeof(Vector))
        [[unlikely]] {
      const size_t from = std::min(done, gap.text.size() - sizeof(Vector));
      if (~Vector(at_ + from).equals(Vector(gap.text.data() + from)) != 0) return false;
    }
    return true;
  }

  [[gnu::always_inline]] JsonGap* lookUp(JsonKey& object, rt::JsonStep& fault) const {
    // The ends of the key, if one comes next.
    const size_t size = *at_ == '}' ? 0 : base_ + stop_[1] - at_;
    const uint64_t mask = rt::firstBytes(std::min<size_t>(size, 8));
    const uint64_t hash = rt::hashWord((rt::loadWord(at_) & mask) * 31 + reinterpret_cast<uintptr_t>(&object),
                                       (rt::loadWord(at_ + size - std::min<size_t>(size, 8)) & mask) + size);
    JsonGap*& gap = shape_.recent_[hash % shape_.recent_.size()];
    if (gap != nullptr && gap->object == &object && gap->isFirst == (at_[-1] == '{') && isNext(*gap))
      return gap;
    return gap = shape_.learn(object, at_, fault);
  }

  /// False leaves `at_` where the string is broken.
  [[gnu::always_inline]] bool readString(const char* start, Span& span, Span::Form form) {
    for (at_ = base_ + *++stop_; *at_ != '"'; at_ = base_ + *stop_) [[unlikely]] {
      if (*at_ != '\\' || rt::skipJsonEscape(at_) == nullptr) return false;
      stop_ += at_[1] == '"' || at_[1] == '\\' ? 2 : 1;
      form = Span::Form::Encoded;
    }
    ++stop_;
    span = spanOf(start, at_++, form);
    return true;
  }

  [[gnu::always_inline]] bool readShortValue(const char* start, const JsonGap& gap) {
    Span::Form form = Span::Form::Plain;
    at_ = skipShortValue(start, gap.key->isInteger, form);
    if (at_ != nullptr) *gap.span = spanOf(start, at_, form);
    return at_ != nullptr;
  }

  JsonShape& shape_;
  JsonIndex& index_;
  const char* const base_;
  const char* at_;
  const int32_t* stop_;  // the first from `at_` on
};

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
  record_ = &keys_.front();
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

JsonGap* JsonShape::learn(JsonKey& object, const char* at, rt::JsonStep& fault) {
  const bool first = at[-1] == '{';
  const char* next = rt::skipJsonSpace(at);
  const char* end = next + 1;
  std::string_view name;
  if (*next != '}') {
    fault = first || *next == ',' ? rt::readJsonKey(first ? next : next + 1, name)
                                  : rt::JsonStep{next, "',' or '}'"};
    if (fault.expected != nullptr) return nullptr;
    end = fault.at;
  }
  std::string_view text(at, end);
  JsonGap* place = &unkept_;
  if (gapBytes_ <= kMaxGapBytes) {
    // A closing brace may come first or later.
    const auto [kept, isNew] = object.gaps.try_emplace(std::string(text) + (first ? "{" : ""));
    if (!isNew) return &kept->second;
    place = &kept->second;
    text = {kept->first.data(), text.size()};
  }

  JsonGap& gap = *place;
  const auto compared = rt::ByteVector<sizeof gap.head>::first(text.size());
  gap = {.compared = place == &unkept_ ? 0 : compared,
         .wanted = compared,
         .stops = static_cast<uint32_t>(std::ranges::count_if(text, JsonIndex::isStop)),
         .afterStops = static_cast<int32_t>(std::find_if(text.rbegin(), text.rend(), JsonIndex::isStop) -
                                            text.rbegin() + 1),
         .next = &none_,
         .inside = &none_,
         .isLong = text.size() > sizeof gap.head,
         .isFirst = first,
         .object = &object,
         .text = text};
  text.copy(gap.head, sizeof gap.head);
  gapBytes_ += sizeof gap + text.size();
  if (*next == '}') return &gap;
  gap.key = &find(object, name);
  gap.span = gap.key->span;
  gap.traits = gap.key->traits;
  return &gap;
}

void JsonShape::forgetGaps() {
  for (JsonKey& key : keys_) key.gaps.clear();
  recent_ = {};
  first_ = &none_;
  gapBytes_ = 0;
}

rt::JsonStep JsonShape::read(const char* at, JsonIndex& index) {
  if (gapBytes_ > kMaxGapBytes) [[unlikely]] {
    forgetGaps();
  }
  return rt::withBestVectors<JsonReading::read>(this, &index, at);
}

const JsonKey* JsonShape::keyInWrongCase() const {
  const char* record = keys_.front().span->data;
  for (size_t index = declared_; index < keys_.size(); ++index) {
    const JsonKey& key = keys_[index];
    if (key.meant != nullptr && key.span->data > record && key.meant->span->data < record) return &key;
  }
  return nullptr;
}

JsonTemplate JsonShape::templateOf(std::string_view line) const {
  std::vector<JsonTemplate::Value> values;
  for (const JsonKey& key : keys_) {
    if (key.span->data > line.data()) values.push_back({key.span, key.isInteger});
  }
  return JsonTemplate::of(line, *record_->span, std::move(values));
}

void JsonShape::forgetSpans() {
  for (JsonKey& key : keys_) *key.span = {};
}

}  // namespace headrace::connectors
