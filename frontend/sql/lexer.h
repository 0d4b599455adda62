#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ir/diagnostic.h"

namespace headrace::frontend::sql {

enum class TokenKind : uint8_t {
  Word,           // a keyword or a name
  QuotedName,     // `name`
  DoubleQuoted,   // "this", which means nothing in Flink SQL
  Number,         // without its sign
  String,         // 'text'
  UnicodeString,  // U&'\00e9'
  EscapedString,  // E'\t'
  Bytes,          // x'CAFE'
  Hint,           // the /*+ that opens one
  Symbol,         // an operator, punctuation or any other character
  End,
};

struct Token {
  TokenKind kind;
  /// As written; it points into the source file.
  std::string_view text;
  /// A word in upper case, a symbol, or what lies between quotes with doubled ones made single.
  std::string value;
  ir::Location location;
};

/// The script's tokens, and last an End. A byte order mark must have been removed.
std::vector<Token> tokenize(const std::shared_ptr<const ir::SourceFile>& file);

}  // namespace headrace::frontend::sql
