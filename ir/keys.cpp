// Rows keep their order across exchanges, so a key that holds on one thread holds on all.
#include "ir/keys.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <tuple>
#include <utility>

namespace headrace::ir {
namespace {

using Keys = std::vector<UniqueKey>;

/// A join multiplies its inputs' keys. Any subset of a node's keys is still true.
constexpr size_t kMostKeys = 8;

std::vector<int> asSet(std::span<const int> columns) {
  std::vector<int> set(columns.begin(), columns.end());
  std::ranges::sort(set);
  set.erase(std::ranges::unique(set).begin(), set.end());
  return set;
}

std::vector<int> firstColumns(size_t count) {
  std::vector<int> columns;
  while (columns.size() < count) columns.push_back(columns.size());
  return columns;
}

bool holdsAll(const std::vector<int>& set, std::span<const int> columns) {
  return std::ranges::includes(set, asSet(columns));
}

/// Whether the expression gives the same for the -U and the +U of any update.
bool readsOnly(const Expr& expr, const std::vector<int>& set) {
  if (expr.kind == ExprKind::Column) return std::ranges::binary_search(set, expr.index);
  return isPure(expr) &&
         std::ranges::all_of(expr.operands, [&](const ExprPtr& operand) { return readsOnly(*operand, set); });
}

/// A test of other columns than the key's may pass a -U and drop its +U.
Keys filtered(Keys keys, const Expr& condition) {
  for (UniqueKey& key : keys) key.upsert = key.upsert && readsOnly(condition, key.columns);
  return keys;
}

/// The column of which a value is a copy, or a cast that keeps different values apart.
std::optional<int> sourceOf(const Expr& value) {
  if (value.kind == ExprKind::Column) return value.index;
  if (value.kind != ExprKind::Call || value.function->name() != "CAST") return std::nullopt;
  const TypeKind from = value.operands[0]->type.kind(), to = value.type.kind();
  const bool toString = to == TypeKind::VarChar && value.type.precision() == Type::kUnlimited;
  const bool widens = isInteger(from) ? toString || (isInteger(to) && to >= from) : isText(from) && toString;
  return widens ? sourceOf(*value.operands[0]) : std::nullopt;
}

template <typename Op>
Keys keysOf(const Op& /*op*/, const Node& node) {
  constexpr bool kKeepsRows = std::same_as<Op, Exchange> || std::same_as<Op, Watermark> ||
                              std::same_as<Op, Limit> || std::same_as<Op, Sort>;
  return kKeepsRows ? node.input().keys : Keys();
}

Keys keysOf(const Scan& scan, const Node& /*node*/) {
  if (!scan.table || scan.table->changes.upserts) return {};
  const std::vector<int> primary = primaryKeyAmong(*scan.table, scan.columns);
  if (primary.empty()) return {};
  Keys keys{{asSet(primary), true}};
  for (const ExprPtr& filter : scan.filters) keys = filtered(keys, *filter);
  return keys;
}

Keys keysOf(const Filter& filter, const Node& node) { return filtered(node.input().keys, *filter.condition); }

Keys keysOf(const Project& project, const Node& node) {
  Keys keys;
  for (UniqueKey key : node.input().keys) {
    const auto moves = [&](int& column) {
      const auto value =
          std::ranges::find(project.values, column, [](const ExprPtr& each) { return sourceOf(*each); });
      column = value - project.values.begin();
      return value != project.values.end();
    };
    if (std::ranges::all_of(key.columns, moves)) keys.push_back({asSet(key.columns), key.upsert});
  }
  return keys;
}

Keys keysOf(const Aggregate& aggregate, const Node& /*node*/) {
  if (aggregate.emit == Aggregate::Emit::Partial) return {};
  return {{firstColumns(aggregate.keys.size()), true}};
}

Keys keysOf(const TopN& top, const Node& node) {
  std::vector<int> place = top.keys;
  if (top.count > 1 && top.rank) place.push_back(node.input().schema.size());
  // A row that changes its rank may be at both for a moment.
  Keys keys = top.rank && top.count > 1 ? Keys() : node.input().keys;
  for (UniqueKey& key : keys) key.upsert = false;
  if (top.count <= 1 || top.rank) keys.push_back({asSet(place), true});
  return keys;
}

Keys keysOf(const Restate& restate, const Node& /*node*/) { return {{asSet(restate.keys), true}}; }

Keys keysOf(const TemporalJoin& /*join*/, const Node& node) {
  return node.input().changes.retracts() ? Keys() : node.input().keys;
}

Keys keysOf(const LookupJoin& join, const Node& node) {
  const std::vector<int> looked = keyColumns(storedKeys(join), 1);
  const std::vector<int> primary = primaryKeyAmong(*join.scan.table, join.scan.columns);
  if (primary.empty() || !holdsAll(asSet(looked), primary)) return {};
  Keys keys = node.input().keys;
  for (UniqueKey& key : keys) key.upsert = key.upsert && join.outer;
  return keys;
}

/// Whether one input may delete a row between the halves of the other's update. Only the changes that follow
/// from one block can mingle so.
bool inputsRace(const Node& join) {
  if (!join.changes.updates || !join.changes.deletes) return false;
  absl::flat_hash_set<const Table*> tables[2];
  for (const int side : {0, 1}) {
    for (const Node* node : nodesInOrder({.sinks = {join.inputs[side]}})) {
      if (node->inputs.empty())
        tables[side].insert(node->as<Scan>() != nullptr ? node->as<Scan>()->table.get() : nullptr);
    }
  }
  return std::ranges::any_of(tables[0], [&](const Table* table) { return tables[1].contains(table); });
}

Keys keysOf(const Join& join, const Node& node) {
  const Node* sides[] = {node.inputs[0].get(), node.inputs[1].get()};
  if (sides[0]->keys.empty() && sides[1]->keys.empty()) return {};
  const int firstColumn[] = {0, join.pairs() ? static_cast<int>(sides[0]->schema.size()) : 0};
  const bool byKeysAlone = !join.condition && !inputsRace(node);
  // Whether an update on that side leaves the row its partners.
  const auto keepsPartners = [&](int side, const UniqueKey& key) {
    return !sides[side]->changes.updates || (key.upsert && holdsAll(key.columns, join.keyColumns(side)));
  };
  const auto shifted = [&](int side, std::vector<int> columns) {
    for (int& column : columns) column += firstColumn[side];
    return columns;
  };

  Keys keys;
  for (const int side : {0, 1}) {
    const Node& other = *sides[1 - side];
    const bool once =
        join.pairs() ? join.keep(1 - side) == Join::Keep::None && isUnique(other, join.keyColumns(1 - side))
                     : join.keep(side) != Join::Keep::None;
    const bool alwaysGiven = join.pairs() && join.keep(side) == Join::Keep::Unmatched;
    const bool otherIsSteady =
        !other.changes.updates || !join.pairs() || isUpsertKey(other, join.keyColumns(1 - side));
    for (const UniqueKey& key : once ? sides[side]->keys : Keys()) {
      keys.push_back({shifted(side, key.columns),
                      alwaysGiven ? key.upsert || !sides[side]->changes.updates
                                  : byKeysAlone && otherIsSteady && keepsPartners(side, key)});
    }
  }
  // Two rows of a full join, padded on different sides, may have NULL in all the columns of both keys.
  if (!join.pairs() || join.kind == Join::Kind::Full) return keys;
  for (const UniqueKey& left : sides[0]->keys) {
    for (const UniqueKey& right : sides[1]->keys) {
      const bool upsert =
          join.kind == Join::Kind::Inner && byKeysAlone && keepsPartners(0, left) && keepsPartners(1, right);
      keys.push_back({left.columns, upsert});
      std::ranges::copy(shifted(1, right.columns), std::back_inserter(keys.back().columns));
    }
  }
  // Equal columns stand for each other.
  for (size_t index = 0, count = keys.size(); index < count && join.kind == Join::Kind::Inner; ++index) {
    for (const int side : {0, 1}) {
      UniqueKey key = keys[index];
      for (const Join::Key& equal : join.keys) {
        std::ranges::replace(key.columns, firstColumn[1 - side] + equal.columns[1 - side],
                             firstColumn[side] + equal.columns[side]);
      }
      keys.push_back({asSet(key.columns), key.upsert});
    }
  }
  return keys;
}

}  // namespace

std::vector<UniqueKey> deriveKeys(const Node& node) {
  Keys found = std::visit([&](const auto& op) { return keysOf(op, node); }, node.op);
  for (UniqueKey& key : found) key.upsert = key.upsert && node.changes.updates;
  std::ranges::sort(found, {}, [](const UniqueKey& key) {
    return std::tuple(key.columns.size(), !key.upsert, key.columns);
  });
  Keys keys;
  for (UniqueKey& key : found) {
    const auto saysAsMuch = [&](const UniqueKey& known) {
      return key.upsert ? known == key : std::ranges::includes(key.columns, known.columns);
    };
    if (keys.size() < kMostKeys && std::ranges::none_of(keys, saysAsMuch)) keys.push_back(std::move(key));
  }
  return keys;
}

bool isUnique(const Node& node, std::span<const int> columns) {
  const std::vector<int> set = asSet(columns);
  return std::ranges::any_of(node.keys, [&](const UniqueKey& key) { return holdsAll(set, key.columns); });
}

bool isUpsertKey(const Node& node, std::span<const int> columns) {
  return std::ranges::count(node.keys, UniqueKey{asSet(columns), true}) != 0;
}

std::vector<Join::Key> storedKeys(const LookupJoin& join) {
  std::vector<Join::Key> keys;
  for (const Join::Key& key : join.keys) {
    const std::optional<int> column = sourceOf(*join.table.values[key.columns[1]]);
    if (column && !key.nullsMatch) keys.push_back({{key.columns[0], *column}});
  }
  return keys;
}

std::vector<int> primaryKeyAmong(const Table& table, const Schema& columns) {
  std::vector<int> places;
  for (const std::string& name : table.primaryKey) {
    const auto column = std::ranges::find(columns, name, &Field::name);
    if (column == columns.end()) return {};
    places.push_back(column - columns.begin());
  }
  return places;
}

}  // namespace headrace::ir
