#include "ir/passes/estimates.h"

#include <algorithm>

#include "ir/passes/join_sides.h"

namespace headrace::ir {
namespace {

constexpr double kRowsOfUnknownTable = 1e6;
constexpr double kEqualShare = 0.1;
constexpr double kOtherShare = 0.4;
constexpr double kLeastRowsInGroup = 4;

double groupsOf(const Estimate& input, const std::vector<int>& keys) {
  double groups = 1;
  for (const int key : keys) groups = std::min(groups * input.domains[key], input.rows / kLeastRowsInGroup);
  return groups;
}

Estimate ofJoin(const Join& join, const Estimate& left, const Estimate& right) {
  std::vector<double> domains = left.domains;
  domains.insert(domains.end(), right.domains.begin(), right.domains.end());
  PairShare share;
  for (const Join::Key& key : join.keys)
    share.addKey(left.domains[key.columns[0]], right.domains[key.columns[1]]);
  for (const ExprPtr& test : conjunctsOf(join.condition)) share.add(*test, domains);
  const double pairs = left.rows * right.rows * share.value();

  Estimate result{.rows = pairs, .domains = domains};
  for (const int side : {0, 1}) {
    const Estimate& own = side == 0 ? left : right;
    if (join.keep(side) == Join::Keep::None) continue;
    if (join.pairs()) {
      result.rows = std::max(result.rows, own.rows);
    } else {
      result = own;
      if (join.keep(side) == Join::Keep::Matched) result.rows = std::min(own.rows, pairs);
    }
  }
  return result;
}

}  // namespace

const Estimate& Estimator::operator()(const NodePtr& node) {
  if (const auto done = done_.find(node); done != done_.end()) return done->second;
  Estimate estimate = compute(*node);
  for (const NodePtr& input : node->inputs) estimate.known = estimate.known && (*this)(input).known;
  constexpr double kMostRows = 1e100;
  estimate.rows = std::clamp(estimate.rows, 1.0, kMostRows);
  estimate.domains.resize(node->schema.size(), estimate.rows);
  return done_[node] = std::move(estimate);
}

Estimate Estimator::compute(const Node& node) {
  if (const auto* values = node.as<Values>()) return {.rows = static_cast<double>(values->rows.size())};
  if (const auto* scan = node.as<Scan>()) {
    const std::optional<TableSize> size = context_.measure ? context_.measure(*scan->table) : std::nullopt;
    Estimate stored{.known = size.has_value(),
                    .rows = size ? std::max(size->rows, 1.0) : kRowsOfUnknownTable};
    stored.domains.assign(node.schema.size(), stored.rows);
    for (const ExprPtr& filter : scan->filters) stored.rows *= selectivity(*filter);
    return stored;
  }
  if (node.inputs.empty()) return {.known = false, .rows = kRowsOfUnknownTable};

  const Estimate& input = (*this)(node.inputs[0]);
  if (const auto* join = node.as<Join>()) return ofJoin(*join, input, (*this)(node.inputs[1]));
  Estimate result = input;
  if (const auto* filter = node.as<Filter>()) {
    result.rows *= selectivity(*filter->condition);
  } else if (const auto* project = node.as<Project>()) {
    result.domains.clear();
    for (const ExprPtr& value : project->values) result.domains.push_back(domainOf(*value, input.domains));
  } else if (const auto* aggregate = node.as<Aggregate>()) {
    result = {.rows = groupsOf(input, aggregate->keys)};
    for (const int key : aggregate->keys) result.domains.push_back(input.domains[key]);
  } else if (const auto* top = node.as<TopN>()) {
    result.rows = std::min(input.rows, groupsOf(input, top->keys) * static_cast<double>(top->count));
  } else if (const auto* limit = node.as<Limit>()) {
    result.rows = std::min(input.rows, static_cast<double>(limit->count));
  } else if (node.as<Union>() != nullptr) {
    for (const NodePtr& branch : std::span(node.inputs).subspan(1)) result.rows += (*this)(branch).rows;
  }
  return result;
}

double selectivity(const Expr& condition) {
  if (condition.kind == ExprKind::And || condition.kind == ExprKind::Or) {
    const bool any = condition.kind == ExprKind::Or;
    double share = 1;
    for (const ExprPtr& part : condition.operands) share *= any ? 1 - selectivity(*part) : selectivity(*part);
    return any ? 1 - share : share;
  }
  if (isCallOf(condition, "NOT")) return 1 - selectivity(*condition.operands[0]);
  if (isCallOf(condition, "<>")) return 1 - kEqualShare;
  if (isEquals(condition) && sameExpr(*condition.operands[0], *condition.operands[1])) return 1;
  const bool picks = condition.kind == ExprKind::IsNull || isEquals(condition) || isCallOf(condition, "LIKE");
  return picks ? kEqualShare : kOtherShare;
}

double domainOf(const Expr& value, const std::vector<double>& domains) {
  double domain = 1;
  forEachRead(value, [&](int column) { domain = std::max(domain, domains[column]); });
  return domain;
}

void PairShare::add(const Expr& test, const std::vector<double>& domains) {
  if (isEquals(test)) {
    addKey(domainOf(*test.operands[0], domains), domainOf(*test.operands[1], domains));
  } else {
    others_ *= selectivity(test);
  }
}

void PairShare::addKey(double leftDomain, double rightDomain) {
  keyValues_ = std::max(keyValues_, std::min(leftDomain, rightDomain));
}

}  // namespace headrace::ir
