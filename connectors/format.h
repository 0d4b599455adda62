#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "connectors/options.h"
#include "runtime/block.h"
#include "runtime/job_spec.h"

namespace headrace::connectors {

/// The run-time half of a format. Its readers and writers are generated in codegen/formats.
struct Format {
  std::string_view name;
  std::span<const OptionSpec> options;
  /// Rules beyond the option table's, and whether the format can hold the table's columns.
  std::optional<OptionFault> (*check)(const rt::TableSpec& table);
  /// Both take a table that has passed the checks, and that outlives what they make.
  std::unique_ptr<rt::Decoder> (*makeDecoder)(const rt::TableSpec& table);
  /// What rt::Sink::encoder gives.
  std::shared_ptr<const void> (*makeEncoder)(const rt::TableSpec& table);
};

const Format& csvFormat();
const Format& jsonFormat();
const Format& rawFormat();
std::span<const Format> changeDataFormats();

}  // namespace headrace::connectors
