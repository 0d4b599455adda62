// A table without partition keys is one partition, its own folder, and its rows come as they are. Otherwise
// each row comes as two pieces: its keys' values, which are pieces themselves, and its record. A piece is
// eight bytes of size and then its bytes.
//
// Rows wait in memory until there are enough of one partition, or too many of all. A partition's file is open
// only while they are written, so any number of partitions takes one descriptor.
#include <absl/container/flat_hash_map.h>
#include <fcntl.h>

#include <chrono>
#include <cstring>
#include <deque>
#include <filesystem>
#include <map>

#include "connectors/filesystem/filesystem.h"
#include "connectors/filesystem/partitions.h"
#include "connectors/filesystem/staging.h"

namespace headrace::connectors {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kEnoughToWrite = 256 << 10;
constexpr size_t kMostWaiting = 64 << 20;

std::string_view takePiece(std::string_view& bytes) {
  uint64_t size = 0;
  std::memcpy(&size, bytes.data(), sizeof size);
  const std::string_view piece(bytes.data() + sizeof size, size);
  bytes.remove_prefix(sizeof size + size);
  return piece;
}

/// What one commit adds to one folder.
class Part {
 public:
  std::string waiting;

  absl::Status open(const std::string& folder) {
    HEADRACE_TRY(folder_.make(folder));
    return file_.emplace().create(folder_);
  }
  std::string folder() const { return folder_.child(""); }

  absl::Status write(std::string_view rows) { return file_->append(rows); }
  absl::Status setAside() {
    HEADRACE_TRY(write(waiting));
    waiting.clear();
    return file_->setAside();
  }

  /// What an overwrite replaces is chosen now, before any sink of the job has committed.
  absl::Status prepare(bool overwrite) {
    if (overwrite) {
      absl::StatusOr<std::vector<std::string>> names = visibleNames(folder());
      if (!names.ok()) return names.status();
      replaced_ = *std::move(names);
    }
    HEADRACE_TRY(setAside());
    if (file_->empty()) {
      file_.reset();
      return absl::OkStatus();
    }
    HEADRACE_TRY(file_->sync());
    return file_->setAside();
  }

  absl::Status commit() {
    if (file_) HEADRACE_TRY(file_->commit(folder_.child(uniqueName()), /*replace=*/false));
    for (const std::string& name : replaced_) {
      std::error_code error;
      std::filesystem::remove_all(folder_.child(name), error);
      if (error) return systemFault(folder_.child(name), "overwrite", error.value());
    }
    return folder_.commit();
  }

 private:
  StagedFolder folder_;
  std::optional<StagedFile> file_;
  std::vector<std::string> replaced_;
};

class FolderSink final : public rt::Sink {
 public:
  FolderSink(const rt::TableSpec& table, std::shared_ptr<const void> encoder)
      : table_(table), encoder_(std::move(encoder)), successFile_(successFileName(table)) {}
  ~FolderSink() override { dropParts(); }

  // A file is created now, so that a folder that cannot be written fails the job before it runs.
  absl::Status open(const std::string& folder) {
    HEADRACE_TRY(root_.make(folder));
    if (table_.partitionKeys.empty()) return parts_.emplace_back().open(folder);
    HEADRACE_TRY(StagedFile().create(root_));
    const std::vector<std::string_view> fixed(table_.fixedPartition.begin(), table_.fixedPartition.end());
    return fixed.empty() ? absl::OkStatus() : addPart(fixed);
  }

  const void* encoder() const override { return encoder_.get(); }

  absl::Status write(std::string_view rows) override {
    if (!table_.partitionKeys.empty()) return deal(rows);
    if (parts_.empty()) HEADRACE_TRY(parts_.emplace_back().open(root_.child("")));
    return parts_.front().write(rows);
  }
  absl::Status flush() override { return absl::OkStatus(); }

  absl::Status prepare(bool last) override {
    last_ = last;
    for (Part& part : parts_) HEADRACE_TRY(part.prepare(table_.overwrite));
    return absl::OkStatus();
  }

  absl::Status commit() override {
    for (Part& part : parts_) HEADRACE_TRY(part.commit());
    dropParts();
    HEADRACE_TRY(markPartitions());
    return root_.commit();
  }

 private:
  absl::Status deal(std::string_view rows) {
    std::string_view lastValues;
    Part* part = nullptr;
    while (!rows.empty()) {
      const std::string_view values = takePiece(rows);
      if (part == nullptr || values != lastValues) {
        const absl::StatusOr<Part*> found = partFor(lastValues = values);
        if (!found.ok()) return found.status();
        part = *found;
      }
      const std::string_view record = takePiece(rows);
      part->waiting += record;
      waiting_ += record.size();
      if (part->waiting.size() < kEnoughToWrite) continue;
      HEADRACE_TRY(part->setAside());
    }
    return waiting_ < kMostWaiting ? absl::OkStatus() : releaseMemory();
  }

  /// A buffer keeps its room when it is written, so this is needed even if little waits.
  absl::Status releaseMemory() {
    waiting_ = 0;
    for (Part& part : parts_) {
      if (!part.waiting.empty()) HEADRACE_TRY(part.setAside());
      part.waiting.shrink_to_fit();
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Part*> partFor(std::string_view pieces) {
    const auto found = byValues_.find(absl::string_view(pieces.data(), pieces.size()));
    if (found != byValues_.end()) return found->second;
    std::vector<std::string_view> values;
    for (std::string_view rest = pieces; !rest.empty();) values.push_back(takePiece(rest));
    HEADRACE_TRY(addPart(values));
    return byValues_[std::string(pieces)] = &parts_.back();
  }

  absl::Status addPart(const std::vector<std::string_view>& values) {
    std::string folder = root_.child("");
    for (size_t key = 0; key < values.size(); ++key) folder += folderName(table_, key, values[key]) + '/';
    if (successFile_) unmarked_.try_emplace(folder, Clock::now());
    Part& part = parts_.emplace_back();
    HEADRACE_TRY(part.open(folder));
    return part.setAside();
  }

  /// The newest first, since a folder can be removed only after those that were made in it.
  void dropParts() {
    while (!parts_.empty()) parts_.pop_back();
    byValues_.clear();
    waiting_ = 0;
  }

  absl::Status markPartitions() {
    const auto delay = durationOption(table_.options, "sink.partition-commit.delay");
    for (auto partition = unmarked_.begin(); partition != unmarked_.end();) {
      if (!last_ && delay &&
          std::chrono::floor<std::chrono::milliseconds>(Clock::now() - partition->second) < *delay) {
        ++partition;
        continue;
      }
      const std::string path = partition->first + *successFile_;
      if (!Descriptor(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666)))
        return systemFault(path, "create the file");
      partition = unmarked_.erase(partition);
    }
    return absl::OkStatus();
  }

  const rt::TableSpec table_;
  std::shared_ptr<const void> encoder_;
  std::optional<std::string> successFile_;
  StagedFolder root_;
  std::deque<Part> parts_;
  absl::flat_hash_map<std::string, Part*> byValues_;
  size_t waiting_ = 0;                                 // bytes that have come since memory was last released
  std::map<std::string, Clock::time_point> unmarked_;  // folders, and when their first row came
  bool last_ = false;
};

}  // namespace

OpenedSink openFolderSink(const rt::TableSpec& table, const std::string& folder,
                          std::shared_ptr<const void> encoder) {
  auto sink = std::make_unique<FolderSink>(table, std::move(encoder));
  HEADRACE_TRY(sink->open(folder));
  return sink;
}

}  // namespace headrace::connectors
