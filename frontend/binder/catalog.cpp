#include "frontend/binder/catalog.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace headrace::frontend {
namespace {

constexpr const char* kCatalog = "default_catalog";
constexpr const char* kDatabase = "default_database";

/// Checks the catalog and database in the name, and gives the rest.
const ast::Identifier& ownName(const ast::Name& name) {
  const size_t size = name.size();
  if (size > 3)
    throw ir::Diagnostic(name[3].location, "a name has at most three parts: catalog.database.table");
  if (size > 2 && name[0].text != kCatalog) unknownName("catalog", name[0], {kCatalog});
  if (size > 1 && name[size - 2].text != kDatabase) unknownName("database", name[size - 2], {kDatabase});
  return name.back();
}

const char* noun(bool view) { return view ? "view" : "table"; }

}  // namespace

const CatalogObject* Catalog::tryFind(const ast::Name& name) const {
  const ast::Identifier& own = ownName(name);
  for (const Entries* entries : {&temporary_, &permanent_}) {
    if (const auto found = entries->find(own.text); found != entries->end()) return &found->second.object;
  }
  return nullptr;
}

const CatalogObject* Catalog::findTemporary(const ast::Name& name) const {
  return temporary_.contains(ownName(name).text) ? tryFind(name) : nullptr;
}

const CatalogObject& Catalog::find(const ast::Name& name) const {
  if (const CatalogObject* object = tryFind(name)) return *object;
  unknownName("table", name.back(), names());
}

Names Catalog::names() const {
  Names names;
  for (const auto& [name, entry] : temporary_) names.push_back(name);
  for (const auto& [name, entry] : permanent_) {
    if (!temporary_.contains(name)) names.push_back(name);
  }
  return names;
}

Names Catalog::fullName(const ast::Name& name) { return {kCatalog, kDatabase, name.back().text}; }

const CatalogObject& Catalog::create(const ast::Target& target, CatalogObject object) {
  const ast::Identifier& own = ownName(target.name);
  const auto [entry, isNew] =
      entries(target.temporary).try_emplace(own.text, Entry{std::move(object), own.location});
  if (!isNew && !target.lenient) {
    const bool view = std::holds_alternative<View>(entry->second.object);
    throw ir::Diagnostic(own.location, fmt::format("{} '{}' already exists", noun(view), own.text),
                         {{entry->second.location, "it is created here"}});
  }
  if (target.temporary && permanent_.contains(own.text)) forgetBoundViews();
  return entry->second.object;
}

void Catalog::drop(const ast::Drop& drop) {
  const ast::Identifier& own = ownName(drop.target.name);
  Entries& from = entries(drop.target.temporary);
  const auto found = from.find(own.text);
  const bool hidden = !drop.target.temporary && temporary_.contains(own.text);
  if (!hidden && found != from.end() && std::holds_alternative<View>(found->second.object) == drop.view) {
    forgetBoundViews();
    from.erase(found);
    return;
  }
  if (drop.target.lenient && !hidden) return;
  const bool view = std::holds_alternative<View>(find(drop.target.name));
  const bool temporary = temporary_.contains(own.text);
  throw ir::Diagnostic(own.location, fmt::format("'{}' is a {} {}; use DROP {}{}", own.text,
                                                 temporary ? "temporary" : "permanent", noun(view),
                                                 temporary ? "TEMPORARY " : "", view ? "VIEW" : "TABLE"));
}

void Catalog::replace(const ast::Name& name, const ast::Name& newName, Table table) {
  const std::string& old = ownName(name).text;
  const bool temporary = temporary_.contains(old);
  if (ownName(newName).text == old) {
    entries(temporary).at(old).object = std::move(table);
  } else {
    create({.name = newName, .temporary = temporary}, std::move(table));
    entries(temporary).erase(old);
  }
  forgetBoundViews();
}

const Relation* Catalog::boundView(const View& view) const {
  const auto found = boundViews_.find(&view);
  return found == boundViews_.end() ? nullptr : &found->second;
}

}  // namespace headrace::frontend
