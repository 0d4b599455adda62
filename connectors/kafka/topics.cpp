#include "connectors/kafka/topics.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>

#include "runtime/regex/regex.h"

namespace headrace::connectors::kafka {
namespace {

constexpr size_t kLongestTopicName = 249;

bool isTopicName(std::string_view name) {
  const auto allowed = [](char c) { return absl::ascii_isalnum(c) || c == '.' || c == '_' || c == '-'; };
  return !name.empty() && name.size() <= kLongestTopicName && std::ranges::all_of(name, allowed);
}

}  // namespace

std::vector<std::string> listOption(const rt::Options& options, const std::string& key) {
  std::vector<std::string> items;
  for (const absl::string_view part :
       absl::StrSplit(textOption(options, key).value_or(""), ';', absl::SkipWhitespace())) {
    const std::string item(absl::StripAsciiWhitespace(part));
    if (std::ranges::count(items, item) == 0) items.push_back(item);
  }
  return items;
}

std::optional<OptionFault> checkTopics(const rt::Options& options) {
  if (const std::optional<std::string> pattern = textOption(options, "topic-pattern")) {
    const std::string fault = rt::Regex(*pattern).fault();
    if (!fault.empty()) return OptionFault{"topic-pattern", true, fmt::format("'topic-pattern': {}", fault)};
  }
  const std::vector<std::string> topics = listOption(options, "topic");
  if (options.contains("topic") && (topics.empty() || !std::ranges::all_of(topics, isTopicName)))
    return badValue(options, "topic",
                    "names made of letters, digits, '.', '_' and '-', with ';' between them");
  return std::nullopt;
}

Topics::Topics(const rt::Options& options) : listed_(listOption(options, "topic")) {
  if (listed_.empty())
    pattern_ = std::make_shared<rt::Regex>(options.at("topic-pattern"), rt::Regex::Extent::WholeText);
}

bool Topics::include(std::string_view topic) const {
  if (!pattern_) return std::ranges::count(listed_, topic) != 0;
  if (!isTopicName(topic)) return false;
  char withSlack[kLongestTopicName + rt::kSlack] = {};
  return rt::Matches(*pattern_, {withSlack, topic.copy(withSlack, kLongestTopicName)}).next();
}

}  // namespace headrace::connectors::kafka
