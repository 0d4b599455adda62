// %0 = scan @events (kind, bid(price), person()) where (kind = 2, bid.price > 100)
//
// A ROW of which only some fields are read lists those fields.

#include <fmt/core.h>

#include <algorithm>

#include "ir/nodes/rules.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"
#include "ir/verifier.h"

namespace headrace::ir {
namespace {

void derive(Node& node) {
  const Scan& scan = *node.as<Scan>();
  node.schema = scan.columns;
  if (scan.table) node.changes = scan.table->changes;
}

/// Moves `next` past the stored field of this name and gives that field, or null when none is left.
const Field* advanceTo(const std::string& name, const Schema& stored, size_t& next) {
  while (next < stored.size()) {
    if (stored[next++].name == name) return &stored[next - 1];
  }
  return nullptr;
}

bool isSubset(const Schema& read, const Schema& stored) {
  size_t next = 0;
  return std::ranges::all_of(read, [&](const Field& field) {
    const Field* match = advanceTo(field.name, stored, next);
    if (match == nullptr) return false;
    if (field.type.kind() != TypeKind::Row || match->type.kind() != TypeKind::Row) return field == *match;
    return field.type.nullable() == match->type.nullable() &&
           isSubset(field.type.fields(), match->type.fields());
  });
}

void check(const Node& node) {
  const Scan& scan = *node.as<Scan>();
  require(scan.table && isSubset(scan.columns, scan.table->columns), node,
          "the columns must be the table's, in its order");
  for (const ExprPtr& filter : scan.filters) verifyCondition(*filter, scan.columns);
}

void printSubset(const Schema& read, const Schema& stored, Printer& out) {
  size_t next = 0;
  out.list(read, [&](const Field& field) {
    out.name(field.name);
    const Field* match = advanceTo(field.name, stored, next);
    if (match != nullptr && field != *match) printSubset(field.type.fields(), match->type.fields(), out);
  });
}

void print(const Node& node, Printer& out) {
  const Scan& scan = *node.as<Scan>();
  out.text(" ").table(*scan.table).text(" ");
  printSubset(scan.columns, scan.table->columns, out);
  if (scan.filters.empty()) return;
  const Scope scope(scan.columns);
  out.text(" where ").list(scan.filters, [&](const ExprPtr& filter) { out.expr(*filter, scope); });
}

Schema parseSubset(const Schema& stored, Parser& in) {
  Schema read;
  size_t next = 0;
  in.list([&] {
    const Location location = in.location();
    const std::string name = in.name();
    const Field* match = advanceTo(name, stored, next);
    if (match == nullptr)
      throw Diagnostic(location, fmt::format("'{}' is not among the table's remaining columns", name));
    read.push_back(*match);
    if (match->type.kind() == TypeKind::Row && in.at("(")) {
      read.back().type = match->type.withFields(parseSubset(match->type.fields(), in));
    }
  });
  return read;
}

Operator parse(Parser& in, Inputs /*inputs*/) {
  Scan scan{.table = in.table()};
  scan.columns = parseSubset(scan.table->columns, in);
  const Scope scope(scan.columns);
  if (in.accept("where")) in.list([&] { scan.filters.push_back(in.expr(scope)); });
  return scan;
}

void editExprs(Operator& op, Inputs /*inputs*/, const ExprEditor& edit) {
  Scan& scan = std::get<Scan>(op);
  edit(scan.filters, scan.columns);
}

}  // namespace

template <>
const OperatorRules& rulesOf<Scan>() {
  static constexpr OperatorRules kRules{"scan",   OperatorRules::Arity::None, derive, check, print, parse,
                                        editExprs};
  return kRules;
}

}  // namespace headrace::ir
