// The half of JsonDecoder that turns the text of a collection, which has been checked, into its encoding.
#include <algorithm>

#include "connectors/json/json_decoder.h"
#include "runtime/functions/read_text.h"

namespace headrace::connectors {
namespace {

// From an opening bracket, or the end of a value, to the next value, key or closing bracket.
const char* nextItem(const char* at) {
  at = rt::skipJsonSpace(at);
  return *at == ',' ? rt::skipJsonSpace(at + 1) : at;
}

// Moves past the value. Of a string, the span is the inside.
Span takeValue(const char*& at, bool wantsInteger) {
  const char* start = at;
  if (*start == '"') {
    at = rt::skipPlainText(++start);
    const bool plain = *at == '"';
    at = plain ? at + 1 : rt::finishJsonString(at).at;
    return spanOf(start, at - 1, plain ? Span::Form::Plain : Span::Form::Encoded);
  }
  at = rt::skipDigits(start + (*start == '-'));
  if (*at == '.' && !wantsInteger) at = rt::skipDigits(at + 1);
  if (*at == ',' || *at == ']' || *at == '}') return spanOf(start, at, Span::Form::Plain);
  at = rt::skipJsonValue(start).at;
  return spanOfRareValue(start, at, wantsInteger);
}

// Adds elements for as long as they are plain values of their type, and gives the first that is not.
template <class T>
[[gnu::flatten]] const char* addPlainElements(const char* at, rt::ResultType type, rt::ListBuilder& list,
                                              rt::Context& context) {
  while (*at != ']' && list.bytes() <= list::kMaxBytes) {
    const char* end = nullptr;
    if constexpr (rt::OneOf<T, rt::String>) {
      if (*at != '"' || *(end = rt::skipPlainText(at + 1)) != '"') break;
      list.add(rt::String{at + 1, static_cast<size_t>(end++ - at - 1)});
    } else if constexpr (rt::Number<T>) {
      const rt::ByteVector<32> bytes(at);
      const uint32_t stops = bytes.equals(',') | bytes.equals(']');
      const size_t size = std::countr_zero(stops);
      const std::optional<T> value = stops == 0 ? std::nullopt : rt::readText<T>(context, {at, size}, type);
      if (!value) break;
      list.add(*value);
      end = at + size;
    } else {
      break;
    }
    at = nextItem(end);
  }
  return at;
}

}  // namespace

FieldState JsonDecoder::readList(uint32_t node, const char*& at, rt::String& encoding, rt::Context& context) {
  const TypeKind kind = nodes_[node].column->kind;
  rt::ListBuilder list(context.arena);
  const FieldState state = kind == TypeKind::Array ? addElements(node, at, list, context)
                           : kind == TypeKind::Row ? addFields(node, at, list, context)
                                                   : addEntries(node, at, list, context);
  ++at;
  if (state != FieldState::Value) return state;
  encoding = list.finish();
  if (kind == TypeKind::Map || kind == TypeKind::Multiset)
    encoding = rt::withUniqueKeys(context.arena, encoding);
  return state;
}

FieldState JsonDecoder::addElements(uint32_t node, const char*& at, rt::ListBuilder& list,
                                    rt::Context& context) {
  const uint32_t item = nodes_[node].firstItem;
  const rt::ColumnSpec& element = *nodes_[item].column;
  for (++at;;) {
    at = rt::visitKind(element.kind, [&]<class T>(std::type_identity<T>) {
      return addPlainElements<T>(nextItem(at), {element.precision, element.scale}, list, context);
    });
    if (*at == ']') return FieldState::Value;
    if (const FieldState state = addValue(item, at, list, context); state != FieldState::Value) return state;
  }
}

FieldState JsonDecoder::addEntries(uint32_t node, const char*& at, rt::ListBuilder& list,
                                   rt::Context& context) {
  const uint32_t key = nodes_[node].firstItem;
  for (at = nextItem(at + 1); *at != '}'; at = nextItem(at)) {
    if (const FieldState state = addValue(key, at, list, context); state != FieldState::Value) return state;
    at = rt::skipJsonSpace(rt::skipJsonSpace(at) + 1);
    if (const FieldState state = addValue(key + 1, at, list, context); state != FieldState::Value)
      return state;
  }
  return FieldState::Value;
}

// The keys come in any order, so their values are found first.
FieldState JsonDecoder::addFields(uint32_t node, const char*& at, rt::ListBuilder& list,
                                  rt::Context& context) {
  const std::vector<rt::ColumnSpec>& fields = nodes_[node].column->fields;
  const std::span<const char*> values = context.arena.allocate<const char*>(fields.size());
  std::ranges::fill(values, nullptr);
  const char* start = at;
  size_t next = 0;
  for (at = nextItem(at + 1); *at != '}'; takeValue(at, false), at = nextItem(at)) {
    const Span name = takeValue(at, false);
    at = rt::skipJsonSpace(rt::skipJsonSpace(at) + 1);
    std::string_view key(name.data, name.size);
    if (name.form == Span::Form::Encoded) key = rt::unescapeJson(key, context.arena).view();
    if (next == fields.size() || fields[next].name != key) {
      const auto known = nodes_[node].fieldNumbers.find(key);
      if (known == nodes_[node].fieldNumbers.end()) continue;
      next = known->second;
    }
    values[next++] = at;
  }
  FieldState state = FieldState::Value;
  for (uint32_t field = 0; field < fields.size() && state == FieldState::Value; ++field) {
    const uint32_t item = nodes_[node].firstItem + field;
    decodedField_ = start;
    if (values[field] == nullptr && failOnMissingField_)
      return rejectMissingKey(item, start) ? FieldState::Null : FieldState::Failed;
    state = values[field] == nullptr ? addNull(item, list) : addValue(item, values[field], list, context);
  }
  return state;
}

FieldState JsonDecoder::addValue(uint32_t node, const char*& at, rt::ListBuilder& list,
                                 rt::Context& context) {
  const TypeKind kind = nodes_[node].column->kind;
  decodedField_ = at;
  if (opensList(kind, *at)) {
    rt::String encoding{};
    const FieldState state = readList(node, at, encoding, context);
    return state == FieldState::Value ? addEncoded(node, encoding, list) : state;
  }
  const Span span = takeValue(at, isInteger(kind));
  rt::String text{span.data, span.size};
  FieldState state = span.form == Span::Form::Null ? FieldState::Null : FieldState::Value;
  if (state == FieldState::Value && (span.form != Span::Form::Plain || isBinary(kind) || isNested(kind)))
    state = decodeScalar(node, span.form, text, context.arena);
  return addItem(node, state, text, list, context);
}

}  // namespace headrace::connectors
