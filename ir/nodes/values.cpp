// %0 = values (id: INT NOT NULL, plant: STRING) (1, 'leek') (2, null)

#include "ir/nodes/rules.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"
#include "ir/verifier.h"

namespace headrace::ir {
namespace {

void derive(Node& node) { node.schema = node.as<Values>()->columns; }

void check(const Node& node) {
  for (const Exprs& row : node.as<Values>()->rows) {
    require(row.size() == node.schema.size(), node, "a row must have one value for each column");
    for (size_t i = 0; i < row.size(); ++i) {
      verifyExpr(*row[i], {});
      const Type& column = node.schema[i].type;
      const std::optional<Type> merged = mergeTypes(column, row[i]->type);
      require(merged && merged->nullable() == column.nullable(), node, "a value must fit its column");
    }
  }
}

void print(const Node& node, Printer& out) {
  const Schema noColumns;
  const Scope none(noColumns);
  out.text(" ").schema(node.schema);
  for (const Exprs& row : node.as<Values>()->rows) {
    auto column = node.schema.begin();
    out.text(" ").list(row, [&](const ExprPtr& value) { out.expr(*value, none, &column++->type); });
  }
}

Operator parse(Parser& in, Inputs /*inputs*/) {
  const Schema noColumns;
  const Scope none(noColumns);
  Values values{.columns = in.schema()};
  while (in.at("(")) {
    Exprs& row = values.rows.emplace_back();
    in.list([&] {
      if (row.size() == values.columns.size()) in.fail("more values than columns");
      row.push_back(in.expr(none, &values.columns[row.size()].type));
    });
  }
  return values;
}

void editExprs(Operator& op, Inputs /*inputs*/, const ExprEditor& edit) {
  for (Exprs& row : std::get<Values>(op).rows) edit(row, {});
}

}  // namespace

template <>
const OperatorRules& rulesOf<Values>() {
  static constexpr OperatorRules kRules{"values", OperatorRules::Arity::None, derive, check, print, parse,
                                        editExprs};
  return kRules;
}

}  // namespace headrace::ir
