#include "ir/passes/parts.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace headrace::ir {
namespace {

ExprPtr narrowValue(const ExprPtr& value, const Parts& kept, const Parts& wanted) {
  if (value->type.kind() != TypeKind::Row || wanted.isWhole()) return value;
  const Schema& schema = value->type.fields();
  Exprs fields;
  for (int i = 0; i < std::ssize(schema); ++i) fields.push_back(makeField(value, i, {}));
  std::optional<Project> narrowed = narrow(fields, schema, kept, wanted);
  if (!narrowed) return value;
  ExprPtr row = makeRow(std::move(narrowed->values), narrowed->names, {}, value->type.className());
  return value->type.nullable() ? makeCase({makeIsNull(value, {}), makeNull(row->type), row}, {}) : row;
}

}  // namespace

Parts Parts::whole() {
  Parts parts;
  parts.whole_ = true;
  return parts;
}

Parts Parts::only(int index, Parts parts) {
  Parts row;
  row.indexes_.push_back(index);
  row.fields_.push_back(std::move(parts));
  return row;
}

std::vector<int> Parts::indexes(size_t count) const {
  if (!whole_) return indexes_;
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

int Parts::position(int index) const {
  return whole_ ? index : static_cast<int>(std::ranges::lower_bound(indexes_, index) - indexes_.begin());
}

void Parts::add(const Parts& other) {
  if (other.whole_) *this = whole();
  if (whole_) return;
  for (size_t i = 0; i < other.indexes_.size(); ++i) {
    const int index = other.indexes_[i];
    const int place = position(index);
    if (place == std::ssize(indexes_) || indexes_[place] != index) {
      indexes_.insert(indexes_.begin() + place, index);
      fields_.emplace(fields_.begin() + place);
    }
    fields_[place].add(other.fields_[i]);
  }
}

Schema pruneSchema(const Schema& schema, const Parts& parts) {
  Schema pruned;
  for (const int index : parts.indexes(schema.size())) {
    Type& type = pruned.emplace_back(schema[index]).type;
    if (type.kind() == TypeKind::Row && !parts.field(index).isWhole()) {
      type = type.withFields(pruneSchema(type.fields(), parts.field(index)));
    }
  }
  return pruned;
}

void addReads(const Expr& expr, const Parts& wanted, Parts& input) {
  switch (expr.kind) {
    case ExprKind::Column: return input.add(Parts::only(expr.index, wanted));
    case ExprKind::Field: return addReads(*expr.operands.front(), Parts::only(expr.index, wanted), input);
    case ExprKind::IsNull: return addReads(*expr.operands.front(), {}, input);
    case ExprKind::MakeRow:
      for (const int index : wanted.indexes(expr.operands.size()))
        addReads(*expr.operands[index], wanted.field(index), input);
      return;
    default:
      for (const ExprPtr& operand : expr.operands) addReads(*operand, Parts::whole(), input);
  }
}

ExprPruner::ExprPruner(const Schema& input, const Parts& kept)
    : input_(input), kept_(kept), rewrite_([this](const ExprPtr& expr, ExprRewriter& self) {
        if (expr->kind == ExprKind::IsNull)
          return withOperands(expr, {prune(expr->operands.front(), {}).expr});
        if (expr->kind == ExprKind::Column || expr->kind == ExprKind::Field)
          return prune(expr, Parts::whole()).expr;
        return self.descend(expr);
      }) {}

ExprPruner::Result ExprPruner::prune(const ExprPtr& expr, const Parts& wanted) {
  if (expr->kind == ExprKind::Column) {
    return {makeColumn(input_, kept_.position(expr->index), expr->location), kept_.field(expr->index)};
  }
  if (expr->kind == ExprKind::Field) {
    const Result row = prune(expr->operands.front(), Parts::only(expr->index, wanted));
    return {makeField(row.expr, row.kept.position(expr->index), expr->location), row.kept.field(expr->index)};
  }
  if (expr->kind == ExprKind::MakeRow && !wanted.isWhole()) return pruneRow(*expr, wanted);
  return {whole(expr), Parts::whole()};
}

ExprPruner::Result ExprPruner::pruneRow(const Expr& row, const Parts& wanted) {
  Exprs fields;
  std::vector<std::string> names;
  Parts kept;
  for (const int index : wanted.indexes(row.operands.size())) {
    Result field = prune(row.operands[index], wanted.field(index));
    fields.push_back(field.expr);
    names.push_back(row.type.fields()[index].name);
    kept.add(Parts::only(index, std::move(field.kept)));
  }
  return {makeRow(std::move(fields), names, row.location, row.type.className()), std::move(kept)};
}

std::optional<Project> narrow(const Exprs& fields, const Schema& schema, const Parts& kept,
                              const Parts& wanted) {
  if (wanted.isWhole()) return std::nullopt;
  Project project;
  for (const int index : wanted.indexes(schema.size())) {
    const int position = kept.position(index);
    project.values.push_back(narrowValue(fields[position], kept.field(index), wanted.field(index)));
    project.names.push_back(schema[position].name);
  }
  if (project.values == fields) return std::nullopt;
  return project;
}

}  // namespace headrace::ir
