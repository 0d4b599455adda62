// Decorrelation after Neumann and Kemper, "Unnesting Arbitrary Queries": the join with the domain is pushed
// down through the subquery until nothing below it is correlated.
#include "frontend/binder/correlation.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "frontend/binder/placeholder.h"
#include "frontend/binder/plans.h"
#include "ir/nodes/rules.h"
#include "ir/passes/join_sides.h"

namespace headrace::frontend {
namespace {

using Kind = ir::Join::Kind;

constexpr int kAnyOuterRange = -1;

/// Finds the placeholders of one range.
class OuterReads {
 public:
  explicit OuterReads(int range) : range_(range) {}

  bool readsOuter(const ir::Expr& expr) const {
    return (range_ == kAnyOuterRange ? rangeOf(expr) > kExtraRange : rangeOf(expr) == range_) ||
           std::ranges::any_of(expr.operands, [&](const auto& part) { return readsOuter(*part); });
  }

  bool isCorrelated(const ir::Node& node) {
    if (const auto known = correlated_.find(&node); known != correlated_.end()) return known->second;
    bool found =
        std::ranges::any_of(node.inputs, [&](const ir::NodePtr& input) { return isCorrelated(*input); });
    if (const auto editExprs = ir::rulesOf(node.op).editExprs) {
      ir::Operator copy = node.op;
      editExprs(copy, node.inputs, [&](std::span<ir::ExprPtr> exprs, const ir::Schema&) {
        found =
            found || std::ranges::any_of(exprs, [&](const ir::ExprPtr& expr) { return readsOuter(*expr); });
      });
    }
    return correlated_[&node] = found;
  }

 protected:
  int range_;

 private:
  std::unordered_map<const ir::Node*, bool> correlated_;
};

class Lifter : OuterReads {
 public:
  using OuterReads::OuterReads;

  /// What may fail is never computed for a row that a lifted test would have dropped.
  std::optional<Lifted> lift(const ir::NodePtr& node) {
    if (!isCorrelated(*node)) return Lifted{node, {}};
    const auto* filter = node->as<ir::Filter>();
    const auto* project = node->as<ir::Project>();
    std::optional<Lifted> lifted =
        filter != nullptr || project != nullptr ? lift(node->inputs[0]) : std::nullopt;
    if (!lifted) return std::nullopt;
    if (filter != nullptr) {
      for (const ir::ExprPtr& test : ir::conjunctsOf(filter->condition)) {
        if (readsOuter(*test) || (!lifted->tests.empty() && (ir::mayFail(*test) || !ir::isPure(*test)))) {
          lifted->tests.push_back(test);
        } else {
          lifted->rows = filtered(lifted->rows, test);
        }
      }
      return lifted;
    }
    for (const ir::ExprPtr& value : project->values) {
      if (readsOuter(*value) || ir::mayFail(*value) || !ir::isPure(*value)) return std::nullopt;
    }
    const ir::Exprs below = ir::makeColumns(lifted->rows->schema);
    lifted->rows = select(lifted->rows, concatenated(project->values, below), project->names);
    const ir::Exprs moved = columnsAt(*lifted->rows, countingFrom(project->values.size(), below.size()));
    for (ir::ExprPtr& test : lifted->tests) test = rebound(test, moved, -1, {});
    return lifted;
  }
};

class Decorrelator : OuterReads {
 public:
  Decorrelator(int range, ir::NodePtr domain, bool streaming)
      : OuterReads(range),
        domain_(std::move(domain)),
        width_(domain_->schema.size()),
        streaming_(streaming) {}

  ir::NodePtr pushOneRow(const ir::NodePtr& node, const ir::NodePtr& outer) {
    outer_ = outer;
    bottom_ = node.get();
    while (bottom_->as<ir::Project>() != nullptr && isCorrelated(*bottom_)) bottom_ = &bottom_->input();
    return push(node);
  }

