// ALTER TABLE and LIKE, which make one table's definition from another's.
#include <utility>

#include "frontend/sql/grammar.h"

namespace headrace::frontend::sql {
namespace {

using Action = ast::AlterTable::Action;
using Feature = ast::Like::Feature;
using Merge = ast::Like::Merge;

/// One element, or several in parentheses.
void parseElements(Tokens& tokens, ast::AlterTable& alter) {
  const bool several = tokens.accept("(");
  do {
    parseTableElement(tokens, alter.parts);
    if (alter.positions.size() == alter.parts.columns.size()) continue;
    ast::AlterTable::Position& position = alter.positions.emplace_back(tokens.accept("FIRST"));
    if (!position.first && tokens.accept("AFTER")) position.after = tokens.identifier("a column name");
  } while (several && tokens.continuesUntil(")"));
}

Action parseDropped(Tokens& tokens, ast::AlterTable& alter) {
  if (tokens.accept("WATERMARK")) return Action::DropWatermark;
  if (tokens.accept("PRIMARY KEY")) return Action::DropKey;
  if (tokens.accept("CONSTRAINT")) {
    alter.parts.keyName = tokens.identifier("a constraint name");
    return Action::DropKey;
  }
  alter.names = tokens.optionalColumnList();
  if (alter.names.empty()) alter.names = {tokens.identifier("a column name")};
  return Action::DropColumns;
}

Action parseAction(Tokens& tokens, ast::AlterTable& alter) {
  tokens.refuse({"ADD PARTITION (", "ADD IF NOT EXISTS", "DROP PARTITION (", "DROP IF EXISTS", "PARTITION ("},
                "altering a partition");
  tokens.refuse({"ADD DISTRIBUTION", "MODIFY DISTRIBUTION", "DROP DISTRIBUTION"});
  for (const auto& [word, action] : {std::pair{"ADD", Action::Add}, {"MODIFY", Action::Modify}}) {
    if (!tokens.accept(word)) continue;
    parseElements(tokens, alter);
    return action;
  }
  if (tokens.accept("DROP")) return parseDropped(tokens, alter);
  if (tokens.accept("RENAME TO")) {
    alter.names = tokens.name("a table name");
    return Action::Rename;
  }
  if (tokens.accept("RENAME")) {
    alter.names = {tokens.identifier("a column name")};
    tokens.expect("TO");
    alter.names.push_back(tokens.identifier("a column name"));
    return Action::RenameColumn;
  }
  if (tokens.accept("SET")) {
    alter.parts.options = parseOptions(tokens);
    return Action::Set;
  }
  if (!tokens.accept("RESET")) tokens.fail("ADD, MODIFY, DROP, RENAME, SET or RESET");
  tokens.expect("(");
  do {
    const ir::Location& location = tokens.here();
    alter.names.push_back({parseString(tokens, "an option's key in single quotes"), location});
  } while (tokens.continuesUntil(")"));
  return Action::Reset;
}

constexpr std::pair<std::string_view, Feature> kFeatures[] = {
    {"CONSTRAINTS", Feature::Constraints}, {"GENERATED", Feature::Generated},
    {"METADATA", Feature::Metadata},       {"OPTIONS", Feature::Options},
    {"PARTITIONS", Feature::Partitions},   {"WATERMARKS", Feature::Watermarks}};

/// What is said of one feature wins over what is said of ALL, whichever comes first.
void parseLikeOption(Tokens& tokens, ast::Like& like) {
  const ir::Location& location = tokens.here();
  const Merge merge = tokens.accept("INCLUDING")   ? Merge::Including
                      : tokens.accept("EXCLUDING") ? Merge::Excluding
                                                   : Merge::Overwriting;
  if (merge == Merge::Overwriting && !tokens.accept("OVERWRITING"))
    tokens.fail("INCLUDING, EXCLUDING or OVERWRITING");
  if (merge == Merge::Overwriting && tokens.atAny({"ALL", "CONSTRAINTS", "PARTITIONS", "DISTRIBUTION"}))
    throw ir::Diagnostic(location, "only GENERATED, METADATA, OPTIONS and WATERMARKS can be overwritten");
  if (tokens.accept("DISTRIBUTION")) return;
  const bool all = tokens.accept("ALL");
  for (const auto& [word, feature] : kFeatures) {
    if (all) {
      like.merges.emplace(feature, merge);
    } else if (tokens.accept(word)) {
      like.merges[feature] = merge;
      return;
    }
  }
  if (!all) tokens.fail("ALL, CONSTRAINTS, GENERATED, METADATA, OPTIONS, PARTITIONS or WATERMARKS");
}

}  // namespace

ast::AlterTable parseAlterTable(Tokens& tokens) {
  ast::AlterTable alter{};
  alter.parts.target.lenient = tokens.accept("IF EXISTS");
  alter.parts.target.name = tokens.name("a table name");
  alter.action = parseAction(tokens, alter);
  return alter;
}

std::optional<ast::Like> acceptLike(Tokens& tokens) {
  if (!tokens.accept("LIKE")) return std::nullopt;
  ast::Like like{.table = tokens.name("a table name")};
  if (tokens.accept("(")) {
    while (!tokens.accept(")")) parseLikeOption(tokens, like);
  }
  for (const auto& [word, feature] : kFeatures)
    like.merges.emplace(feature, feature == Feature::Options ? Merge::Overwriting : Merge::Including);
  return like;
}

}  // namespace headrace::frontend::sql
