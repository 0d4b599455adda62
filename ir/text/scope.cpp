#include "ir/text/scope.h"

namespace headrace::ir {

Scope::Scope(const Schema& schema) : schema_(&schema) {
  for (size_t i = 0; i < schema.size(); ++i) {
    const auto [entry, isNew] = columns_.try_emplace(schema[i].name, static_cast<int>(i));
    if (!isNew) entry->second.reset();
  }
}

std::optional<int> Scope::find(std::string_view name) const {
  const auto entry = columns_.find(name);
  return entry == columns_.end() ? std::nullopt : entry->second;
}

const Scope& Scope::fieldsOf(const Type& row) const {
  auto& entry = rows_[&row.fields()];
  if (!entry.second) entry = {row, std::make_unique<Scope>(row.fields())};
  return *entry.second;
}

}  // namespace headrace::ir
