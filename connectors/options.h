#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/job_spec.h"

namespace headrace::connectors {

/// One row of a connector's or format's option table.
struct OptionSpec {
  enum class Kind : uint8_t { Text, Boolean, Integer, Number, Duration, Size, Choice };
  enum class Support : uint8_t { Yes, NotYet, NoEffect };

  /// The whole key, such as "csv.null-literal". A '#' stands for a column's name, or any other text.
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
  /// A whole message, which names the option in single quotes.
  std::string message;
};

/// The first row of `specs` that describes `key`, or null.
const OptionSpec* findOption(std::span<const OptionSpec> specs, std::string_view key);
/// The key in `specs` that `key` is most likely a misspelling of.
std::optional<std::string> closestOption(std::span<const OptionSpec> specs, std::string_view key);

/// Finds a key that is unknown or not supported yet. `owner` is such as "the print connector".
std::optional<OptionFault> checkKeys(const rt::Options& options, std::span<const OptionSpec> specs,
                                     std::string_view owner);
/// Finds a value that is not of its option's kind.
std::optional<OptionFault> checkValues(const rt::Options& options, std::span<const OptionSpec> specs);
/// "'key' must be `expected`, not 'value'"
OptionFault badValue(const rt::Options& options, const std::string& key, std::string_view expected);

/// The first `${...}` in `value`, as a view into it; empty if there is none.
std::string_view findPlaceholder(std::string_view value);

// The values of checked options, in Flink's spellings: 'TRUE', '2 s', '1.5', '64mb'. An option that is
// absent gives nothing.
bool booleanOption(const rt::Options& options, const std::string& key, bool otherwise = false);
std::optional<std::string> textOption(const rt::Options& options, const std::string& key);
std::optional<int64_t> integerOption(const rt::Options& options, const std::string& key);
std::optional<double> numberOption(const rt::Options& options, const std::string& key);
std::optional<std::chrono::milliseconds> durationOption(const rt::Options& options, const std::string& key);
std::optional<uint64_t> sizeOption(const rt::Options& options, const std::string& key);
/// Whether a Choice is present and is `choice`, in any letter case.
bool optionIs(const rt::Options& options, const std::string& key, std::string_view choice);

}  // namespace headrace::connectors
