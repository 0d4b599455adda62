#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "connectors/registry.h"

// Rows that a program hands to a job or takes from one, through the Table API. No script can name these
// tables.
//
// Such a row is packed: its rt::RowKind in a byte, then each column, with no padding. A column is
//   - a byte that is 1 for NULL, if its type is nullable; after a NULL the rest is zeros;
//   - for a ROW, its fields, each as a column;
//   - for a value of fixed width, its encoding (base/list.h), but no nanoseconds up to a precision of 3;
//   - for any other, a PackedSize and that many bytes of its encoding.
namespace headrace::connectors {

constexpr std::string_view kProgramConnector = "program";

using PackedSize = int64_t;

struct PackedBlock {
  std::string bytes;
  uint64_t rows = 0;
};

absl::StatusOr<std::unique_ptr<rt::Source>> openCollection(
    const rt::TableSpec& table, std::shared_ptr<const std::vector<PackedBlock>> blocks,
    const Continuity& continuity);
/// `take` is the sink's `write`.
std::unique_ptr<rt::Sink> makeCallbackSink(std::function<absl::Status(std::string_view)> take);

}  // namespace headrace::connectors
