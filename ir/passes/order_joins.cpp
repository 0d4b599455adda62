// Chooses the order of a group of inner joins.
//
//   %3 = join %0, %1 final inner                      %3 = join %2, %0 final inner if (c = a)
//   %4 = join %3, %2 final inner if (c = a and d = b) ->  %4 = join %3, %1 final inner if (d = b)
//                                                     %5 = project %4 (a, b, c, d)
//
// In batch mode, where the sizes of all inputs are known, the two parts with the smallest result are joined
// first, again and again. Otherwise the query's own order stays, unless it has a cross product that another
// order avoids. The rows' order may change.
//
// A test that may fail waits until all inputs are joined, unless it is a key.

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "ir/passes/estimates.h"
#include "ir/passes/join_sides.h"

namespace headrace::ir {
namespace {

/// Inner joins that feed each other, taken apart into inputs and tests. Columns are numbered across all
/// inputs.
class JoinGroup {
 public:
  JoinGroup(const NodePtr& top, PlanRewriter& rewrite)
      : top_(*top), rewrite_(rewrite), shown_(addJoin(top_)) {}

  /// The joins of the group.
  std::vector<const Node*> members;

  /// Null where the query's own order is to stay.
  NodePtr reorder(Estimator& estimate) {
    if (members.size() < 2) return nullptr;
    bool bySize = top_.as<Join>()->emit == Join::Emit::Final;
    for (Part& part : parts_) {
      part.node = rewrite_(part.node);
      const Estimate& own = estimate(part.node);
      bySize = bySize && own.known;
      part.rows = own.rows;
      domains_.insert(domains_.end(), own.domains.begin(), own.domains.end());
    }
    if (!bySize && crossProducts_ == 0) return nullptr;
    narrowEqualDomains();
    for (size_t joins = 1; joins < parts_.size(); ++joins) {
      const Candidate next = bestCandidate(bySize);
      if (!next.share.hasKey()) --crossProducts_;
      merge(next);
    }
    if (!bySize && crossProducts_ <= 0) return nullptr;

    NodePtr all = parts_.front().node;
    for (const ExprPtr& test : lastTests_)
      all = makeNode(Filter{over(test, all->schema)}, {all}, test->location);
    for (int& column : shown_) column = places_[column].position;
    return withColumns(all, shown_, top_);
  }

 private:
  /// An input, or some that have been joined. One that has gone into another has no node.
  struct Part {
    NodePtr node;
    double rows = 0;
  };
  struct Place {
    size_t part;
    int position;
  };
  struct Candidate {
    size_t left;
    size_t right;
    PairShare share;
    std::vector<ExprPtr> tests;
  };

  // These give the numbers of the node's columns.

  std::vector<int> add(const NodePtr& node) {
    if (joinsOn(node)) {
      if (node->as<Join>() != nullptr) return addJoin(*node);
      const std::vector<int> below = add(node->inputs.front());
      std::vector<int> picked;
      for (const ExprPtr& value : node->as<Project>()->values) picked.push_back(below[value->index]);
      return picked;
    }
    const size_t first = all_.size();
    for (const Field& column : node->schema) {
      places_.push_back({parts_.size(), static_cast<int>(all_.size() - first)});
      all_.push_back(column);
    }
    parts_.push_back({node});
    return countingFrom(first, node->schema.size());
  }

  std::vector<int> addJoin(const Node& node) {
    members.push_back(&node);
    std::vector<int> columns = add(node.inputs[0]);
    std::ranges::copy(add(node.inputs[1]), std::back_inserter(columns));
    Exprs numbered;
    for (const int column : columns) numbered.push_back(makeColumn(all_, column));
    const Exprs tests = conjunctsOf(node.as<Join>()->condition);
    if (std::ranges::none_of(tests, [](const ExprPtr& test) { return isEquals(*test); })) ++crossProducts_;
    for (const ExprPtr& written : tests) {
      const ExprPtr test = substituting(numbered)(written);
      const bool isKey = isEquals(*test) && partsOf(*test->operands[0]).size() == 1 &&
                         partsOf(*test->operands[1]).size() == 1;
      (partsOf(*test).size() > 1 && (isKey || !mayFail(*test)) ? tests_ : lastTests_).push_back(test);
    }
    return columns;
  }