  ir::NodePtr push(const ir::NodePtr& node) {
    if (const auto done = pushed_.find(node.get()); done != pushed_.end()) return done->second;
    ir::NodePtr result = isCorrelated(*node)
                             ? std::visit([&](const auto& op) { return through(op, *node); }, node->op)
                             : forEachContext(node);
    return pushed_[node.get()] = result;
  }

 private:
  ir::ExprPtr rebound(const ir::ExprPtr& expr, const ir::Exprs& columns, const ir::Exprs& domain) const {
    return frontend::rebound(expr, columns, range_, domain);
  }

  /// What the node gives its rows for.
  const ir::NodePtr& contextOf(const ir::Node& node) const { return &node == bottom_ ? outer_ : domain_; }

  ir::NodePtr forEachContext(const ir::NodePtr& node) const {
    if (node.get() != bottom_)
      return join(Kind::Inner, node, domain_, {}, nullptr, streaming_, node->location);
    // A streaming aggregate has no row before its first input.
    const ir::NodePtr both = join(Kind::Left, outer_, node, {}, nullptr, streaming_, node->location);
    const size_t width = outer_->schema.size();
    return select(both, columnsAt(*both, concatenated(countingFrom(width, node->schema.size()),
                                                      countingFrom(0, width))));
  }

  std::vector<int> domainAt(const ir::Node& pushed) const {
    return countingFrom(pushed.schema.size() - width_, width_);
  }
  ir::Exprs domainOf(const ir::Node& pushed) const { return columnsAt(pushed, domainAt(pushed)); }

  template <typename Op>
  ir::NodePtr through(const Op& /*op*/, const ir::Node& node) {
    ir::notSupportedYet(node.location, "a column of an outer query in this place");
  }

  // Where the condition equates each outer value to an inner one, those stand in for the domain.
  ir::NodePtr withOwnDomain(const ir::Expr& condition, const ir::NodePtr& input) const {
    ir::Exprs own(width_);
    const auto search = [&](const auto& self, const ir::Expr& test) -> void {
      if (test.kind == ir::ExprKind::And) {
        for (const ir::ExprPtr& part : test.operands) self(self, *part);
      }
      if (test.kind != ir::ExprKind::Call || test.function->name() != "=" || test.operands.size() != 2)
        return;
      for (const int side : {0, 1}) {
        const ir::Expr& outer = *test.operands[side];
        const ir::ExprPtr& inner = test.operands[1 - side];
        if (rangeOf(outer) == range_ && !readsOuter(*inner) && ir::isPure(*inner) && !ir::mayFail(*inner) &&
            !isFloating(outer.type.kind()) && outer.type.fields().empty() &&
            ir::mergeTypes(outer.type, inner->type)) {
          own[positionOf(outer)] = inner;
        }
      }
    };
    search(search, condition);
    return std::ranges::count(own, nullptr) == 0 ? append(input, own) : nullptr;
  }

  ir::NodePtr through(const ir::Filter& filter, const ir::Node& node) {
    ir::NodePtr input =
        isCorrelated(node.input()) ? nullptr : withOwnDomain(*filter.condition, node.inputs[0]);
    if (!input) input = push(node.inputs[0]);
    return filtered(input, rebound(filter.condition, ir::makeColumns(input->schema), domainOf(*input)));
  }

  ir::NodePtr through(const ir::Project& project, const ir::Node& node) {
    const ir::NodePtr input = push(node.inputs[0]);
    const ir::Exprs columns = ir::makeColumns(input->schema), domain = domainOf(*input);
    ir::Exprs values;
    for (const ir::ExprPtr& value : project.values) values.push_back(rebound(value, columns, domain));
    values.insert(values.end(), columns.begin() + node.input().schema.size(), columns.end());
    return select(input, values, project.names);
  }

