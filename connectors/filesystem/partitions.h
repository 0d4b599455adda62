#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "connectors/filesystem/listing.h"
#include "connectors/registry.h"

// A partitioned table has a level of folders for each key, named as Hive names them: `farm=east/yr=2030`.
namespace headrace::connectors {

std::optional<OptionFault> checkPartitions(const rt::TableSpec& table, Role role);

/// One folder's name, whatever the key and the value hold. `value` is as CAST spells it, and an empty one
/// stands for NULL too.
std::string folderName(const rt::TableSpec& table, size_t key, std::string_view value);

/// The files of all partitions, with their values. As in Flink, files above a partition's folder are left
/// out.
absl::StatusOr<std::vector<InputFile>> listPartitions(const rt::TableSpec& table, const std::string& folder);

/// The name of the file that marks a partition as committed, if the table asks for one.
std::optional<std::string> successFileName(const rt::TableSpec& table);

}  // namespace headrace::connectors
