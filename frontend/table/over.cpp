#include "headrace/over.h"

#include <utility>

#include "frontend/table/state.h"

namespace headrace {
namespace {

namespace ast = frontend::ast;
using Side = ast::Frame::Edge::Side;

OverWindow changed(const OverWindow& window, const auto& change) {
  auto state = std::make_shared<table::OverWindowState>(*window.state());
  change(state->named);
  return OverWindow(std::move(state));
}

/// Gives the edge, and whether it counts rows.
std::pair<ast::Frame::Edge, bool> edgeOf(const Expression& distance, Side side, Location where) {
  const ast::ExprPtr& tree = distance.state()->tree;
  const auto* literal = tree->as<ast::Literal>();
  if (literal == nullptr || literal->type.kind() != TypeKind::Keyword)
    return {{side, tree}, literal != nullptr && isInteger(literal->type.kind())};
  const std::string& word = std::get<std::string>(literal->value);
  const bool isCurrent = word == CURRENT_ROW.word || word == CURRENT_RANGE.word;
  if (!isCurrent && word != UNBOUNDED_ROW.word && word != UNBOUNDED_RANGE.word)
    table::refuse(where, "the keyword " + word + " is not the edge of a window");
  return {{isCurrent ? Side::Current : side, nullptr}, word.ends_with("ROW")};
}

}  // namespace

OverWindow Over::partitionBy(const Expressions& keys) {
  auto state = std::make_shared<table::OverWindowState>();
  for (const Expression& key : keys) state->named.window.partition.push_back(key.state()->tree);
  return OverWindow(std::move(state));
}

OverWindow OverWindow::orderBy(const Expression& key) const {
  return changed(*this, [&](ast::NamedWindow& named) {
    named.window.order.push_back({key.state()->tree, {.descending = key.state()->descending}});
  });
}

OverWindow OverWindow::preceding(const Expression& distance, Location where) const {
  const auto [start, rows] = edgeOf(distance, Side::Preceding, where);
  return changed(
      *this, [&](ast::NamedWindow& named) { named.window.frame = {rows, start, {}, table::locate(where)}; });
}

OverWindow OverWindow::following(const Expression& distance, Location where) const {
  const auto [end, rows] = edgeOf(distance, Side::Following, where);
  const std::optional<ast::Frame>& frame = state()->named.window.frame;
  if (!frame) table::refuse(where, "following() comes after preceding()");
  if (frame->rows != rows)
    table::refuse(where, "the edges of a window must both count rows, or both be ranges");
  return changed(*this, [&](ast::NamedWindow& named) { named.window.frame->end = end; });
}

OverWindow OverWindow::as(std::string name, Location where) const {
  return changed(*this,
                 [&](ast::NamedWindow& named) { named.name = {std::move(name), table::locate(where)}; });
}

}  // namespace headrace
