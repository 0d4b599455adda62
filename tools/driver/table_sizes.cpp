#include "tools/driver/table_sizes.h"

#include <map>
#include <utility>

#include "connectors/filesystem/filesystem.h"
#include "connectors/options.h"
#include "tools/host/prepare.h"

namespace headrace::driver {
namespace {

std::optional<ir::TableSize> measure(const ir::Table& table, const rt::Options& settings, bool runsHere) {
  rt::Options options;
  for (const auto& [key, option] : table.options) options[key] = option.value;
  std::optional<std::string> path = connectors::textOption(options, "path");
  if (!path) path = connectors::textOption(options, "connector.path");
  if (!path) {
    const std::optional<int64_t> rows = connectors::integerOption(options, "number-of-rows");
    return rows ? std::optional(ir::TableSize{.rows = static_cast<double>(*rows)}) : std::nullopt;
  }
  const absl::StatusOr<std::string> filled = host::fillIn(*path, settings);
  const std::optional<double> lines = filled.ok() ? connectors::estimateLines(*filled) : std::nullopt;
  if (!lines) return std::nullopt;
  // When an executable runs, a placeholder may name a pipe.
  return ir::TableSize{.rows = *lines, .canReread = runsHere || *filled == *path};
}

}  // namespace

ir::MeasureTable tableSizes(rt::Options settings, bool runsHere) {
  using Sizes = std::map<const ir::Table*, std::optional<ir::TableSize>>;
  return [settings = std::move(settings), runsHere, sizes = Sizes()](const ir::Table& table) mutable {
    const auto [entry, isNew] = sizes.try_emplace(&table);
    if (isNew) entry->second = measure(table, settings, runsHere);
    return entry->second;
  };
}

}  // namespace headrace::driver
