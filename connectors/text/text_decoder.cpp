#include "connectors/text/text_decoder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "runtime/values/unicode.h"

namespace headrace::connectors {
namespace {

bool hasDigit(std::string_view text) { return text.find_first_of("0123456789") != std::string_view::npos; }

}  // namespace

TextDecoder::TextDecoder(const rt::TableSpec& table, bool ignoreErrors)
    : table_(table), ignoreErrors_(ignoreErrors), nodes_{{nullptr, 0, ""}} {
  addNodes(table.columns, 0);
  spans.resize(nodes_.size());
  for (uint32_t node = 1; node < nodes_.size(); ++node) {
    if (node >= spans.size() || isCollection(nodes_[node].column->kind)) addItemNodes(node);
  }
}

void TextDecoder::addItemNodes(uint32_t node) {
  const rt::ColumnSpec& column = *nodes_[node].column;
  const std::string path = nodes_[node].path;
  nodes_[node].firstItem = nodes_.size();
  for (uint32_t index = 0; const rt::ColumnSpec& item : column.fields) {
    nodes_[node].fieldNumbers.emplace(item.name, index++);
    nodes_.push_back({&item, node, column.kind == TypeKind::Row ? path + "." + item.name : path + "[]"});
  }
  if (column.kind == TypeKind::Multiset) nodes_.push_back({&multisetCount_, node, path + "[]"});
}

void TextDecoder::addNodes(const std::vector<rt::ColumnSpec>& columns, uint32_t parent) {
  for (const rt::ColumnSpec& column : columns) {
    nodes_.push_back({&column, parent, parent == 0 ? column.name : nodes_[parent].path + "." + column.name});
    if (column.kind == TypeKind::Row) addNodes(column.fields, nodes_.size() - 1);
  }
}

void TextDecoder::begin(const rt::Block& block) {
  block_ = &block;
  position_ = decodedField_ = block.bytes.data();
  end_ = position_ + block.bytes.size();
  std::ranges::fill(spans, Span{});
  if (block.offset != 0 || !holdsUtf8()) return;
  const std::string_view bytes = block.bytes.view();
  if (bytes.starts_with("\xEF\xBB\xBF")) position_ += 3;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    outcome.fault = rt::RecordFault{0, "the file is UTF-16 text; save it as UTF-8"};
    position_ = end_;
  }
}

void TextDecoder::beginMessage(std::string_view text) {
  inMessage_ = true;
  spans.front().data = position_ = decodedField_ = text.data();
  end_ = position_ + text.size();
}

const char* TextDecoder::nextLine(const char* at) const {
  return static_cast<const char*>(std::memchr(at, '\n', end_ - at)) + 1;
}

bool TextDecoder::leaveUnfinished(const char* start) {
  if (inMessage_ || block_->last || static_cast<size_t>(end_ - start) > rt::kMaxRecordBytes) return false;
  outcome.leftover = end_ - start;
  position_ = end_;
  return true;
}

std::string TextDecoder::whyUnfinished() const {
  if (inMessage_) return "the end of the message";
  if (block_->last) return "the end of the input";
  return fmt::format("the limit of {} MiB for one record", rt::kMaxRecordBytes >> 20);
}

const char* TextDecoder::placeOf(const char* text) const {
  return text >= block_->bytes.data() && text < end_ ? text : decodedField_;
}

FieldState TextDecoder::checkEncoding(uint32_t node, rt::String text) {
  if (!isText(nodes_[node].column->kind) || rt::isUtf8({text.data, text.size})) return FieldState::Value;
  const bool ignored = tolerate(placeOf(text.data), [&] {
    return fmt::format("{} in column '{}' is not UTF-8; {}", rt::quoteForMessage(text.view()),
                       nodes_[node].path,
                       inMessage_ ? "read it as BYTES, in the raw format" : "save the file as UTF-8");
  });
  return ignored ? FieldState::Null : FieldState::Failed;
}

FieldState TextDecoder::rejectValue(uint32_t node, rt::String text) {
  const rt::ColumnSpec& column = *nodes_[node].column;
  const bool ignored = tolerate(placeOf(text.data), [&] {
    return fmt::format("cannot read {} as {} for column '{}'{}", rt::quoteForMessage(text.view()),
                       column.typeName, nodes_[node].path, adviceOn(column, text.view()));
  });
  return ignored ? FieldState::Null : FieldState::Failed;
}

bool TextDecoder::rejectNull(uint32_t node) {
  const char* parent = node < spans.size() ? spans[nodes_[node].parent].data : nullptr;
  return tolerate(parent == nullptr ? decodedField_ : std::max(parent, spans[node].data), [&] {
    return fmt::format("column '{}' is NOT NULL, but has no value", nodes_[node].path);
  });
}

std::string TextDecoder::adviceOn(const rt::ColumnSpec& column, std::string_view text) const {
  const auto convertWith = [&](std::string_view before, std::string_view after) {
    if (column.name.empty()) return std::string();
    return fmt::format("; declare the column as STRING and use {}`{}`{}", before, column.name, after);
  };
  if (isNumeric(column.kind)) {
    if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
    const auto holdsOnly = [&](const char* allowed) {
      return text.find_first_not_of(allowed) == std::string_view::npos && hasDigit(text);
    };
    if (holdsOnly("0123456789")) return "; it is out of range";
    if (holdsOnly("0123456789.") && std::ranges::count(text, '.') == 1)
      return isInteger(column.kind) ? "; declare the column as DOUBLE or DECIMAL" : "; it is out of range";
    if (holdsOnly("0123456789.,' \u00A0\u202F"))
      return "; a number has no decimal comma and no thousands separator" +
             convertWith("REPLACE(", ", ...) and CAST");
    if (column.kind == TypeKind::Decimal && text.size() % 4 == 0 && text.ends_with('='))
      return "; it looks like base64, which Debezium writes unless its decimal.handling.mode is 'string'";
    return isInteger(column.kind) ? "; a whole number is written like -1234"
                                  : "; a number is written like -1234.5";
  }
  const auto otherwise = [&](std::string_view function) {
    return hasDigit(text) ? convertWith(function, ", pattern) for another spelling") : "";
  };
  switch (column.kind) {
    case TypeKind::Boolean: return "; it must be true or false";
    case TypeKind::Date: return "; a date is written like 2024-12-31" + otherwise("TO_DATE(");
    case TypeKind::Time: return "; a time is written like 23:59:59";
    case TypeKind::Timestamp:
      if (text.ends_with('Z')) return "; declare the column as TIMESTAMP_LTZ to read a time in UTC";
      return "; a timestamp is written like 2024-12-31 23:59:59.999" + otherwise("TO_TIMESTAMP(");
    case TypeKind::TimestampLtz:
      return "; it is written like 2024-12-31 23:59:59.999Z, or with an offset such as +05:30";
    case TypeKind::Binary:
    case TypeKind::VarBinary: return "; bytes are written as base64";
    default: return "";
  }
}

size_t nextRun(TextDecoder& decoder) { return decoder.nextRun(); }

FieldState decodeField(TextDecoder& decoder, rt::Context& context, uint32_t node, const char*& data,
                       size_t& size) {
  rt::String text{data, size};
  const FieldState state = decoder.decodeField(node, text, context);
  data = text.data;
  size = text.size;
  return state;
}

FieldState rejectValue(TextDecoder& decoder, uint32_t node, const char* data, size_t size) {
  return decoder.rejectValue(node, {data, size});
}

bool rejectNull(TextDecoder& decoder, uint32_t node) { return decoder.rejectNull(node); }

}  // namespace headrace::connectors
