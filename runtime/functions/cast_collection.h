// Family: Casts
#pragma once

#include <string_view>

#include "runtime/declare.h"
#include "runtime/values/collection.h"
#include "runtime/values/text_builder.h"

namespace headrace::rt {

/// How values are spelt for people. Every style has `[a, b]` for an ARRAY and `{k=v}` for a MAP or MULTISET.
struct ValueStyle {
  std::string_view null;
  std::string_view openRow;
  std::string_view closeRow;
  void (*addScalar)(Context& context, TextBuilder& text, Any value);
};

String spellValue(Context& context, Any value, const ValueStyle& style);

/// As a result shows a value, which is what Flink's SQL client shows.
String showValue(Context& context, Any value);

String castListToText(Context& context, Any value, ResultType type);

/// Spells out a nested value as a result shows it, but with bytes read as UTF-8.
template <Nested From>
HEADRACE_SCALAR(Names("CAST"), Returns::Given, Effects::Stable,
                Example("CAST(MAP['a', ARRAY[ROW(1, TRUE)]] AS STRING)", "{a=[(1, TRUE)]}"))
String castNestedToText(Context& context, From value, ResultType type) {
  return castListToText(context, value.any(), type);
}

}  // namespace headrace::rt
