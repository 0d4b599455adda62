#include <fmt/core.h>

#include <utility>

#include "frontend/sql/grammar.h"

namespace headrace::frontend::sql {
namespace {

using Set = std::vector<size_t>;
using Sets = std::vector<Set>;

constexpr size_t kMostSets = 256;

class GroupingParser {
 public:
  GroupingParser(Tokens& tokens, ast::Exprs& keys) : tokens_(tokens), keys_(keys) {}

  Sets element() {
    const Tokens::Nested nested(tokens_);
    Sets sets;
    if (tokens_.accept("GROUPING SETS (")) {
      do {
        for (Set& set : element()) add(sets, std::move(set));
      } while (tokens_.continuesUntil(")"));
    } else if (tokens_.accept("ROLLUP (")) {
      sets = {{}};
      do {
        add(sets, product({sets.back()}, {ordinary()}).front());
      } while (tokens_.continuesUntil(")"));
    } else if (tokens_.accept("CUBE (")) {
      sets = {{}};
      do {
        sets = product(sets, {ordinary(), {}});
      } while (tokens_.continuesUntil(")"));
    } else {
      sets = {ordinary()};
    }
    return sets;
  }

  Sets product(const Sets& left, const Sets& right) const {
    Sets sets;
    for (const Set& first : left) {
      for (const Set& second : right) {
        add(sets, first);
        sets.back().insert(sets.back().end(), second.begin(), second.end());
      }
    }
    return sets;
  }

 private:
  void add(Sets& sets, Set set) const {
    if (sets.size() == kMostSets)
      throw ir::Diagnostic(tokens_.here(), fmt::format("GROUP BY has more than {} grouping sets", kMostSets));
    sets.push_back(std::move(set));
  }

  /// `(a, b)` has two keys, and `()` has none.
  Set ordinary() {
    Set set;
    if (tokens_.accept("( )")) return set;
    const bool parenthesized = tokens_.at("(");
    const ast::ExprPtr key = parseExpression(tokens_);
    for (const ast::ExprPtr& part : parenthesized && key->isCall("ROW") ? key->operands : ast::Exprs{key}) {
      set.push_back(keys_.size());
      keys_.push_back(part);
    }
    return set;
  }

  Tokens& tokens_;
  ast::Exprs& keys_;
};

}  // namespace

void parseGroupBy(Tokens& tokens, ast::Select& select) {
  tokens.refuse({"DISTINCT"}, "GROUP BY DISTINCT");
  GroupingParser parser(tokens, select.groupBy.emplace());
  Sets sets = {{}};
  do {
    sets = parser.product(sets, parser.element());
  } while (tokens.accept(","));
  if (sets.size() > 1) select.groupingSets = std::move(sets);
}

}  // namespace headrace::frontend::sql
