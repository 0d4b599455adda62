#include "ir/diagnostic.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "ir/text.h"

namespace headrace::ir {
namespace {

constexpr size_t kContextBytes = 100;

bool startsCharacter(char byte) { return (byte & 0xC0) != 0x80; }

std::string_view lineOf(std::string_view text, uint32_t number) {
  for (; number > 1; --number) {
    const size_t end = text.find('\n');
    if (end == std::string_view::npos) return {};
    text.remove_prefix(end + 1);
  }
  return text.substr(0, text.find_first_of("\r\n"));
}

// Where the quoted text or the comment that begins at `start` ends. Anything else is one byte long.
size_t endOfPiece(std::string_view text, size_t start) {
  const auto after = [&](std::string_view close, size_t from) {
    return std::min(text.find(close, from), text.size() - close.size()) + close.size();
  };
  const std::string_view rest = text.substr(start);
  if (rest.starts_with("--")) return after("\n", start);
  if (rest.starts_with("/*") && !rest.starts_with("/*+")) return after("*/", start + 2);
  if (!rest.starts_with('\'') && !rest.starts_with('`')) return start + 1;
  size_t end = start;
  while (end < text.size() && text[end] == rest.front()) end = after(rest.substr(0, 1), end + 1);
  return end;
}

// With asterisks over each secret in `'key' = 'value'`. A login's key may be misspelt, so any is suspect.
std::string withoutSecrets(std::string text) {
  std::string key;
  for (size_t start = 0, end = 0; start < text.size(); start = end) {
    end = endOfPiece(text, start);
    if (text[start] != '\'') {
      if (std::string_view("= \t\r\n-/").find(text[start]) == std::string_view::npos) key.clear();
      continue;
    }
    const std::string quoted = text.substr(start, end - start);
    if (key.empty()) {
      key = quoted;
    } else if (key.starts_with("'properties.sasl.") || key.starts_with("'properties.ssl.") ||
               maskedValue(key, quoted) != quoted) {
      for (size_t at = start + 1; at + 1 < end; ++at) text[at] = text[at] == '\n' ? '\n' : '*';
    }
  }
  return text;
}

size_t characterStart(std::string_view line, size_t offset) {
  while (offset < line.size() && !startsCharacter(line[offset])) ++offset;
  return std::min(offset, line.size());
}

std::string render(const Location& location, std::string_view severity, const std::string& message) {
  const std::string place = location.toString();
  return fmt::format("{}{}{}: {}\n{}", place, place.empty() ? "" : ": ", severity, message,
                     location.excerpt());
}

}  // namespace

std::string Location::toString() const {
  if (!file) return "";
  if (column == 0) return fmt::format("{}:{}", file->name, line);
  const std::string_view before = lineOf(file->text, line).substr(0, column - 1);
  const auto continuations = before.size() - std::ranges::count_if(before, startsCharacter);
  return fmt::format("{}:{}:{}", file->name, line, column - continuations);
}

std::string Location::excerpt() const {
  if (file && file->shown.empty()) file->shown = withoutSecrets(file->text);
  const std::string_view whole = file ? lineOf(file->shown, line) : "";
  if (whole.empty()) return "";
  const size_t start = std::min<size_t>(column - 1, whole.size());
  const size_t first = characterStart(whole, start > kContextBytes ? start - kContextBytes / 2 : 0);
  const size_t last = characterStart(whole, start + kContextBytes);
  std::string marks = first > 0 ? "   " : "";
  for (const char byte : whole.substr(first, start - first)) {
    if (startsCharacter(byte)) marks += byte == '\t' ? '\t' : ' ';
  }
  const auto width =
      std::ranges::count_if(whole.substr(start, std::min<size_t>(length, last - start)), startsCharacter);
  return fmt::format("{}{}{}\n{}^{}\n", first > 0 ? "..." : "", whole.substr(first, last - first),
                     last < whole.size() ? "..." : "", marks, std::string(width > 1 ? width - 1 : 0, '~'));
}

Diagnostic::Diagnostic(Location location, std::string message, const std::vector<Note>& notes)
    : location_(std::move(location)),
      message_(std::move(message)),
      rendered_(render(location_, "error", message_)) {
  for (const Note& note : notes) rendered_ += render(note.location, "note", note.message);
}

void notSupportedYet(const Location& location, const std::string& what) {
  throw Diagnostic(location, what + " is not supported yet");
}

}  // namespace headrace::ir
