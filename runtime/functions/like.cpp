#include "runtime/functions/like.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/prepared.h"
#include "runtime/values/text.h"

namespace headrace::rt {

template const LikePattern& prepare<LikePattern>(Context&, int32_t, String);
template const LikePattern& prepare<LikePattern>(Context&, int32_t, String, String);

LikePattern::LikePattern(std::string_view pattern) {
  split(pattern, pattern.find('_') == std::string_view::npos ? "" : "\\");
}

LikePattern::LikePattern(std::string_view pattern, std::string_view escape) {
  if (std::ranges::count(escape, false, continuesCharacter) != 1) {
    fault_ = fmt::format("the ESCAPE of LIKE must be one character, not {}", quoteForMessage(escape));
  } else if (!split(pattern, escape)) {
    fault_ = fmt::format("in the LIKE pattern {}, {} must be followed by '%', '_' or itself",
                         quoteForMessage(pattern), quoteForMessage(escape));
  }
}

Failure LikePattern::fail(Context& context) const { return context.fail(fault_); }

bool LikePattern::split(std::string_view pattern, std::string_view escape) {
  bool wellFormed = true;
  const auto startPiece = [&] { pieces_.push_back({.runs = {{.offset = bytes_.size()}}}); };
  const auto takePlain = [&](size_t size) {
    for (const char byte : pattern.substr(0, size)) pieces_.back().characters += !continuesCharacter(byte);
    pieces_.back().runs.back().size += size;
    bytes_ += pattern.substr(0, size);
    pattern.remove_prefix(size);
  };
  startPiece();
  while (!pattern.empty()) {
    Piece& piece = pieces_.back();
    if (!escape.empty() && pattern.starts_with(escape)) {
      const std::string_view next = pattern.substr(escape.size());
      const bool wildcard = next.starts_with('%') || next.starts_with('_');
      if (wildcard || next.starts_with(escape)) {
        pattern = next;
      } else {
        wellFormed = false;
      }
      takePlain(wildcard ? 1 : escape.size());
    } else if (pattern.front() == '%') {
      if (pieces_.size() == 1 || piece.characters > 0) startPiece();
      pattern.remove_prefix(1);
    } else if (pattern.front() == '_') {
      if (piece.runs.back().size > 0) piece.runs.push_back({.offset = bytes_.size()});
      ++piece.runs.back().skipped;
      ++piece.characters;
      pattern.remove_prefix(1);
    } else {
      takePlain(1);
    }
  }
  bytes_.append(kSlack, '\0');
  return wellFormed;
}

inline const char* LikePattern::matchAtStart(const Piece& piece, String text) const {
  for (const Run& run : piece.runs) {
    if (run.skipped > 0) {
      text = withoutFirstCharacters(text, run.skipped - 1);
      if (text.size == 0) return nullptr;
      text = withoutFirstCharacters(text, 1);
    }
    if (text.size < run.size || !sameBytes(text.data, bytes_.data() + run.offset, run.size)) return nullptr;
    text = textFrom(text.data + run.size, text);
  }
  return text.data;
}

const char* LikePattern::matchAnywhere(const Piece& piece, String text) const {
  const Run& first = piece.runs.front();
  const String wanted{bytes_.data() + first.offset, first.size};
  String rest = first.skipped == 0 ? text : withoutFirstCharacters(text, first.skipped);
  while (const char* found = findText(rest, wanted)) {
    if (piece.runs.size() == 1 && first.skipped == 0) return found + wanted.size;
    const String before = textBefore(found, text);
    if (const char* end = matchAtStart(piece, textFrom(lastCharacters(before, first.skipped).data, text)))
      return end;
    if (found == text.end()) break;
    rest = textFrom(found + 1, text);
  }
  return nullptr;
}

bool LikePattern::matches(String text) const {
  const char* position = pieces_.front().characters == 0 ? text.data : matchAtStart(pieces_.front(), text);
  if (pieces_.size() == 1) return position == text.end();
  for (size_t i = 1; position != nullptr && i + 1 < pieces_.size(); ++i) {
    position = matchAnywhere(pieces_[i], textFrom(position, text));
  }
  if (position == nullptr) return false;

  const Piece& last = pieces_.back();
  if (last.characters == 0) return true;
  const String rest = textFrom(position, text);
  const Run& run = last.runs.front();
  if (last.runs.size() == 1 && run.skipped == 0) {
    return rest.size >= run.size && sameBytes(rest.end() - run.size, bytes_.data() + run.offset, run.size);
  }
  return matchAtStart(last, lastCharacters(rest, last.characters)) == text.end();
}

}  // namespace headrace::rt
