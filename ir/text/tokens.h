#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ir/diagnostic.h"

namespace headrace::ir {

struct Token {
  enum class Kind : uint8_t { Word, QuotedName, String, Number, Symbol, End };

  Kind kind;
  std::string text;  // without quotes and escapes
  Location location;
};

/// The last token is an End.
std::vector<Token> tokenize(const std::shared_ptr<const SourceFile>& file);

/// Whether `text` reads as one Word.
bool isWord(std::string_view text);
/// Whether a word means something where a column could stand, so that it cannot be a name.
bool isReserved(std::string_view word);
/// What reads back as `text`: a String between ', a QuotedName between `.
std::string quote(std::string_view text, char mark);

}  // namespace headrace::ir
