// Moves each conjunct of a filter as close to the source as it can go.
//
//   %0 = scan @bid (auction)
//   %1 = aggregate %0 changes by (auction) (n = count())
//   %2 = filter %1 (n > 5 and auction > 100)
// ->
//   %0 = scan @bid (auction) where (auction > 100)
//   %1 = aggregate %0 changes by (auction) (n = count())
//   %2 = filter %1 (n > 5)
//
// A test of a rank narrows its Top-N. A test over a join may become part of its condition, make an outer
// join inner, or make a mark join a semi or an anti join. Each input of a join also gets the tests that
// follow for it from the others (implied_tests.h).
//
// A test of the keys keeps or drops whole groups, so the changes of the other groups stay as they were.
// Conjuncts keep their order, but for this: one that cannot fail may overtake one that has to stay. An impure
// one stays, and nothing overtakes it. None passes a Limit, or enters a node that others read too.
//
// In a restorable plan, a conjunct that passes an operator with state also stays above it. That state may be
// from before the conjunct was written, and hold rows that fail it.

#include <algorithm>
#include <deque>
#include <limits>
#include <ranges>
#include <utility>

#include "ir/passes/implied_tests.h"
#include "ir/passes/passes.h"

namespace headrace::ir {
namespace {

/// What a conjunct may spend on its way: one for each projection, and the size of each computed value that
/// it takes a copy of. That bounds both its growth and the time that it takes.
constexpr int64_t kAllowance = 256;
/// The total size of the conjuncts that are worth copying into every branch of a Union.
constexpr uint64_t kMaxCopiedSize = 256;

struct Conjunct {
  ExprPtr condition;
  const Node* filter;  // where it came from
  int64_t allowance = kAllowance;
  bool staysAbove = false;
};
/// In the order in which they run.
using Conjuncts = std::deque<Conjunct>;

void prependConjuncts(const ExprPtr& condition, const Node& filter, Conjuncts& conjuncts) {
  const Exprs parts =
      condition->kind == ExprKind::And ? condition->operands : withCommonFactorsOut(condition);
  if (parts.front() == condition) return conjuncts.push_front({condition, &filter});
  for (size_t i = parts.size(); i-- > 0;) prependConjuncts(parts[i], filter, conjuncts);
}

/// Adds to the tests that go into one input of a join those that follow for it from `known`.
void addImplied(const Exprs& known, const Node& join, int side, Conjuncts& moving) {
  const EqualColumns equal(known);
  const auto add = [&](const ExprPtr& test) {
    if (test &&
        std::ranges::none_of(moving, [&](const Conjunct& one) { return sameExpr(*one.condition, *test); }))
      moving.push_back({test, &join});
  };
  for (const ExprPtr& test : known) {
    add(impliedOfSide(*test, join, side));
    std::ranges::for_each(impliedByEquality(test, equal, join, side), add);
  }
}

/// Takes out the conjuncts that may go further down, of those that `canMove` accepts.
Conjuncts takeMoving(Conjuncts& conjuncts, const std::function<bool(const Conjunct&)>& canMove) {
  Conjuncts moving;
  Conjuncts staying;
  bool blocked = false;
  for (Conjunct& conjunct : conjuncts) {
    blocked = blocked || !isPure(*conjunct.condition);
    const bool moves = !blocked && (staying.empty() || !mayFail(*conjunct.condition)) && canMove(conjunct);
    (moves ? moving : staying).push_back(std::move(conjunct));
  }
  conjuncts = std::move(staying);
  return moving;
}

/// Two filters never become one: AND goes on after a NULL, where a filter has dropped the row.
NodePtr filtered(NodePtr node, const Conjuncts& conjuncts) {
  for (auto next = conjuncts.begin(); next != conjuncts.end();) {
    const Node* filter = next->filter;
    Exprs conditions;
    for (; next != conjuncts.end() && next->filter == filter; ++next) conditions.push_back(next->condition);
    const Location location =
        filter->as<Filter>() ? filter->as<Filter>()->condition->location : filter->location;
    node = makeNode(Filter{makeAnd(std::move(conditions), location)}, {node}, filter->location);
  }
  return node;
}

void rewriteAll(Conjuncts& conjuncts, ExprRewriter rewrite) {
  for (Conjunct& conjunct : conjuncts) conjunct.condition = rewrite(conjunct.condition);
}

int64_t costOfPassing(const Expr& condition, const Project& project) {
  int64_t cost = 1;
  forEachRead(condition, [&](int column) {
    const Expr& value = *project.values[column];
    if (!isFree(value)) cost += isPure(value) ? value.size : kAllowance;
  });
  return cost;
}

/// Whether the expression is NULL when all the columns of that side of a join's pairs are.
bool isNullWithout(const Expr& expr, const Node& join, int side) {
  if (expr.kind == ExprKind::Column) return onlySide(expr, join) == side;
  if (expr.kind != ExprKind::Call && expr.kind != ExprKind::Field) return false;
  for (size_t index = 0; index < expr.operands.size(); ++index) {
    const bool spreads = expr.kind == ExprKind::Field || !expr.function->parameter(index).acceptsNull;
    if (spreads && isNullWithout(*expr.operands[index], join, side)) return true;
  }
  return false;
}

/// An outer join need not give the padded rows that a conjunct drops.
Join::Kind withoutDroppedRows(const Node& node, const Conjuncts& conjuncts) {
  const auto keeps = [&](int side) {
    return node.as<Join>()->keep(side) == Join::Keep::Unmatched &&
           std::ranges::none_of(
               conjuncts, [&](const Conjunct& one) { return isNullWithout(*one.condition, node, 1 - side); });
  };
  return keeps(0) ? (keeps(1) ? Join::Kind::Full : Join::Kind::Left)
                  : (keeps(1) ? Join::Kind::Right : Join::Kind::Inner);
}

/// The ranks that a comparison of the rank with a constant lets through: the first and the last.
std::optional<std::pair<int64_t, int64_t>> ranksOf(const Expr& test, int rank) {
  if (test.kind != ExprKind::Call || test.operands.size() != 2) return std::nullopt;
  const int side = test.operands[0]->kind == ExprKind::Column ? 0 : 1;
  const auto* bound = std::get_if<int64_t>(&test.operands[1 - side]->value);
  if (test.operands[side]->kind != ExprKind::Column || test.operands[side]->index != rank || bound == nullptr)
    return std::nullopt;
  constexpr int64_t kLast = std::numeric_limits<int64_t>::max();
  const int64_t value = std::clamp<int64_t>(*bound, 0, kLast - 1);
  const std::string_view name = test.function->name();
  if (name == "=") return std::pair(value, value);
  if (name != "<" && name != "<=" && name != ">" && name != ">=") return std::nullopt;
  const int64_t strict = name.size() == 1 ? 1 : 0;
  return name.starts_with('<') == (side == 0) ? std::pair(int64_t{1}, value - strict)
                                              : std::pair(value + strict, kLast);
}

/// The last rank that any of an OR's comparisons lets through.
int64_t lastRankOf(const Expr& test, int rank) {
  constexpr std::pair<int64_t, int64_t> kAll = {1, std::numeric_limits<int64_t>::max()};
  int64_t last = test.kind == ExprKind::Or ? 0 : kAll.second;
  for (const ExprPtr& one : test.operands) last = std::max(last, ranksOf(*one, rank).value_or(kAll).second);
  return last;
}

bool readsOnly(const Expr& expr, const std::function<bool(int column)>& allowed) {
  bool only = true;
  forEachRead(expr, [&](int column) { only = only && allowed(column); });
  return only;
}

class Pusher {
 public:
  Pusher(PlanRewriter& rewrite, bool restorable) : rewrite_(rewrite), restorable_(restorable) {}

