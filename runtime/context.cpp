#include "runtime/context.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <utility>

namespace headrace::rt {

Failure Context::fail(std::string message) {
  error_ = std::move(message);
  return {};
}

void Context::addSites(int32_t last) { prepared_.resize(last + 1); }

std::string quoteForMessage(std::string_view text) {
  constexpr size_t kShownBytes = 80;
  std::string shown;
  while (!text.empty() && shown.size() < kShownBytes) {
    utf8proc_int32_t character = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         static_cast<utf8proc_ssize_t>(text.size()), &character);
    const bool printable = length > 0 && utf8proc_category(character) != UTF8PROC_CATEGORY_CC;
    shown +=
        printable ? text.substr(0, length) : fmt::format("\\x{:02X}", static_cast<uint8_t>(text.front()));
    text.remove_prefix(printable ? length : 1);
  }
  return fmt::format("'{}{}'", shown, text.empty() ? "" : "...");
}

}  // namespace headrace::rt
