// The half of JsonDecoder that turns the text of a collection, which has been checked, into its encoding.
#include <algorithm>

#include "connectors/json/json_decoder.h"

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
  if (*at == ',' || *at == ']' || *at == '}') return spanOf(start, at, Span::Form::Plain);
  at = rt::skipJsonValue(start).at;
  return spanOfRareValue(start, at, wantsInteger);
}

}  // namespace

FieldState JsonDecoder::readList(uint32_t node, const char*& at, rt::String& encoding, rt::Context& context) {
  const TypeKind kind = nodes_[node].column->kind;
  const uint32_t item = nodes_[node].firstItem;
  rt::ListBuilder list(context.arena);
  FieldState state = FieldState::Value;
  if (kind == TypeKind::Row) {
    state = addFields(node, at, list, context);
  } else {
    for (at = nextItem(at + 1); state == FieldState::Value && *at != ']' && *at != '}'; at = nextItem(at)) {
      if (kind != TypeKind::Array) {
        state = addValue(item, at, list, context);
        at = rt::skipJsonSpace(rt::skipJsonSpace(at) + 1);
      }
      if (state == FieldState::Value) state = addValue(item + (kind != TypeKind::Array), at, list, context);
    }
  }
  ++at;
  if (state != FieldState::Value) return state;
  encoding = list.finish();
  if (kind == TypeKind::Map || kind == TypeKind::Multiset)
    encoding = rt::withUniqueKeys(context.arena, encoding);
  return state;
}

// The keys come in any order, so their values are found first.
FieldState JsonDecoder::addFields(uint32_t node, const char*& at, rt::ListBuilder& list,
                                  rt::Context& context) {
  const std::vector<rt::ColumnSpec>& fields = nodes_[node].column->fields;
  const std::span<const char*> values = context.arena.allocate<const char*>(fields.size());
  std::ranges::fill(values, nullptr);
  const char* start = at;
  size_t next = 0;
  for (at = nextItem(at + 1); *at != '}'; at = nextItem(rt::skipJsonValue(at).at)) {
    std::string_view key;
    at = rt::readJsonKey(at, key).at;
    if (key.find('\\') != std::string_view::npos) key = rt::unescapeJson(key, context.arena).view();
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
