#include "runtime/checkpoint/job_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "base/io.h"
#include "runtime/checkpoint/consistency.h"
#include "runtime/checkpoint/encoding.h"

namespace headrace::rt {
namespace {

constexpr std::string_view kMagic = "HEADRACE";
constexpr std::string_view kCheckpointPrefix = "checkpoint-";
constexpr std::string_view kLogPrefix = "state-";
constexpr std::string_view kDraftName = "/.draft";

std::string checksumOf(std::string_view bytes) {
  return encode(uint64_t{XXH3_64bits(bytes.data(), bytes.size())});
}

absl::Status remove(const std::string& path) {
  return ::unlink(path.c_str()) == 0 || errno == ENOENT ? absl::OkStatus() : systemFault(path, "remove it");
}

}  // namespace

std::string encodeCheckpoint(const stored::Checkpoint& checkpoint) {
  std::string bytes = std::string(kMagic) + encode(stored::kVersion) + encode(checkpoint);
  return bytes += checksumOf(bytes);
}

absl::StatusOr<stored::Checkpoint> decodeCheckpoint(std::string_view bytes) {
  constexpr size_t kHead = kMagic.size() + sizeof stored::kVersion;
  if (bytes.size() < kHead + sizeof(uint64_t)) return absl::DataLossError("it is cut short");
  const std::string_view checked = bytes.substr(0, bytes.size() - sizeof(uint64_t));
  if (!bytes.starts_with(kMagic) || !bytes.ends_with(checksumOf(checked)))
    return absl::DataLossError("its checksum is wrong");
  const uint32_t version = *decode<uint32_t>(bytes.substr(kMagic.size(), sizeof version));
  if (version != stored::kVersion) {
    return absl::FailedPreconditionError(
        fmt::format("a newer Headrace wrote this, in format version {}; this one reads version {}", version,
                    stored::kVersion));
  }
  std::optional<stored::Checkpoint> checkpoint = decode<stored::Checkpoint>(checked.substr(kHead));
  if (!checkpoint || !isConsistent(*checkpoint)) return absl::DataLossError("it makes no sense");
  return *std::move(checkpoint);
}

absl::StatusOr<std::vector<uint64_t>> numberedNames(const std::string& folder, std::string_view prefix) {
  std::vector<uint64_t> numbers;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    uint64_t number = 0;
    if (name.starts_with(prefix))
      std::from_chars(name.data() + prefix.size(), name.data() + name.size(), number);
    if (name == fmt::format("{}{}", prefix, number)) numbers.push_back(number);
  }
  if (error && error != std::errc::no_such_file_or_directory)
    return systemFault(folder, "list the folder", error.value());
  std::ranges::sort(numbers);
  return numbers;
}

std::string JobFolder::checkpointPath(uint64_t number) const {
  return fmt::format("{}/{}{}", path_, kCheckpointPrefix, number);
}

std::string JobFolder::logPath(uint64_t number) const {
  return fmt::format("{}/{}{}", path_, kLogPrefix, number);
}

absl::StatusOr<std::vector<uint64_t>> JobFolder::checkpoints() const {
  return numberedNames(path_, kCheckpointPrefix);
}

absl::StatusOr<stored::Checkpoint> JobFolder::read(uint64_t number) const {
  const std::string path = checkpointPath(number);
  const absl::StatusOr<std::string> bytes = readFile(path);
  if (!bytes.ok()) return bytes.status();
  absl::StatusOr<stored::Checkpoint> checkpoint = decodeCheckpoint(*bytes);
  if (checkpoint.ok() && checkpoint->number != number)
    checkpoint = absl::DataLossError("it has been renamed");
  if (checkpoint.ok()) return checkpoint;
  const std::string cause(checkpoint.status().message());
  return absl::IsDataLoss(checkpoint.status()) ? damaged(number, path, cause) : faultAt(path, cause);
}

absl::Status JobFolder::damaged(uint64_t number, const std::string& file, std::string_view cause) const {
  std::string report = fmt::format(
      "{}: error: checkpoint {} is damaged: {}\n"
      "The job will not start by itself, since any other start repeats output. You can:\n"
      "  - put back a good copy of this file\n",
      file, number, cause);
  const std::vector<uint64_t> all = checkpoints().value_or(std::vector<uint64_t>());
  if (const auto older = std::ranges::lower_bound(all, number); older != all.begin()) {
    report +=
        fmt::format("  - repeat the output since an older checkpoint: -D execution.state-recovery.path={}\n",
                    checkpointPath(*std::prev(older)));
  }
  return absl::DataLossError(report + fmt::format("  - repeat the output since a savepoint: -D "
                                                  "execution.state-recovery.path=SAVEPOINT\n"
                                                  "  - start over, and repeat all output: remove {}",
                                                  path_));
}

absl::Status JobFolder::open() const {
  // State holds the users' rows.
  if (::mkdir(path_.c_str(), 0700) != 0 && errno != EEXIST) return systemFault(path_, "make the folder");
  const absl::StatusOr<std::vector<uint64_t>> complete = checkpoints(),
                                              logs = numberedNames(path_, kLogPrefix);
  HEADRACE_TRY(complete.status());
  HEADRACE_TRY(logs.status());
  for (const uint64_t log : *logs) {
    if (complete->empty() || log > complete->back()) HEADRACE_TRY(remove(logPath(log)));
  }
  HEADRACE_TRY(syncPath(path_));
  return syncPath(path_ + "/..");
}

absl::Status JobFolder::write(const stored::Checkpoint& checkpoint,
                              absl::FunctionRef<void()> lastStep) const {
  const std::string draft = path_ + std::string(kDraftName), path = checkpointPath(checkpoint.number);
  const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file) return systemFault(path, "write");
  HEADRACE_TRY(writeAll(file.get(), encodeCheckpoint(checkpoint), path));
  if (::fdatasync(file.get()) != 0) return systemFault(path, "write");
  // A new log's name must be on the disk before the checkpoint's is.
  if (checkpoint.log.bytes != 0) HEADRACE_TRY(syncPath(path_));
  lastStep();
  if (::rename(draft.c_str(), path.c_str()) != 0) return systemFault(path, "write");
  return syncPath(path_);
}

absl::Status JobFolder::keepNewest(size_t count) const {
  const absl::StatusOr<std::vector<uint64_t>> complete = checkpoints(),
                                              logs = numberedNames(path_, kLogPrefix);
  HEADRACE_TRY(complete.status());
  HEADRACE_TRY(logs.status());
  if (complete->empty()) return absl::OkStatus();
  const size_t oldest = complete->size() - std::min(count, complete->size());
  for (size_t index = 0; index < oldest; ++index) HEADRACE_TRY(remove(checkpointPath((*complete)[index])));
  const absl::StatusOr<stored::Checkpoint> kept = read((*complete)[oldest]);
  for (const uint64_t log : *logs) {
    if (kept.ok() && log < kept->log.file) HEADRACE_TRY(remove(logPath(log)));
  }
  return absl::OkStatus();
}

absl::Status JobFolder::copy(const stored::Checkpoint& checkpoint, const JobFolder& to) const {
  HEADRACE_TRY(to.open());
  if (checkpoint.log.bytes != 0) {
    const std::string log = to.logPath(checkpoint.log.file);
    std::error_code error;
    std::filesystem::copy_file(logPath(checkpoint.log.file), log, error);
    if (!error) std::filesystem::resize_file(log, checkpoint.log.bytes, error);
    if (error) return systemFault(log, "write", error.value());
    HEADRACE_TRY(syncPath(log));
  }
  return to.write(checkpoint, [] {});
}

}  // namespace headrace::rt