  /// Whether it is a join of this group, or only picks some of the columns of one.
  bool joinsOn(const NodePtr& node) const {
    if (rewrite_.isShared(node)) return false;
    return picksColumns(*node) ? joinsOn(node->inputs.front()) : isPlainInnerJoin(*node);
  }

  std::set<size_t> partsOf(const Expr& expr) const {
    std::set<size_t> parts;
    forEachRead(expr, [&](int column) { parts.insert(places_[column].part); });
    return parts;
  }

  /// Columns that are equal have one domain. That shows a join on two references to a small table for what it
  /// is.
  void narrowEqualDomains() {
    const EqualColumns equal(tests_);
    for (int column = 0; column < std::ssize(domains_); ++column) {
      for (const int other : equal.to(column)) domains_[column] = std::min(domains_[column], domains_[other]);
    }
  }

  double rowsOf(const Candidate& join) const {
    return std::max(1.0, parts_[join.left].rows * parts_[join.right].rows * join.share.value());
  }

  Candidate bestCandidate(bool bySize) const {
    std::map<std::pair<size_t, size_t>, Candidate> candidates;
    const auto between = [&](size_t one, size_t other) -> Candidate& {
      const auto [left, right] = std::minmax(one, other);
      return candidates.try_emplace({left, right}, Candidate{left, right, {}, {}}).first->second;
    };
    for (const ExprPtr& test : tests_) {
      const std::set<size_t> parts = partsOf(*test);
      if (parts.size() != 2) continue;
      Candidate& join = between(*parts.begin(), *parts.rbegin());
      join.share.add(*test, domains_);
      join.tests.push_back(test);
    }
    // As a last resort, the cross product of the two smallest parts or the two first ones.
    std::vector<size_t> live;
    for (size_t part = 0; part < parts_.size(); ++part) {
      if (parts_[part].node) live.push_back(part);
    }
    if (bySize) std::ranges::sort(live, {}, [&](size_t part) { return std::pair(parts_[part].rows, part); });
    between(live[0], live[1]);

    return std::ranges::min_element(candidates, {},
                                    [&](const auto& entry) {
                                      return std::pair(!entry.second.share.hasKey(),
                                                       bySize ? rowsOf(entry.second) : 0);
                                    })
        ->second;
  }

  void merge(const Candidate& next) {
    Part& left = parts_[next.left];
    const NodePtr right = parts_[next.right].node;
    for (Place& place : places_) {
      if (place.part == next.right)
        place = {next.left, place.position + static_cast<int>(left.node->schema.size())};
    }
    const Schema both = joinedSchema(left.node->schema, right->schema);
    Exprs tests;
    for (const ExprPtr& test : next.tests) {
      tests.push_back(over(test, both));
      std::erase(tests_, test);
    }
    Join join = *top_.as<Join>();
    join.condition = tests.empty() ? nullptr : makeAnd(std::move(tests), top_.location);
    left = {makeNode(std::move(join), {left.node, right}, top_.location), rowsOf(next)};
    parts_[next.right].node = nullptr;
  }

  /// The test over the one part that has all its columns.
  ExprPtr over(const ExprPtr& test, const Schema& part) const {
    return ExprRewriter([&](const ExprPtr& expr, ExprRewriter& self) {
      return expr->kind == ExprKind::Column ? makeColumn(part, places_[expr->index].position, expr->location)
                                            : self.descend(expr);
    })(test);
  }

  const Node& top_;
  PlanRewriter& rewrite_;
  std::vector<Part> parts_;
  // By column.
  Schema all_;
  std::vector<Place> places_;
  std::vector<double> domains_;

  Exprs tests_;
  Exprs lastTests_;
  int crossProducts_ = 0;
  std::vector<int> shown_;  // last, since finding it fills in the rest
};

}  // namespace

Plan orderJoins(const Plan& plan, const PassContext& context) {
  Estimator estimate(context);
  std::set<const Node*> settled;
  // A group whose order stays has had its inputs rewritten already.
  std::map<const Node*, NodePtr> done;
  return PlanRewriter::run(plan, [&](const NodePtr& node, PlanRewriter& rewrite) {
    NodePtr& result = done[node.get()];
    if (!result && isPlainInnerJoin(*node) && !settled.contains(node.get())) {
      JoinGroup group(node, rewrite);
      settled.insert(group.members.begin(), group.members.end());
      result = group.reorder(estimate);
    }
    return result ? result : result = rewrite.descend(node);
  });
}

}  // namespace headrace::ir
