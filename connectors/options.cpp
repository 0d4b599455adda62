#include "connectors/options.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/check.h"
#include "base/quantity.h"
#include "base/suggest.h"
#include "runtime/context.h"

namespace headrace::connectors {
namespace {

std::string lowerCase(std::string_view text) { return absl::AsciiStrToLower(std::string(text)); }

bool isAmong(std::string_view word, std::string_view choices) {
  return word.find('|') == std::string_view::npos &&
         lowerCase(fmt::format("|{}|", choices)).find(lowerCase(fmt::format("|{}|", word))) !=
             std::string::npos;
}

bool describes(std::string_view pattern, std::string_view key) {
  const size_t hole = pattern.find('#');
  if (hole == std::string_view::npos) return pattern == key;
  return key.size() >= pattern.size() && key.starts_with(pattern.substr(0, hole)) &&
         key.ends_with(pattern.substr(hole + 1));
}

// What the value should have been, if it is not of the option's kind.
std::optional<std::string> expectation(const rt::Options& options, const std::string& key,
                                       const OptionSpec& spec) {
  const auto unless = [](bool good, std::string expected) {
    return good ? std::nullopt : std::optional(std::move(expected));
  };
  using enum OptionSpec::Kind;
  switch (spec.kind) {
    case Text: return std::nullopt;
    case Boolean: return unless(isAmong(options.at(key), "true|false"), "'true' or 'false'");
    case Integer: return unless(integerOption(options, key).has_value(), "a whole number");
    case Number: return unless(numberOption(options, key).has_value(), "a number");
    case Duration:
      return unless(durationOption(options, key).has_value(), "a duration such as '500 ms' or '2 min'");
    case Size: return unless(sizeOption(options, key).has_value(), "a size such as '512 kb' or '1 gb'");
    case Choice:
      return unless(isAmong(options.at(key), spec.choices),
                    "one of '" + absl::StrReplaceAll(std::string(spec.choices), {{"|", "', '"}}) + "'");
  }
  internalError("unknown kind of option");
}

}  // namespace

const OptionSpec* findOption(std::span<const OptionSpec> specs, std::string_view key) {
  const auto found =
      std::ranges::find_if(specs, [&](const OptionSpec& spec) { return describes(spec.key, key); });
  return found == specs.end() ? nullptr : &*found;
}

std::optional<std::string> closestOption(std::span<const OptionSpec> specs, std::string_view key) {
  // A '#' is taken to be what lies between the key's first and last dots.
  const size_t first = key.find('.');
  const size_t last = key.rfind('.');
  const std::string middle(first == last ? "#" : key.substr(first + 1, last - first - 1));
  std::vector<std::string> keys;
  for (const OptionSpec& spec : specs)
    keys.push_back(absl::StrReplaceAll(std::string(spec.key), {{"#", middle}}));
  return closestName(key, keys);
}

std::optional<OptionFault> checkKeys(const rt::Options& options, std::span<const OptionSpec> specs,
                                     std::string_view owner) {
  for (const auto& [key, value] : options) {
    const OptionSpec* spec = findOption(specs, key);
    if (spec == nullptr) {
      std::optional<std::string> meant = closestOption(specs, key);
      for (const OptionSpec& known : specs) {
        if (!meant && known.key.ends_with("." + key)) meant = known.key;  // the prefix was left out
      }
      return OptionFault{key, false,
                         fmt::format("unknown option {} for {}{}", rt::quoteForMessage(key), owner,
                                     meant ? "; did you mean '" + *meant + "'?" : "")};
    }
    if (spec->support == OptionSpec::Support::NotYet) {
      return OptionFault{key, false, fmt::format("the option '{}' is not supported yet", key)};
    }
  }
  return std::nullopt;
}

std::optional<OptionFault> checkValues(const rt::Options& options, std::span<const OptionSpec> specs) {
  for (const auto& [key, value] : options) {
    const OptionSpec* spec = findOption(specs, key);
    if (spec == nullptr) continue;
    if (const auto expected = expectation(options, key, *spec)) return badValue(options, key, *expected);
  }
  return std::nullopt;
}

OptionFault badValue(const rt::Options& options, const std::string& key, std::string_view expected) {
  return {key, true,
          fmt::format("'{}' must be {}, not {}", key, expected, rt::quoteForMessage(options.at(key)))};
}

std::string_view findPlaceholder(std::string_view value) {
  const size_t open = value.find("${");
  const size_t close = value.find('}', open);
  return close == std::string_view::npos ? std::string_view() : value.substr(open, close + 1 - open);
}

bool booleanOption(const rt::Options& options, const std::string& key, bool otherwise) {
  return options.contains(key) ? optionIs(options, key, "true") : otherwise;
}

std::optional<std::string> textOption(const rt::Options& options, const std::string& key) {
  const auto found = options.find(key);
  return found == options.end() ? std::nullopt : std::optional(found->second);
}

std::optional<int64_t> integerOption(const rt::Options& options, const std::string& key) {
  int64_t value = 0;
  return absl::SimpleAtoi(textOption(options, key).value_or(""), &value) ? std::optional(value)
                                                                         : std::nullopt;
}

std::optional<double> numberOption(const rt::Options& options, const std::string& key) {
  double value = 0;
  const bool read = absl::SimpleAtod(textOption(options, key).value_or(""), &value);
  return read && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::optional<std::chrono::milliseconds> durationOption(const rt::Options& options, const std::string& key) {
  const std::optional<int64_t> millis = parseMillis(textOption(options, key).value_or(""));
  return millis ? std::optional(std::chrono::milliseconds(*millis)) : std::nullopt;
}

std::optional<uint64_t> sizeOption(const rt::Options& options, const std::string& key) {
  return parseBytes(textOption(options, key).value_or(""));
}

bool optionIs(const rt::Options& options, const std::string& key, std::string_view choice) {
  const std::optional<std::string> value = textOption(options, key);
  return value && lowerCase(*value) == lowerCase(choice);
}

}  // namespace headrace::connectors
