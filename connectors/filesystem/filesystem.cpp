#include "connectors/filesystem/filesystem.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "connectors/console.h"
#include "connectors/filesystem/partitions.h"
#include "connectors/older_options.h"

namespace headrace::connectors {
namespace {

using enum OptionSpec::Kind;
using enum OptionSpec::Support;

// clang-format off
constexpr OptionSpec kOptions[] = {
    {"path", Text, "A file, a folder, a file: URI, or '-' for standard input or output."},
    {"format", Text, "How rows are written in the files."},
    {kOlderWriteMode, Choice, "Write one file rather than a folder.", "NO_OVERWRITE|OVERWRITE"},
    {"source.monitor-interval", Duration, "How often to look for new files.", {}, NotYet},
    {"source.path.regex-pattern", Text, "Which files to read.", {}, NotYet},
    {"source.report-statistics", Choice, "What the planner learns of the files.", "NONE|ALL", NoEffect},
    {"partition.default-name", Text, "The folder name for a NULL or empty partition value."},
    {"partition.time-extractor.kind", Text, "How a partition's time is found.", {}, NotYet},
    {"partition.time-extractor.class", Text, "A Java class that finds it.", {}, NotYet},
    {"partition.time-extractor.timestamp-formatter", Text, "The layout of that time.", {}, NotYet},
    {"partition.time-extractor.timestamp-pattern", Text, "The columns that make up that time.", {}, NotYet},
    {"sink.partition-commit.trigger", Choice, "The clock by which partitions are committed.", "process-time|partition-time"},
    {"sink.partition-commit.delay", Duration, "How long after its first row a partition is marked."},
    {"sink.partition-commit.watermark-time-zone", Text, "The zone of partition times.", {}, NotYet},
    {"sink.partition-commit.policy.kind", Text, "'success-file' marks each partition that is committed."},
    {"sink.partition-commit.policy.class", Text, "A Java class that announces it.", {}, NotYet},
    {"sink.partition-commit.policy.class.parameters", Text, "That class's arguments.", {}, NotYet},
    {"sink.partition-commit.success-file.name", Text, "The file that marks it."},
    {"sink.rolling-policy.file-size", Size, "The size at which a part file is closed.", {}, NotYet},
    {"sink.rolling-policy.rollover-interval", Duration, "The age at which it is closed.", {}, NotYet},
    {"sink.rolling-policy.inactivity-interval", Duration, "The pause after which it is closed.", {}, NotYet},
    {"sink.rolling-policy.check-interval", Duration, "How often those are checked.", {}, NoEffect},
    {"sink.shuffle-by-partition.enable", Boolean, "Give each partition one writer.", {}, NoEffect},
    {"auto-compaction", Boolean, "Merge the files of one commit, which has only one.", {}, NoEffect},
    {"compaction.file-size", Size, "The size of merged files.", {}, NoEffect},
    {"compaction.parallelism", Integer, "The threads that merge them.", {}, NoEffect},
};
// clang-format on

// "s3" for "s3://bucket/key"; empty for a plain path.
std::string schemeOf(const std::string& location) {
  const size_t colon = location.find(':');
  if (colon == std::string::npos) return "";
  const std::string scheme = absl::AsciiStrToLower(location.substr(0, colon));
  const bool wellFormed =
      std::ranges::all_of(scheme, [](char c) { return absl::ascii_isalnum(c) || c == '+' || c == '-'; });
  return wellFormed && std::string_view(location).substr(colon).starts_with(scheme == "file" ? ":/" : "://")
             ? scheme
             : "";
}

std::optional<OptionFault> check(const rt::TableSpec& table, Role role, Placeholders placeholders) {
  const std::optional<std::string> location = textOption(table.options, "path");
  if (!location) return OptionFault{"", false, fmt::format("table '{}' needs the option 'path'", table.name)};
  if (location->empty() || location->find('\0') != std::string::npos) {
    return badValue(table.options, "path", "the name of a file or folder");
  }
  const std::string scheme = schemeOf(*location);
  if (!scheme.empty() && scheme != "file") {
    return OptionFault{"path", true, fmt::format("the {}:// file system is not supported yet", scheme)};
  }
  if (placeholders == Placeholders::Filled && !localPath(*location)) {
    return badValue(table.options, "path", "a plain path, or file:// and a path that begins with '/'");
  }
  return checkPartitions(table, role);
}

OpenedSource openForReading(const rt::TableSpec& table, const Surroundings& around) {
  std::string path = *localPath(table.options.at("path"));
  if (path == "/dev/stdin") path = kStandardStream;
  const bool standard = path == kStandardStream;
  struct stat info{};
  if ((standard ? ::fstat(STDIN_FILENO, &info) : ::stat(path.c_str(), &info)) != 0) {
    return errno == ENOENT ? missingPath(path, table.name) : systemFault(shownName(path), "read");
  }
  // Files such as those in /proc claim to be empty, and part of standard input may have been used up.
  const bool sized =
      S_ISREG(info.st_mode) && info.st_size > 0 && !(standard && ::lseek(STDIN_FILENO, 0, SEEK_CUR) != 0);
  const bool folder = S_ISDIR(info.st_mode) && !standard;
  const bool partitioned = !table.partitionKeys.empty();
  if (partitioned && !folder)
    return faultAt(shownName(path), "the path of a partitioned table must be a folder");
  const Continuity& before = around.continuity;
  const bool wasFiles = before.position && !before.unstarted &&
                        before.position->starts_with(static_cast<char>(PathKind::Files));
  if (!sized && !folder && !(wasFiles && S_ISREG(info.st_mode))) {
    if (!table.metadata.empty() && !S_ISREG(info.st_mode))
      return faultAt(shownName(path), "this is not a file, so it has no metadata");
    if (table.metadata.empty()) return openPipeSource(table, path, around);
  }
  absl::StatusOr<std::vector<InputFile>> files =
      partitioned ? listPartitions(table, path) : listFiles(path, info);
  if (!files.ok()) return files.status();
  return openFileSource(table, path, *std::move(files), around);
}

// Files have no index, so a job reads them whole.
class FileLookup final : public rt::LookupSource {
 public:
  FileLookup(const rt::TableSpec& table, const Surroundings& around) : table_(table), around_(around) {}