  ir::NodePtr through(ir::Aggregate aggregate, const ir::Node& node) {
    const ir::NodePtr input = push(node.inputs[0]);
    const size_t keys = aggregate.keys.size();
    const ir::Exprs results = aggregate.results;
    aggregate.keys = concatenated(aggregate.keys, domainAt(*input));
    aggregate.names.insert(aggregate.names.begin() + keys, width_, "$outer");
    aggregate.names = madeUnique(aggregate.names);
    const ir::Schema accumulators = ir::accumulatorSchema(aggregate.accumulators, input->schema);
    for (ir::ExprPtr& result : aggregate.results) result = ir::rebinding(accumulators)(result);
    const ir::NodePtr groups = ir::makeNode(aggregate, {input}, node.location);
    if (keys != 0) {
      const auto order =
          concatenated(concatenated(countingFrom(0, keys), countingFrom(keys + width_, results.size())),
                       countingFrom(keys, width_));
      return select(groups, columnsAt(*groups, order), namesOf(node.schema));
    }

    // An aggregate without keys has a row for a combination that has no input, too.
    ir::Exprs empty;
    for (const ir::Field& accumulator : accumulators) {
      empty.push_back(accumulator.type.nullable() ? ir::makeNull(accumulator.type)
                      : isCollection(accumulator.type.kind())
                          ? ir::makeLiteral(accumulator.type, std::string())
                          : ir::makeLiteral(accumulator.type, int64_t{0}));
    }
    const ir::NodePtr& context = contextOf(node);
    const std::vector<int> first = countingFrom(0, context->schema.size());
    const ir::NodePtr all =
        join(Kind::Left, context, append(groups, {ir::makeBoolean(true)}),
             sameKeys(domainAt(*context), countingFrom(0, width_)), nullptr, streaming_, node.location);
    const ir::Exprs columns = ir::makeColumns(all->schema);
    ir::Exprs values;
    for (const ir::ExprPtr& result : results) {
      values.push_back(ir::makeCase(
          {columns.back(), columns[first.size() + width_ + values.size()], rebound(result, empty, {})},
          node.location));
    }
    return select(all, concatenated(values, columnsAt(*all, first)), namesOf(node.schema));
  }

  ir::NodePtr through(const ir::Union& all, const ir::Node& node) {
    std::vector<ir::NodePtr> inputs;
    for (const ir::NodePtr& input : node.inputs) inputs.push_back(push(input));
    return ir::makeNode(all, std::move(inputs), node.location);
  }

  ir::NodePtr through(const ir::Sort& /*sort*/, const ir::Node& node) { return push(node.inputs[0]); }

  ir::NodePtr through(const ir::Limit& limit, const ir::Node& node) {
    return through(ir::TopN{.emit = topEmit(streaming_), .count = limit.count, .offset = limit.offset}, node);
  }

  /// For an operator whose output is its input's columns and then its own.
  ir::NodePtr withDomainLast(ir::Operator op, const ir::NodePtr& input, const ir::Node& node) const {
    const ir::NodePtr made = ir::makeNode(std::move(op), {input}, node.location);
    const size_t width = node.input().schema.size();
    const std::vector<int> order =
        concatenated(countingFrom(0, width), countingFrom(input->schema.size(), node.schema.size() - width));
    return select(made, columnsAt(*made, concatenated(order, domainAt(*input))), namesOf(node.schema));
  }

  template <typename Op>
    requires std::same_as<Op, ir::TopN> || std::same_as<Op, ir::Over>
  ir::NodePtr through(const Op& op, const ir::Node& node) {
    const ir::NodePtr input = push(node.inputs[0]);
    Op partitioned = op;
    partitioned.keys = concatenated(op.keys, domainAt(*input));
    return withDomainLast(std::move(partitioned), input, node);
  }

  ir::NodePtr through(ir::Unnest unnest, const ir::Node& node) {
    const ir::NodePtr input = push(node.inputs[0]);
    if (const ir::ExprPtr condition = std::exchange(unnest.condition, nullptr)) {
      ir::Exprs columns = ir::makeColumns(ir::makeNode(unnest, {input}, node.location)->schema);
      columns.erase(columns.begin() + node.input().schema.size(), columns.begin() + input->schema.size());
      unnest.condition = rebound(condition, columns, domainOf(*input));
    }
    return withDomainLast(std::move(unnest), input, node);
  }

