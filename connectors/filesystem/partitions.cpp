#include "connectors/filesystem/partitions.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>

#include "runtime/values/values.h"

namespace headrace::connectors {
namespace {

constexpr const char* kPolicy = "sink.partition-commit.policy.kind";
constexpr const char* kTrigger = "sink.partition-commit.trigger";
constexpr const char* kSuccessFile = "sink.partition-commit.success-file.name";

std::string defaultName(const rt::TableSpec& table) {
  return textOption(table.options, "partition.default-name").value_or("__DEFAULT_PARTITION__");
}

std::string escaped(std::string_view text) {
  constexpr std::string_view kSpecial = "\"#%'*/:=?\\[]^{}";
  std::string name;
  for (const char c : text) {
    const bool special = absl::ascii_iscntrl(c) || kSpecial.find(c) != std::string_view::npos;
    name += special ? fmt::format("%{:02X}", c) : std::string(1, c);
  }
  return name;
}

std::string unescaped(std::string_view name) {
  std::string text;
  for (size_t at = 0; at < name.size(); ++at) {
    const bool coded = name[at] == '%' && at + 2 < name.size() && absl::ascii_isxdigit(name[at + 1]) &&
                       absl::ascii_isxdigit(name[at + 2]);
    text += coded ? static_cast<char>(std::stoi(std::string(name.substr(at + 1, 2)), nullptr, 16)) : name[at];
    if (coded) at += 2;
  }
  return text;
}

// Flink names folders in Java's spelling: `true`, `2030-01-02T03:04`, `2030-01-02T03:04:05.120`.
constexpr size_t kDateSize = 10;
constexpr size_t kUpToMinutes = 16;

std::string inJavaSpelling(TypeKind kind, std::string text) {
  if (kind == TypeKind::Boolean) return absl::AsciiStrToLower(text);
  if (!isTimestamp(kind) || text.size() <= kUpToMinutes) return text;
  text[kDateSize] = 'T';
  if (const size_t point = text.find('.'); point != std::string::npos) {
    const size_t digits = text.find_last_not_of('0') - point;
    text.resize(digits == 0 ? point : point + 1 + (digits + 2) / 3 * 3, '0');
  }
  return text.substr(kUpToMinutes) == ":00" ? text.substr(0, kUpToMinutes) : text;
}

std::string inSqlSpelling(TypeKind kind, std::string text) {
  if (!isTimestamp(kind) || text.size() < kUpToMinutes || text[kDateSize] != 'T') return text;
  text[kDateSize] = ' ';
  return text.size() == kUpToMinutes ? text + ":00" : text;
}

class PartitionListing {
 public:
  explicit PartitionListing(const rt::TableSpec& table) : table_(table), values_(table.partitionKeys.size()) {
    for (const rt::ColumnSpec& key : table.partitionKeys) starts_.push_back(escaped(key.name) + '=');
  }

  std::vector<InputFile> files;

  /// `levels` more lie between the folder and a partition.
  absl::Status add(const std::string& folder, size_t levels) {
    const absl::StatusOr<std::vector<std::string>> names = visibleNames(folder, starts_);
    if (!names.ok()) return names.status();
    for (const std::string& name : *names) {
      const std::string path = (folder.ends_with('/') ? folder : folder + '/') + name;
      struct stat info{};
      if (::stat(path.c_str(), &info) != 0) return systemFault(path, "read");
      if (!S_ISDIR(info.st_mode)) continue;
      const size_t key =
          std::ranges::find_if(starts_, [&](const auto& start) { return name.starts_with(start); }) -
          starts_.begin();
      if (key == starts_.size() || !values_[key].empty()) return strayFolder(path);
      const std::string value = unescaped(std::string_view(name).substr(starts_[key].size()));
      values_[key] =
          (value == defaultName(table_) ? "" : inSqlSpelling(table_.partitionKeys[key].kind, value)) +
          std::string(rt::kSlack, '\0');
      HEADRACE_TRY(levels == 1 ? addPartition(path, info) : add(path, levels - 1));
      values_[key].clear();
    }
    return absl::OkStatus();
  }

 private:
  absl::Status addPartition(const std::string& folder, const struct stat& info) {
    absl::StatusOr<std::vector<InputFile>> found = listFiles(folder, info);
    if (!found.ok()) return found.status();
    for (InputFile& file : *found) files.emplace_back(std::move(file)).folderValues = values_;
    return absl::OkStatus();
  }

  absl::Status strayFolder(const std::string& path) const {
    const size_t key = std::ranges::find(values_, "") - values_.begin();
    return faultAt(path, fmt::format("table '{}' is partitioned, so a folder here must be named '{}VALUE'",
                                     table_.name, starts_[key]));
  }

  const rt::TableSpec& table_;
  std::vector<std::string> starts_;  // "key="
  std::vector<std::string> values_;  // of the folders above; empty for the keys still to come
};

}  // namespace

std::optional<OptionFault> checkPartitions(const rt::TableSpec& table, Role role) {
  if (table.partitionKeys.empty()) return std::nullopt;
  if (table.columns.empty())
    return OptionFault{"", false,
                       fmt::format("table '{}' needs a column that is not a partition key", table.name)};
  if (role == Role::Source || !table.options.contains(kPolicy)) return std::nullopt;
  if (!optionIs(table.options, kPolicy, "success-file"))
    return OptionFault{kPolicy, true, "a commit policy other than 'success-file' is not supported yet"};
  if (optionIs(table.options, kTrigger, "partition-time"))
    return OptionFault{kTrigger, true, "marking partitions by 'partition-time' is not supported yet"};
  const std::string name = *successFileName(table);
  if (name.empty() || name == "." || name == ".." || name.find_first_of({'/', '\0'}) != std::string::npos)
    return badValue(table.options, kSuccessFile, "a file's name without a folder");
  return std::nullopt;
}

std::string folderName(const rt::TableSpec& table, size_t key, std::string_view value) {
  const rt::ColumnSpec& column = table.partitionKeys[key];
  return escaped(column.name) + '=' +
         escaped(value.empty() ? defaultName(table) : inJavaSpelling(column.kind, std::string(value)));
}

absl::StatusOr<std::vector<InputFile>> listPartitions(const rt::TableSpec& table, const std::string& folder) {
  PartitionListing listing(table);
  HEADRACE_TRY(listing.add(folder, table.partitionKeys.size()));
  return std::move(listing.files);
}

std::optional<std::string> successFileName(const rt::TableSpec& table) {
  if (table.partitionKeys.empty() || !table.options.contains(kPolicy)) return std::nullopt;
  return textOption(table.options, kSuccessFile).value_or("_SUCCESS");
}

}  // namespace headrace::connectors
