#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ir/plan.h"
#include "ir/text/scope.h"
#include "ir/text/tokens.h"

namespace headrace::ir {

/// Reads the pieces that Printer writes. Each method throws a Diagnostic when the text holds something else.
class Parser {
 public:
  /// Counts one level of nesting for as long as it lives, so that no text can use up the stack.
  class Nesting {
   public:
    explicit Nesting(Parser& parser);
    ~Nesting() { --parser_.nesting_; }

   private:
    Parser& parser_;
  };

  explicit Parser(const std::shared_ptr<const SourceFile>& file) : tokens_(tokenize(file)) {}

  const Token& peek(size_t ahead = 0) const;
  const Location& location() const { return peek().location; }
  const Token& take();
  /// Whether this word or symbol comes next.
  bool at(std::string_view text, size_t ahead = 0) const;
  bool accept(std::string_view text);
  void expect(std::string_view text);
  [[noreturn]] void fail(const std::string& message) const;

  /// Reads one of the words, and gives its place among them.
  size_t choice(std::span<const std::string_view> words);
  int64_t integer();
  int64_t signedInteger() { return accept("-") ? -integer() : integer(); }
  std::string name();
  std::string string();
  Type type();
  Schema schema();
  TablePtr table();
  int column(const Scope& scope);
  ExprPtr expr(const Scope& scope, const Type* hint = nullptr);
  /// Appends to `names`.
  Exprs definitions(const Scope& scope, std::vector<std::string>& names);

  template <typename ParseItem>
  void list(ParseItem parseItem, std::string_view open = "(", std::string_view close = ")") {
    expect(open);
    if (accept(close)) return;
    do {
      parseItem();
    } while (accept(","));
    expect(close);
  }

  /// Reads the label of a table, and gives the empty table that `table` finds by it until `forgetTables`.
  Table& declareTable();
  void forgetTables() { tables_.clear(); }

 private:
  using TableLabel = std::pair<std::string, int64_t>;

  TableLabel tableLabel();
  Field field();
  Type plainType();
  Type compositeType(TypeKind kind);
  Type sizedType(TypeKind kind);

  std::vector<Token> tokens_;
  size_t next_ = 0;
  uint32_t nesting_ = 0;
  std::map<TableLabel, std::shared_ptr<Table>> tables_;
};

}  // namespace headrace::ir