  /// What replaces `node` with the conjuncts over it.
  NodePtr push(const NodePtr& node, Conjuncts conjuncts) {
    NodePtr below = std::visit([&](const auto& op) { return through(op, node, conjuncts); }, node->op);
    if (below->schema != node->schema) rewriteAll(conjuncts, rebinding(below->schema));
    return filtered(std::move(below), conjuncts);
  }

 private:
  NodePtr into(const NodePtr& input, Conjuncts conjuncts) {
    if (!rewrite_.isShared(input)) return push(input, std::move(conjuncts));
    const NodePtr shared = rewrite_(input);
    rewriteAll(conjuncts, rebinding(shared->schema));
    return filtered(shared, conjuncts);
  }

  NodePtr over(const NodePtr& node, Conjuncts moving) {
    return withInputs(node, {into(node->inputs.front(), std::move(moving))});
  }

  /// Takes what may move past an operator with state.
  Conjuncts takePast(const Node& node, Conjuncts& conjuncts,
                     const std::function<bool(const Conjunct&)>& canMove) const {
    Conjuncts moving = takeMoving(conjuncts, canMove);
    for (Conjunct& one : moving | std::views::reverse) {
      if (!restorable_ || one.staysAbove || one.filter == &node) continue;
      conjuncts.push_front(one);
      one.staysAbove = true;
    }
    return moving;
  }

