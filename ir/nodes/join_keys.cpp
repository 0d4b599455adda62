#include "ir/nodes/join_keys.h"

#include "ir/verifier.h"

namespace headrace::ir {

void checkPartners(const Node& node, const std::vector<Join::Key>& keys, const ExprPtr& condition,
                   const Schema& left, const Schema& right) {
  for (const Join::Key& key : keys) {
    require(static_cast<size_t>(key.columns[0]) < left.size() &&
                static_cast<size_t>(key.columns[1]) < right.size(),
            node, "a key is not in its input");
    require(mergeTypes(left[key.columns[0]].type, right[key.columns[1]].type).has_value(), node,
            "a key must have one type on both sides");
  }
  if (!condition) return;
  verifyExpr(*condition, joinedSchema(left, right));
  require(condition->type.kind() == TypeKind::Boolean, node, "the condition must be BOOLEAN");
}

void printPartners(const std::vector<Join::Key>& keys, const ExprPtr& condition, const Schema& left,
                   const Schema& right, Printer& out) {
  const Scope first(left), second(right);
  if (!keys.empty()) {
    out.text(" on ").list(keys, [&](const Join::Key& key) {
      out.column(key.columns[0], first)
          .text(key.nullsMatch ? " same " : " = ")
          .column(key.columns[1], second);
    });
  }
  const Schema both = joinedSchema(left, right);
  if (condition) out.text(" if (").expr(*condition, Scope(both)).text(")");
}

void parsePartners(Parser& in, const Schema& left, const Schema& right, std::vector<Join::Key>& keys,
                   ExprPtr& condition) {
  const Scope first(left), second(right);
  if (in.accept("on")) {
    in.list([&] {
      constexpr std::string_view kTests[] = {"=", "same"};
      Join::Key& key = keys.emplace_back();
      key.columns[0] = in.column(first);
      key.nullsMatch = in.choice(kTests) == 1;
      key.columns[1] = in.column(second);
    });
  }
  if (!in.accept("if")) return;
  const Schema both = joinedSchema(left, right);
  in.expect("(");
  condition = in.expr(Scope(both));
  in.expect(")");
}

std::vector<int> keyColumns(const std::vector<Join::Key>& keys, int side) {
  std::vector<int> columns;
  columns.reserve(keys.size());
  for (const Join::Key& key : keys) columns.push_back(key.columns[side]);
  return columns;
}

}  // namespace headrace::ir