  // The binder makes no join that keeps only its right side.
  ir::NodePtr through(ir::Join pairs, const ir::Node& node) {
    const bool both = isCorrelated(*node.inputs[1]) || pairs.keep(1) != ir::Join::Keep::None;
    const ir::NodePtr left = push(node.inputs[0]), right = both ? push(node.inputs[1]) : node.inputs[1];
    const size_t leftWidth = node.inputs[0]->schema.size();
    const std::vector<int> own = countingFrom(0, leftWidth);
    const std::vector<int> others = countingFrom(left->schema.size(), node.inputs[1]->schema.size());
    if (both) pairs.keys = concatenated(pairs.keys, sameKeys(domainAt(*left), domainAt(*right)));
    if (pairs.condition) {
      const ir::Node tested{.schema = ir::joinedSchema(left->schema, right->schema)};
      pairs.condition =
          rebound(pairs.condition, columnsAt(tested, concatenated(own, others)), domainOf(*left));
    }
    const ir::NodePtr joined = ir::makeNode(pairs, {left, right}, node.location);

    ir::Exprs domain = columnsAt(*joined, domainAt(*left));
    if (pairs.keep(1) != ir::Join::Keep::None) {
      for (size_t index = 0; const ir::ExprPtr& ofRight : domainOf(*joined)) {
        domain[index] = ir::makeCoalesce({domain[index], ofRight}, node.location);
        ++index;
      }
    }
    const auto rest = countingFrom(left->schema.size(), node.schema.size() - leftWidth);
    return select(joined, concatenated(columnsAt(*joined, concatenated(own, rest)), domain),
                  namesOf(node.schema));
  }

  ir::NodePtr domain_;
  /// For one row: the outer rows, and the node at which they take the domain's place.
  ir::NodePtr outer_;
  const ir::Node* bottom_ = nullptr;
  size_t width_;
  bool streaming_;
  std::unordered_map<const ir::Node*, ir::NodePtr> pushed_;
};

}  // namespace

Correlation::Correlation(const Scope& outer)
    : outer_(outer), range_(1 + (outer.outer() == nullptr ? kExtraRange : outer.outer()->range())) {}

ir::ExprPtr Correlation::resolve(const ast::Name& name) {
  if (!outer_.knows(name)) return outer_.outer() == nullptr ? nullptr : outer_.outer()->resolve(name);
  ir::ExprPtr value = outer_.resolve(name);
  if (value->kind == ir::ExprKind::Literal) return value;
  return makePlaceholder(range_, values_.add(value, name.back().text), value->type, value->location);
}

ir::NodePtr decorrelate(const ir::NodePtr& subquery, int range, const ir::NodePtr& domain, bool streaming) {
  return Decorrelator(range, domain, streaming).push(subquery);
}

ir::NodePtr decorrelateOneRow(const ir::NodePtr& subquery, int range, const ir::NodePtr& domain,
                              const ir::NodePtr& outer, bool streaming) {
  return Decorrelator(range, domain, streaming).pushOneRow(subquery, outer);
}

std::optional<Lifted> liftFilters(const ir::NodePtr& subquery, int range) {
  return Lifter(range).lift(subquery);
}

ir::ExprPtr rebound(const ir::ExprPtr& expr, const ir::Exprs& columns, int range, const ir::Exprs& values) {
  return ir::ExprRewriter([&](const ir::ExprPtr& part, ir::ExprRewriter& self) {
    if (part->kind != ir::ExprKind::Column) return self.descend(part);
    if (rangeOf(*part) == 0) return columns[part->index];
    return rangeOf(*part) == range ? values[positionOf(*part)] : part;
  })(expr);
}

bool readsOuterQuery(const ir::Node& rows) { return OuterReads(kAnyOuterRange).isCorrelated(rows); }

}  // namespace headrace::frontend
