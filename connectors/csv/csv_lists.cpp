// The half of CsvDecoder that splits a field into the elements of an ARRAY or the fields of a ROW.
#include <fmt/core.h>

#include "connectors/csv/csv_decoder.h"

namespace headrace::connectors {
namespace {

// Gives the parts of a text, one by one. An empty text has one.
class Parts {
 public:
  Parts(rt::String text, std::string_view delimiter) : rest_(text.view()), delimiter_(delimiter) {}

  bool finished() const { return finished_; }
  rt::String take() {
    const std::string_view part = rest_.substr(0, rest_.find(delimiter_));
    finished_ = part.size() == rest_.size();
    if (!finished_) rest_.remove_prefix(part.size() + delimiter_.size());
    return {part.data(), part.size()};
  }

 private:
  std::string_view rest_;
  std::string_view delimiter_;
  bool finished_ = false;
};

}  // namespace

FieldState CsvDecoder::readArray(uint32_t node, rt::String& text, rt::Context& context) {
  const uint32_t element = nodes_[node].firstItem;
  rt::ListBuilder list(context.arena);
  if (!isBlank(text.view())) {
    for (Parts parts(text, dialect_.elementDelimiter); !parts.finished();) {
      const rt::String part = parts.take();
      const FieldState state = addItem(element, checkText(element, part), part, list, context);
      if (state != FieldState::Value) return state;
    }
  }
  text = list.finish();
  return FieldState::Value;
}

// Generated code converts the fields that the query uses.
FieldState CsvDecoder::splitRow(uint32_t node, rt::String text) {
  if (isBlank(text.view()) || text.view() == dialect_.nullLiteral) return FieldState::Null;
  const size_t fields = nodes_[node].column->fields.size();
  Parts parts(text, dialect_.elementDelimiter);
  bool complete = true;
  for (Span& span : std::span(spans).subspan(node + 1, fields)) {
    complete = !parts.finished();
    const rt::String part = complete ? parts.take() : text;
    span = spanOf(part.data, part.end(), complete ? Span::Form::Encoded : Span::Form::Null);
  }
  const auto message = [&] {
    return fmt::format(
        "column '{}' is a ROW of {} field{}, but {} has {}, going by 'csv.array-element-delimiter' = '{}'",
        nodes_[node].path, fields, fields == 1 ? "" : "s", rt::quoteForMessage(text.view()),
        complete ? "more" : "fewer", dialect_.elementDelimiter);
  };
  return (complete && parts.finished()) || tolerate(decodedField_, message) ? FieldState::Value
                                                                            : FieldState::Failed;
}

}  // namespace headrace::connectors