  OpenedSource find(std::span<const std::string> /*key*/) const override {
    return openForReading(table_, around_);
  }

 private:
  const rt::TableSpec& table_;
  Surroundings around_;
};

OpenedLookup openForLookups(const rt::TableSpec& table, const Surroundings& around) {
  return std::make_unique<FileLookup>(table, around);
}

OpenedSink openForWriting(const rt::TableSpec& table, const Surroundings& around) {
  const std::string path = *localPath(table.options.at("path"));
  std::shared_ptr<const void> encoder = formatOf(table).makeEncoder(table);
  const bool standard = path == kStandardStream || path == "/dev/stdout";
  if (!standard && !table.options.contains(kOlderWriteMode))
    return openFolderSink(table, path, encoder, around.continuity);
  if (!table.partitionKeys.empty()) return faultAt(path, "the path of a partitioned table must be a folder");
  if (standard) return std::make_unique<ConsoleSink>(Console::Output, encoder);
  return openSingleFileSink(table, path, encoder, around.continuity);
}

std::string place(const rt::TableSpec& table) {
  const std::string path = *localPath(table.options.at("path"));
  std::error_code ignored;
  return "path " +
         (path == kStandardStream
              ? path
              : (std::filesystem::absolute(path, ignored) / "").lexically_normal().parent_path().string());
}

}  // namespace

std::optional<std::string> localPath(const std::string& location) {
  const std::string scheme = schemeOf(location);
  if (scheme.empty()) return location;
  if (scheme != "file") return std::nullopt;
  std::string rest = location.substr(scheme.size() + 1);
  if (!rest.starts_with("//")) return rest;
  for (const std::string_view host : {"///", "//localhost/"}) {
    if (rest.starts_with(host)) return rest.substr(host.size() - 1);
  }
  return std::nullopt;
}

std::optional<double> estimateLines(const std::string& location) {
  const std::optional<std::string> path = localPath(location);
  struct stat info{};
  if (!path || *path == kStandardStream || path->starts_with("/dev/") || path->starts_with("/proc/") ||
      ::stat(path->c_str(), &info) != 0 || !(S_ISREG(info.st_mode) || S_ISDIR(info.st_mode))) {
    return std::nullopt;
  }
  const absl::StatusOr<std::vector<InputFile>> files = listFiles(*path, info);
  if (!files.ok() || files->empty()) return std::nullopt;
  constexpr size_t kSampleBytes = 32 << 10;
  std::string sample(kSampleBytes, '\0');
  const ssize_t sampled = ::read(openInput(files->front().path).get(), sample.data(), sample.size());
  if (sampled <= 0) return std::nullopt;
  double bytes = 0;
  for (const InputFile& file : *files) bytes += static_cast<double>(file.size);
  return bytes * static_cast<double>(std::max<int64_t>(std::ranges::count(sample, '\n'), 1)) /
         static_cast<double>(sampled);
}

constinit const Connector kFilesystemConnector{.name = "filesystem",
                                               .options = kOptions,
                                               .hasFormat = true,
                                               .check = check,
                                               .openSource = openForReading,
                                               .openSink = openForWriting,
                                               .openLookup = openForLookups,
                                               .place = place};

}  // namespace headrace::connectors
