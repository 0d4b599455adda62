#include "frontend/binder/names.h"

#include <absl/strings/match.h>
#include <fmt/core.h>

#include <unordered_set>

#include "base/suggest.h"

namespace headrace::frontend {
namespace {

constexpr size_t kMostNamesListed = 8;

std::string advice(const std::string& name, const Names& candidates) {
  if (const std::optional<std::string> closest = closestName(name, candidates)) {
    return fmt::format("; {}did you mean '{}'?",
                       absl::EqualsIgnoreCase(name, *closest) ? "names are case-sensitive: " : "", *closest);
  }
  std::string list;
  if (candidates.size() > kMostNamesListed) return list;
  for (const std::string& candidate : candidates) {
    list += fmt::format("{}'{}'", list.empty() ? "; known here: " : ", ", candidate);
  }
  return list;
}

}  // namespace

Names namesOf(const ir::Schema& columns) {
  Names names;
  for (const ir::Field& column : columns) names.push_back(column.name);
  return names;
}

Names distinctNames(const ast::Identifiers& columns) {
  Names names;
  std::unordered_set<std::string_view> seen;
  for (const ast::Identifier& column : columns) {
    if (!seen.insert(column.text).second) {
      throw ir::Diagnostic(column.location, fmt::format("column '{}' is listed twice", column.text));
    }
    names.push_back(column.text);
  }
  return names;
}

std::string positionalName(size_t position) { return fmt::format("EXPR${}", position); }

std::string UniqueNames::take(const std::string& name) {
  std::string unique = name;
  while (!nextSuffix_.emplace(unique, 0).second) unique = name + std::to_string(nextSuffix_[name]++);
  return unique;
}

Names madeUnique(Names names) {
  UniqueNames unique;
  for (std::string& name : names) name = unique.take(name);
  return names;
}

void unknownName(std::string_view what, const ast::Identifier& name, const Names& candidates) {
  throw ir::Diagnostic(name.location,
                       fmt::format("unknown {} '{}'{}", what, name.text, advice(name.text, candidates)));
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace headrace::frontend
