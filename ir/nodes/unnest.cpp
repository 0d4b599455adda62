// %1 = unnest %0 tags outer where (item <> '')

#include "ir/nodes/rules.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"
#include "ir/verifier.h"

namespace headrace::ir {
namespace {

Schema outputOf(const Unnest& unnest, Schema schema) {
  const Type collection = schema[unnest.collection].type;
  const auto add = [&](const char* name, const Type& type) {
    schema.push_back({name, unnest.outer ? type.withNullable(true) : type});
  };
  if (collection.kind() == TypeKind::Map) add("key", collection.fields().front().type);
  if (isCollection(collection.kind())) add("item", collection.fields().back().type);
  add("position", Type::integer().notNull());
  return schema;
}

void derive(Node& node) {
  const Unnest& unnest = *node.as<Unnest>();
  require(isCollection(requireColumn(node, unnest.collection).kind()), node, "it takes a collection");
  deriveFromInput(node);
  node.schema = outputOf(unnest, node.schema);
}

void check(const Node& node) {
  if (const ExprPtr& condition = node.as<Unnest>()->condition) verifyCondition(*condition, node.schema);
}

void print(const Node& node, Printer& out) {
  const Unnest& unnest = *node.as<Unnest>();
  out.text(" ").column(unnest.collection, Scope(node.input().schema)).text(unnest.outer ? " outer" : "");
  if (unnest.condition) out.text(" where (").expr(*unnest.condition, Scope(node.schema)).text(")");
}

Operator parse(Parser& in, Inputs inputs) {
  Unnest unnest{in.column(Scope(inputs.front()->schema)), in.accept("outer")};
  if (in.accept("where")) {
    const Schema output = outputOf(unnest, inputs.front()->schema);
    in.expect("(");
    unnest.condition = in.expr(Scope(output));
    in.expect(")");
  }
  return unnest;
}

void editExprs(Operator& op, Inputs inputs, const ExprEditor& edit) {
  Unnest& unnest = std::get<Unnest>(op);
  if (unnest.condition) edit({&unnest.condition, 1}, outputOf(unnest, inputs.front()->schema));
}

void editColumns(Operator& op, Inputs /*inputs*/, const ColumnEditor& edit) {
  edit(0, std::get<Unnest>(op).collection);
}

}  // namespace

template <>
const OperatorRules& rulesOf<Unnest>() {
  static constexpr OperatorRules kRules{
      "unnest", OperatorRules::Arity::One, derive, check, print, parse, editExprs, editColumns};
  return kRules;
}

}  // namespace headrace::ir
