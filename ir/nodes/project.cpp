// %1 = project %0 (auction, twice = price * 2)

#include "ir/nodes/rules.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"
#include "ir/verifier.h"

namespace headrace::ir {
namespace {

TimeAttribute timeOf(const Expr& value, const Node& input) {
  if (value.kind == ExprKind::Call && value.function->name() == "PROCTIME")
    return {TimeAttribute::Role::Time, Clock::Processing};
  // While a subquery is bound, a column past the input's stands for one of the query around it.
  return value.kind == ExprKind::Column && value.index < std::ssize(input.times) ? input.times[value.index]
                                                                                 : TimeAttribute();
}

void derive(Node& node) {
  const Project& project = *node.as<Project>();
  require(project.names.size() == project.values.size(), node, "each value must have one name");
  for (size_t i = 0; i < project.values.size(); ++i)
    node.schema.push_back({project.names[i], project.values[i]->type});
  for (const ExprPtr& value : project.values) node.times.push_back(timeOf(*value, node.input()));
  node.changes = node.input().changes;
}

void check(const Node& node) {
  for (const ExprPtr& value : node.as<Project>()->values) verifyExpr(*value, node.input().schema);
}

void print(const Node& node, Printer& out) {
  const Project& project = *node.as<Project>();
  out.text(" ").definitions(project.names, project.values, Scope(node.input().schema));
}

Operator parse(Parser& in, Inputs inputs) {
  Project project;
  project.values = in.definitions(Scope(inputs.front()->schema), project.names);
  return project;
}

void editExprs(Operator& op, Inputs inputs, const ExprEditor& edit) {
  edit(std::get<Project>(op).values, inputs.front()->schema);
}

}  // namespace

template <>
const OperatorRules& rulesOf<Project>() {
  static constexpr OperatorRules kRules{"project", OperatorRules::Arity::One, derive, check, print, parse,
                                        editExprs};
  return kRules;
}

}  // namespace headrace::ir
