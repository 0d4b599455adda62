#include "connectors/json/json_decoder.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "connectors/options.h"
#include "runtime/values/format.h"

namespace headrace::connectors {
namespace {

// Flink drops the fraction of a number that it reads into an integer column.
rt::String wholePart(rt::String number, rt::Arena& arena) {
  double value = 0;
  if (std::from_chars(number.data, number.end(), value).ec != std::errc() || std::abs(value) >= 0x1p63)
    return number;
  const size_t point = number.view().find_first_of(".eE");
  if (number.view().find_first_of("eE") == std::string_view::npos) return {number.data, point};
  return arena.keep(rt::formatValue(arena.reserve(rt::kMaxFormattedBytes), static_cast<int64_t>(value)));
}

}  // namespace

JsonDecoder::JsonDecoder(const rt::TableSpec& table)
    : TextDecoder(table, booleanOption(table.options, table.options.at("format") + ".ignore-parse-errors")),
      failOnMissingField_(booleanOption(table.options, "json.fail-on-missing-field")) {
  for (size_t node = 0; node < spans.size(); ++node)
    shape_.declare(nodes_[node].column, nodes_[node].parent, spans[node]);
}

void JsonDecoder::begin(const rt::Block& block) {
  TextDecoder::begin(block);
  shape_.forgetSpans();
  isIndexed_ = false;
}

void JsonDecoder::beginMessage(std::string_view text) {
  TextDecoder::beginMessage(text);
  isIndexed_ = false;
  openArrays_ = 0;
}

size_t JsonDecoder::nextRun() {
  if (position_ == end_ || outcome.fault) return 0;
  indexOnce();
  const char* end =
      index_.isUtf8() && !(inMessage_ && openArrays_ != 0) ? templates_.read(position_, index_) : nullptr;
  if (end == nullptr) return readAnyRecord() ? 1 : 0;
  position_ = end;
  return 1;
}

[[gnu::noinline]] bool JsonDecoder::readAnyRecord() {
  while (const char* start = nextRecord(shape_)) {
    const bool isUsual = shape_.traitsSeen() == JsonKey::kDeclared && !failOnMissingField_;
    if (!isUsual && !acceptKeys(start)) continue;
    const char* lineFeed = position_ + (*position_ == ',');
    lineFeed += *lineFeed == '\r';
    if (*lineFeed != '\n' || (inMessage_ && openArrays_ != 0)) return true;
    position_ = lineFeed + 1;
    if (isUsual && index_.isUtf8() && takesShortcuts && templates_.wantsAnother())
      templates_.add(shape_.templateOf({start, position_}));
    return true;
  }
  return false;
}

void JsonDecoder::indexOnce() {
  if (isIndexed_) return;
  index_.build({position_, end_});
  isIndexed_ = true;
}

const char* JsonDecoder::nextRecord(JsonShape& shape) {
  indexOnce();
  while (!outcome.fault && position_ != end_) {
    const char* start = position_ + (*position_ == '\n');
    // A block cannot know whether it starts inside an array of records, so brackets count as space.
    while (*start != '{' && (*(start = rt::skipJsonSpace(start)) == ',' || *start == '[' || *start == ']'))
      openArrays_ += (*start == '[') - (*start == ']'), ++start;
    if (start == end_) {
      if (inMessage_ && openArrays_ != 0)
        tolerate(end_ - 1, [] { return "invalid JSON: the brackets of this message do not match"; });
      break;
    }
    if (!takesShortcuts) shape.forgetGaps();
    const rt::JsonStep step =
        *start == '{' ? shape.read(start, index_) : rt::JsonStep{start, "'{' to begin a record"};
    if (step.expected != nullptr) [[unlikely]] {
      shape.forgetSpans();
      skipBrokenRecord(start, step);
      continue;
    }
    position_ = step.at;
    return start;
  }
  return nullptr;
}

void JsonDecoder::skipBrokenRecord(const char* start, rt::JsonStep fault) {
  const bool unfinished = fault.at == end_;
  if (unfinished && leaveUnfinished(start)) return;
  position_ = inMessage_ ? end_ : nextLine(start);
  tolerate(unfinished ? start : fault.at, [&] {
    if (unfinished) return fmt::format("this JSON record is still open at {}", whyUnfinished());
    const std::string_view rest(fault.at, std::find(fault.at, nextLine(fault.at) - 1, '\r'));
    return fmt::format("invalid JSON: expected {}, but found {}", fault.expected,
                       rest.empty() ? "the end of the line" : rt::quoteForMessage(rest));
  });
}

bool JsonDecoder::acceptKeys(const char* start) {
  const bool noneMatch = (shape_.traitsSeen() & JsonKey::kDeclared) == 0;
  const bool wrongCase = (shape_.traitsSeen() & JsonKey::kWrongCase) != 0;
  if (const JsonKey* key = wrongCase && (noneMatch || !outcome.remark) ? shape_.keyInWrongCase() : nullptr) {
    const auto message = [&] {
      return fmt::format(
          "the key {} does not fill column '{}', because letter case counts; name the column as the key",
          rt::quoteForMessage(key->name), key->meant->name);
    };
    if (noneMatch) return tolerate(key->span->data, message);
    outcome.remark = rt::RecordFault{offsetOf(key->span->data), message()};
  } else if (noneMatch && !outcome.remark && *rt::skipJsonSpace(start + 1) != '}') {
    outcome.remark = rt::RecordFault{
        offsetOf(start),
        fmt::format("no key of this record names a column of table '{}', so its row is all NULL",
                    table_.name)};
  }
  for (uint32_t node = 1; failOnMissingField_ && node < spans.size(); ++node) {
    const Span& parent = spans[nodes_[node].parent];
    if (parent.data >= start && parent.form == Span::Form::Object && spans[node].data < parent.data)
      return rejectMissingKey(node, parent.data);
  }
  return true;
}

bool JsonDecoder::rejectMissingKey(uint32_t node, const char* object) {
  return tolerate(object, [&] {
    return fmt::format("the key '{}' is missing, and 'json.fail-on-missing-field' is set", nodes_[node].path);
  });
}

FieldState JsonDecoder::decodeField(uint32_t node, rt::String& text, rt::Context& context) {
  const char* at = decodedField_ = text.data;
  const Span::Form form = spans[node].form;
  if (form == Span::Form::Nested && opensList(nodes_[node].column->kind, *at))
    return readList(node, at, text, context);
  return decodeScalar(node, form, text, context.arena);
}

FieldState JsonDecoder::decodeScalar(uint32_t node, Span::Form form, rt::String& text, rt::Arena& arena) {
  const TypeKind kind = nodes_[node].column->kind;
  const bool isString = text.data[-1] == '"';
  if (isNested(kind) || (form == Span::Form::Nested && !isText(kind)) || (isBinary(kind) && !isString))
    return rejectValue(node, text);
  if (form == Span::Form::Fraction) {
    text = wholePart(text, arena);
  } else if (form == Span::Form::Nested) {
    text = rt::compactJson(text.view(), arena);
  } else if (text.view().find('\\') != std::string_view::npos) {
    text = rt::unescapeJson(text.view(), arena);
  }
  return index_.isUtf8() ? FieldState::Value : checkEncoding(node, text);
}

}  // namespace headrace::connectors