  // Each of these takes what it can out of `conjuncts`, and gives the node with that below it.

  template <typename Op>
  NodePtr through(const Op& /*op*/, const NodePtr& node, Conjuncts& /*conjuncts*/) {
    return rewrite_.descend(node);
  }

  static NodePtr through(const Scan& scan, const NodePtr& node, Conjuncts& conjuncts) {
    Scan result = scan;
    for (const Conjunct& conjunct : std::exchange(conjuncts, {}))
      result.filters.push_back(conjunct.condition);
    return makeNode(std::move(result), {}, node->location);
  }

  NodePtr through(const Filter& filter, const NodePtr& node, Conjuncts& conjuncts) {
    prependConjuncts(filter.condition, *node, conjuncts);
    return into(node->inputs.front(), isPure(*filter.condition)
                                          ? std::exchange(conjuncts, {})
                                          : takeMoving(conjuncts, [](const Conjunct&) { return true; }));
  }

  NodePtr through(const Project& project, const NodePtr& node, Conjuncts& conjuncts) {
    Conjuncts moving = takeMoving(conjuncts, [&](const Conjunct& conjunct) {
      return costOfPassing(*conjunct.condition, project) <= conjunct.allowance &&
             canSubstitute(*conjunct.condition, project.values);
    });
    for (Conjunct& conjunct : moving) conjunct.allowance -= costOfPassing(*conjunct.condition, project);
    rewriteAll(moving, substituting(project.values));
    return over(node, std::move(moving));
  }

  NodePtr through(const Aggregate& aggregate, const NodePtr& node, Conjuncts& conjuncts) {
    Exprs keys;
    for (const int key : aggregate.keys) keys.push_back(makeColumn(node->input().schema, key));
    // Without keys there may be a row even for no input.
    Conjuncts moving = takePast(*node, conjuncts, [&](const Conjunct& conjunct) {
      bool onKeys = !keys.empty();
      forEachRead(*conjunct.condition, [&](int column) { onKeys = onKeys && column < std::ssize(keys); });
      return onKeys;
    });
    rewriteAll(moving, substituting(keys));
    return over(node, std::move(moving));
  }

  NodePtr through(const Union& /*op*/, const NodePtr& node, Conjuncts& conjuncts) {
    uint64_t size = 0;
    const Conjuncts moving = takeMoving(conjuncts, [&](const Conjunct& conjunct) {
      const bool fits = size + conjunct.condition->size <= kMaxCopiedSize;
      if (fits) size += conjunct.condition->size;
      return fits;
    });
    std::vector<NodePtr> inputs;
    for (const NodePtr& input : node->inputs) {
      Conjuncts copies = moving;
      rewriteAll(copies, rebinding(input->schema));
      inputs.push_back(into(input, std::move(copies)));
    }
    return withInputs(node, std::move(inputs));
  }

