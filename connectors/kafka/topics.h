#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "connectors/options.h"

namespace headrace::rt {
class Regex;
}

namespace headrace::connectors::kafka {

/// The items of an option such as 'a; b', each once.
std::vector<std::string> listOption(const rt::Options& options, const std::string& key);

/// Checks the values of 'topic' and 'topic-pattern'.
std::optional<OptionFault> checkTopics(const rt::Options& options);

/// What 'topic' or 'topic-pattern' selects. Used by one thread at a time.
class Topics {
 public:
  explicit Topics(const rt::Options& options);

  /// Empty for a pattern.
  const std::vector<std::string>& listed() const { return listed_; }
  bool include(std::string_view topic) const;

 private:
  std::vector<std::string> listed_;
  std::shared_ptr<const rt::Regex> pattern_;
};

}  // namespace headrace::connectors::kafka
