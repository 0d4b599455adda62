#pragma once

#include <bit>
#include <iterator>
#include <random>
#include <string>
#include <vector>

#include "ir/plan.h"
#include "ir/typing.h"

namespace headrace::ir {

/// Makes a small well-typed plan over one table, and rows for that table. A row's values are constant
/// expressions: literals, and ROWs of them.
class RandomPlan {
 public:
  explicit RandomPlan(uint64_t seed) : random_(seed), streaming_(pick(2) == 0) {
    const Type inner = Type::row({{"x", Type::integer()}, {"y", Type::integer().notNull()}});
    const Type outer = Type::row({{"p", Type::boolean()}, {"in", inner}, {"z", Type::integer()}});
    const Schema columns{
        {"a", Type::integer()}, {"r", outer}, {"b", Type::integer().notNull()}, {"s", Type::string()}};
    table_ = std::make_shared<const Table>(Table{.name = name(), .columns = columns});
    rows = constantRows(columns, pick(8));
    plan.name = name();
    for (int sinks = 1 + pick(2); sinks > 0; --sinks)
      plan.sinks.push_back(makeNode(Sink{}, {node(1 + pick(6))}, {}));
  }

  /// A literal of any type, with any bits that the type allows.
  ExprPtr wildLiteral() {
    const auto bits = static_cast<int64_t>(random_()) >> pick(64);
    switch (pick(10)) {
      case 0: return makeLiteral(Type::bigint(), bits);
      case 1: return makeLiteral(Type(TypeKind::Double), std::bit_cast<double>(random_()));
      case 2:
        return makeLiteral(Type(TypeKind::Float),
                           double{std::bit_cast<float>(static_cast<uint32_t>(random_()))});
      case 3:
        return makeLiteral(Type::decimal(38, pick(39)), __int128{bits} * static_cast<int64_t>(random_()));
      case 4: return makeLiteral(Type(TypeKind::VarChar, pick(9)), bytes());
      case 5: return makeLiteral(Type(TypeKind::Binary, pick(9)), bytes());
      case 6: return makeLiteral(Type(TypeKind::Date), int64_t{static_cast<int32_t>(bits)});
      case 7: return makeLiteral(Type(TypeKind::Time, pick(10)), int64_t{pick(86'400'000)});
      case 8: return makeLiteral(Type(TypeKind::Timestamp, pick(10)), TimestampValue{bits, pick(1'000'000)});
      default: return makeLiteral(Type(TypeKind::IntervalMillis), bits);
    }
  }

  Plan plan;
  std::vector<Exprs> rows;

 private:
  int pick(size_t count) { return static_cast<int>(random_() % count); }

  std::string bytes() {
    std::string text;
    for (int size = pick(5); size > 0; --size) text += static_cast<char>(pick(256));
    return text;
  }

  std::string name() {
    static constexpr const char* kNames[] = {"a", "b",   "$0", "and",    "if", "DATE",
                                             "X", "a b", "`",  "giving", "by"};
    return pick(8) == 0 ? bytes() : kNames[pick(std::size(kNames))];
  }

  ExprPtr constant(const Type& type) {
    if (type.nullable() && pick(4) == 0) return makeNull(type);
    if (type.kind() == TypeKind::Boolean) return makeBoolean(pick(2) == 0);
    if (isText(type.kind())) return makeLiteral(type, std::to_string(pick(3)) + (pick(4) == 0 ? "x" : ""));
    if (type.kind() != TypeKind::Row) return makeLiteral(type, int64_t{pick(4) - 1});
    return makeRow(constantRows(type.fields(), 1).front(), fieldNames(type.fields()), {});
  }

  std::vector<Exprs> constantRows(const Schema& schema, int count) {
    std::vector<Exprs> made(count);
    for (Exprs& row : made) {
      for (const Field& field : schema) row.push_back(constant(field.type));
    }
    return made;
  }

  static void addPaths(const ExprPtr& value, Exprs& paths) {
    paths.push_back(value);
    for (int i = 0; i < std::ssize(value->type.fields()); ++i) addPaths(makeField(value, i, {}), paths);
  }

  /// A column or a field within one, of a type like `type` if that is given.
  ExprPtr path(const Schema& input, const Type* type) {
    Exprs paths;
    for (const ExprPtr& column : makeColumns(input)) addPaths(column, paths);
    std::erase_if(paths,
                  [&](const ExprPtr& each) { return type != nullptr && !mergeTypes(each->type, *type); });
    if (paths.empty()) return constant(type != nullptr ? *type : Type::integer());
    return paths[pick(paths.size())];
  }