  /// A session depends on all the rows of its key.
  NodePtr through(const Windows& windows, const NodePtr& node, Conjuncts& conjuncts) {
    const auto isBefore = [&](int column) {
      return windows.kind == Windows::Kind::Session ? std::ranges::count(windows.keys, column) != 0
                                                    : column < std::ssize(node->input().schema);
    };
    const auto canMove = [&](const Conjunct& one) { return readsOnly(*one.condition, isBefore); };
    return over(node, windows.kind == Windows::Kind::Session ? takePast(*node, conjuncts, canMove)
                                                             : takeMoving(conjuncts, canMove));
  }

  NodePtr through(const Over& op, const NodePtr& node, Conjuncts& conjuncts) {
    const auto isKey = [&](int column) { return std::ranges::count(op.keys, column) != 0; };
    return over(node, takePast(*node, conjuncts, [&](const Conjunct& one) {
                  return !mayFail(*one.condition) && readsOnly(*one.condition, isKey);
                }));
  }

  /// A row without items never reached the test.
  NodePtr through(const Unnest& /*op*/, const NodePtr& node, Conjuncts& conjuncts) {
    const auto isBefore = [&](int column) { return column < std::ssize(node->input().schema); };
    return over(node, takeMoving(conjuncts, [&](const Conjunct& one) {
                  return !mayFail(*one.condition) && readsOnly(*one.condition, isBefore);
                }));
  }

  NodePtr through(const Sort& /*op*/, const NodePtr& node, Conjuncts& conjuncts) {
    return over(node, takePast(*node, conjuncts, [](const Conjunct&) { return true; }));
  }

  NodePtr through(TopN top, const NodePtr& node, Conjuncts& conjuncts) {
    const int rank = node->input().schema.size();
    int64_t first = top.offset + 1,
            last = top.offset + std::min(top.count, std::numeric_limits<int64_t>::max() - top.offset);
    const Conjuncts bounds =
        takeMoving(conjuncts, [&](const Conjunct& one) { return ranksOf(*one.condition, rank).has_value(); });
    for (const Conjunct& bound : bounds) {
      first = std::max(first, ranksOf(*bound.condition, rank)->first);
      last = std::min(last, ranksOf(*bound.condition, rank)->second);
    }
    for (const Conjunct& one : conjuncts) {
      if (!isPure(*one.condition)) break;
      last = std::min(last, lastRankOf(*one.condition, rank));
    }
    top.offset = first - 1;
    top.count = std::max<int64_t>(last - top.offset, 0);
    Conjuncts moving = takePast(*node, conjuncts, [&](const Conjunct& one) {
      return !mayFail(*one.condition) &&
             readsOnly(*one.condition, [&](int column) { return std::ranges::count(top.keys, column) != 0; });
    });
    return over(makeNode(std::move(top), node->inputs, node->location), std::move(moving));
  }

  NodePtr through(IntervalJoin interval, const NodePtr& node, Conjuncts& conjuncts) {
    const NodePtr plain =
        through(interval.join, makeNode(interval.join, node->inputs, node->location), conjuncts);
    interval.join = *plain->as<Join>();
    return makeNode(std::move(interval), plain->inputs, node->location);
  }

