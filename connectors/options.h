#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace headrace::connectors {

/// One row of a connector's or format's option table.
struct OptionSpec {
  enum class Kind : uint8_t { Text, Boolean, Integer, Number, Duration, Size, Choice };
  enum class Support : uint8_t { Yes, NotYet, NoEffect };

  /// The whole key, such as "csv.null-literal". A '#' stands for a column's name.
  std::string_view key;
  Kind kind;
  std::string_view description;
  /// For a Choice: the values, separated by '|'. Letter case does not matter.
  std::string_view choices = {};
  Support support = Support::Yes;
};

/// What is wrong with a table's options.
struct OptionFault {
  /// The option as the user spelt it, or empty when the fault lies with the table as a whole.
  std::string key;
  bool inValue;
  std::string message;
};

}  // namespace headrace::connectors
