// The half of TextDecoder that adds the items of a collection to its encoding.
#include <fmt/core.h>

#include "connectors/text/text_decoder.h"
#include "runtime/functions/read_text.h"

namespace headrace::connectors {

FieldState TextDecoder::addItem(uint32_t node, FieldState decoded, rt::String text, rt::ListBuilder& list,
                                rt::Context& context) {
  if (decoded == FieldState::Value) {
    const rt::ColumnSpec& column = *nodes_[node].column;
    const bool added = rt::visitKind(column.kind, [&]<class T>(std::type_identity<T>) {
      if constexpr (rt::Readable<T>) {
        const std::optional<T> value = rt::readText<T>(context, text, {column.precision, column.scale});
        if (value) list.add(*value);
        return value.has_value();
      } else {
        list.add(text);
        return true;
      }
    });
    if (added) return checkSize(node, list);
    decoded = rejectValue(node, text);
  }
  return decoded == FieldState::Null ? addNull(node, list) : decoded;
}

FieldState TextDecoder::addEncoded(uint32_t node, rt::String encoding, rt::ListBuilder& list) {
  if (list.bytes() + encoding.size > list::kMaxBytes) return rejectSize(node);
  list.add(encoding);
  return FieldState::Value;
}

FieldState TextDecoder::addNull(uint32_t node, rt::ListBuilder& list) {
  if (!nodes_[node].column->nullable) return rejectNull(node) ? FieldState::Null : FieldState::Failed;
  list.addNull();
  return checkSize(node, list);
}

FieldState TextDecoder::rejectSize(uint32_t node) {
  const bool ignored = tolerate(decodedField_, [&] {
    return fmt::format("the values of '{}' pass the limit of {} GiB for one collection", nodes_[node].path,
                       list::kMaxBytes >> 30);
  });
  return ignored ? FieldState::Null : FieldState::Failed;
}

}  // namespace headrace::connectors