  NodePtr through(Join join, const NodePtr& node, Conjuncts& conjuncts) {
    using Keep = Join::Keep;
    if (join.pairs()) join.kind = withoutDroppedRows(*node, conjuncts);
    const std::optional<bool> mark =
        join.kind == Join::Kind::Mark ? takeTestOfMark(*node, conjuncts) : std::nullopt;
    if (mark) join.kind = *mark ? Join::Kind::Semi : Join::Kind::Anti;

    // What may fail stays above, where it meets only the rows that have found a partner.
    Conjuncts tests;
    if (join.condition) prependConjuncts(join.condition, *node, tests);
    if (join.kind == Join::Kind::Inner) {
      const Schema pairs = joinedSchema(node->inputs[0]->schema, node->inputs[1]->schema);
      Conjuncts moving = takeMoving(conjuncts, [](const Conjunct&) { return true; });
      rewriteAll(moving, rebinding(pairs));
      tests.insert(tests.end(), moving.begin(), moving.end());
    }
    // What holds for every two partners that count.
    Exprs known;
    for (const Conjunct& one : tests) known.push_back(one.condition);
    for (const Conjunct& one : conjuncts) {
      if (join.keep(0) != Keep::None && join.keep(1) == Keep::None &&
          readsOnly(*one.condition, [&](int column) { return column < std::ssize(node->input().schema); })) {
        known.push_back(one.condition);
      }
    }
    std::vector<NodePtr> inputs;
    for (const int side : {0, 1}) {
      const auto isOfSide = [&](const Conjunct& one) {
        return !mayFail(*one.condition) && onlySide(*one.condition, *node) == side;
      };
      Conjuncts moving;
      const bool isAsItCame =
          join.pairs() ? join.keep(1 - side) == Keep::None : side == 0 && join.keep(0) != Keep::None;
      if (isAsItCame) moving = takePast(*node, conjuncts, isOfSide);
      if (join.keep(side) == Keep::None || join.keep(side) == Keep::Matched) {
        std::ranges::move(takePast(*node, tests, isOfSide), std::back_inserter(moving));
        addImplied(known, *node, side, moving);
      }
      for (Conjunct& one : moving) one.condition = overInput(one.condition, *node, side);
      inputs.push_back(into(node->inputs[side], std::move(moving)));
    }
    Exprs rest;
    for (const Conjunct& one : tests) rest.push_back(one.condition);
    join.condition = rest.empty() ? nullptr : makeAnd(std::move(rest), node->location);
    NodePtr joined = withInputs(makeNode(std::move(join), node->inputs, node->location), std::move(inputs));
    if (!mark) return joined;
    Exprs columns = makeColumns(joined->schema);
    columns.push_back(makeBoolean(*mark));
    return makeNode(Project{std::move(columns), fieldNames(node->schema)}, {joined}, node->location);
  }

  /// Nothing moves into the right side, where it would choose among the versions.
  template <typename AsOf>
    requires std::same_as<AsOf, LookupJoin> || std::same_as<AsOf, TemporalJoin>
  NodePtr through(const AsOf& op, const NodePtr& node, Conjuncts& conjuncts) {
    const auto isOfLeft = [&](const Conjunct& one) {
      return !mayFail(*one.condition) && onlySide(*one.condition, *node) == 0;
    };
    Conjuncts moving = std::same_as<AsOf, TemporalJoin> ? takePast(*node, conjuncts, isOfLeft)
                                                        : takeMoving(conjuncts, isOfLeft);
    AsOf join = op;
    Exprs tests = conjunctsOf(join.condition);
    for (const Conjunct& one : takeMoving(conjuncts, [&](const Conjunct&) { return !join.outer; }))
      tests.push_back(one.condition);
    if (!tests.empty()) join.condition = makeAnd(std::move(tests), node->location);
    std::vector<NodePtr> inputs{into(node->inputs.front(), std::move(moving))};
    if (node->inputs.size() > 1) inputs.push_back(rewrite_(node->inputs.back()));
    return withInputs(makeNode(std::move(join), node->inputs, node->location), std::move(inputs));
  }

  /// The value that a conjunct requires of a Mark join's mark.
  static std::optional<bool> takeTestOfMark(const Node& node, Conjuncts& conjuncts) {
    std::optional<bool> required;
    takeMoving(conjuncts, [&](const Conjunct& one) {
      const bool negated = one.condition->kind == ExprKind::Call && one.condition->function->name() == "NOT";
      const Expr& tested = negated ? *one.condition->operands[0] : *one.condition;
      if (required || tested.kind != ExprKind::Column || tested.index + 1 != std::ssize(node.schema))
        return false;
      required = !negated;
      return true;
    });
    return required;
  }

  NodePtr through(const Exchange& /*op*/, const NodePtr& node, Conjuncts& conjuncts) {
    return over(node, std::exchange(conjuncts, {}));
  }

  PlanRewriter& rewrite_;
  bool restorable_;
};

}  // namespace

Plan pushFilters(const Plan& plan, const PassContext& context) {
  return PlanRewriter::run(plan, [&](const NodePtr& node, PlanRewriter& rewrite) {
    return Pusher(rewrite, context.restorable).push(node, {});
  });
}

}  // namespace headrace::ir