  ExprPtr condition(const Schema& input, int depth) {
    const auto operands = [&](const Type& type) {
      return Exprs{expr(input, type, depth - 1), expr(input, type, depth - 1)};
    };
    switch (pick(6)) {
      case 0: return makeIsNull(path(input, nullptr), {});
      case 1:
      case 2: return makeAnd(operands(Type::boolean()), {});
      case 3:
        return makeOr({resolveCall("NOT", {expr(input, Type::boolean(), depth - 1)}, {}),
                       expr(input, Type::boolean(), depth - 1)},
                      {});
      default: return resolveCall(pick(2) == 0 ? "<>" : "<=", operands(Type::integer()), {});
    }
  }

  ExprPtr expr(const Schema& input, const Type& type, int depth) {
    if (depth <= 0 || pick(6) == 0) return pick(5) == 0 ? constant(type) : path(input, &type);
    const auto next = [&](const Type& wanted) { return expr(input, wanted, depth - 1); };
    if (pick(8) == 0) return makeCase({next(Type::boolean()), next(type), next(type)}, {});
    if (pick(8) == 0) return makeCoalesce({next(type), next(type)}, {});
    if (pick(8) == 0)
      return makeField(makeRow({path(input, nullptr), next(type)}, {name(), name()}, {}), 1, {});
    if (type.kind() == TypeKind::Boolean) return condition(input, depth);
    if (type.kind() == TypeKind::Row) {
      Exprs fields;
      for (const Field& field : type.fields()) fields.push_back(next(field.type));
      return makeRow(std::move(fields), fieldNames(type.fields()), {});
    }
    if (type.kind() != TypeKind::Int) return cast(next(Type::integer()), type, {});
    if (pick(4) == 0) return (pick(4) == 0 ? cast : tryCast)(next(Type::string()), type, {});
    return resolveCall(pick(3) == 0 ? "/" : "-", {next(type), next(type)}, {});
  }

  /// With the types of `like`, if that is given.
  NodePtr project(const NodePtr& input, const Schema* like) {
    Project op;
    for (int i = 0, count = like != nullptr ? static_cast<int>(like->size()) : pick(5); i < count; ++i) {
      const Type type = like != nullptr ? (*like)[i].type : path(input->schema, nullptr)->type;
      op.values.push_back(expr(input->schema, type, pick(3)));
      op.names.push_back(name());
    }
    return makeNode(std::move(op), {input}, {});
  }

  NodePtr aggregate(const NodePtr& input) {
    Aggregate op{.emit = streaming_ ? Aggregate::Emit::Changes : Aggregate::Emit::Final};
    op.accumulators.push_back({.kind = Accumulator::Kind::Count});
    for (int column = 0; const Field& field : input->schema) {
      if (pick(3) == 0) op.keys.push_back(column);
      if (field.type.kind() == TypeKind::Boolean) op.accumulators.back().filter = column;
      const auto kind = static_cast<Accumulator::Kind>(isInteger(field.type.kind()) ? pick(4) : 0);
      op.accumulators.push_back({.kind = kind, .argument = column++, .distinct = pick(10) == 0});
    }
    const Schema values = accumulatorSchema(op.accumulators, input->schema);
    for (int count = pick(4); count > 0; --count)
      op.results.push_back(expr(values, path(values, nullptr)->type, pick(2)));
    while (op.names.size() < op.keys.size() + op.results.size()) op.names.push_back(name());
    return makeNode(std::move(op), {input}, {});
  }

  NodePtr freshNode(int depth) {
    if (depth == 0 && pick(4) == 0)
      return makeNode(Values{table_->columns, constantRows(table_->columns, pick(3))}, {}, {});
    if (depth == 0) return makeNode(Scan{.table = table_, .columns = table_->columns}, {}, {});
    const NodePtr input = node(depth - 1);
    switch (pick(9)) {
      case 0:
      case 1:
      case 2: return makeNode(Filter{expr(input->schema, Type::boolean(), 1 + pick(3))}, {input}, {});
      case 3:
      case 4: return project(input, nullptr);
      case 5: return aggregate(input);
      case 6: return makeNode(Union{}, {input, project(node(pick(depth)), &input->schema)}, {});
      case 7: return makeNode(Union{}, {input, input}, {});
      default: return input->changes.retracts() ? input : makeNode(Limit{pick(6), pick(2)}, {input}, {});
    }
  }

  NodePtr node(int depth) {
    if (!made_.empty() && pick(6) == 0) return made_[pick(made_.size())];
    made_.push_back(freshNode(depth));
    return made_.back();
  }

  std::mt19937_64 random_;
  bool streaming_;
  TablePtr table_;
  std::vector<NodePtr> made_;
};

}  // namespace headrace::ir
