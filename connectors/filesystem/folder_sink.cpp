// A table without partition keys is one partition, its own folder, and its rows come as they are. Otherwise
// each row comes as two pieces: its keys' values, which are pieces themselves, and its record. A piece is
// eight bytes of size and then its bytes.
//
// Rows wait in memory until there are enough of one partition, or too many of all. A partition's file is open
// only while they are written, so any number of partitions takes one descriptor.
#include <absl/container/flat_hash_map.h>
#include <unistd.h>

#include <chrono>
#include <cstring>
#include <deque>
#include <map>

#include "connectors/filesystem/file_commit.h"
#include "connectors/filesystem/filesystem.h"
#include "connectors/filesystem/partitions.h"
#include "connectors/filesystem/staging.h"
#include "connectors/position.h"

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

  absl::Status open(const std::string& folder, std::string_view mark) {
    HEADRACE_TRY(folder_.make(folder));
    return file_.emplace().create(folder_, mark);
  }

  absl::Status write(std::string_view rows) { return file_->append(rows); }
  absl::Status setAside() {
    HEADRACE_TRY(write(waiting));
    waiting.clear();
    return file_->setAside();
  }

  /// What an overwrite replaces is chosen now, before any sink of the job has committed.
  absl::Status seal(bool overwrite, size_t rootSize, FileCommit& commit) {
    if (overwrite) {
      const absl::StatusOr<std::vector<std::string>> names = visibleNames(folder_.child(""));
      if (!names.ok()) return names.status();
      for (const std::string& name : *names) commit.removals.push_back(folder_.child(name).substr(rootSize));
    }
    HEADRACE_TRY(setAside());
    if (file_->size() == 0) file_.reset();
    if (file_)
      commit.renames.push_back(
          {file_->path().substr(rootSize), folder_.child(uniqueName()).substr(rootSize)});
    return absl::OkStatus();
  }

  absl::Status sync() {
    if (file_) HEADRACE_TRY(file_->sync());
    if (file_) HEADRACE_TRY(file_->setAside());
    return folder_.sync();
  }

  void keep() {
    if (file_) file_->keep(file_->size());
    folder_.keep();
  }

 private:
  StagedFolder folder_;
  std::optional<StagedFile> file_;
};

class FolderTransaction final : public rt::Transaction {
 public:
  explicit FolderTransaction(StagedFolder& root) : root_(root) {}
  /// The newest first, since a folder can be removed only after those that were made in it.
  ~FolderTransaction() override {
    while (!parts.empty()) parts.pop_back();
  }

  absl::Status prepare() override {
    for (Part& part : parts) HEADRACE_TRY(part.sync());
    return root_.sync();
  }
  std::string describe() const override { return changes.describe(); }
  void keep() override {
    for (Part& part : parts) part.keep();
    root_.keep();
  }
  absl::Status commit() override {
    HEADRACE_TRY(changes.apply(root_.child("")));
    keep();
    return absl::OkStatus();
  }

  std::deque<Part> parts;
  FileCommit changes;

 private:
  StagedFolder& root_;
};

class FolderSink final : public rt::Sink {
 public:
  FolderSink(const rt::TableSpec& table, std::shared_ptr<const void> encoder, std::string mark)
      : table_(table),
        encoder_(std::move(encoder)),
        successFile_(successFileName(table)),
        mark_(std::move(mark)) {}

  absl::Status open(const std::string& folder, const Continuity& continuity) {
    HEADRACE_TRY(root_.make(folder));
    HEADRACE_TRY(commitPending(table_, root_.child(""), continuity));
    if (!mark_.empty()) HEADRACE_TRY(removeStagedFiles(folder, table_.partitionKeys.size(), mark_));
    std::vector<std::string> unmarked;
    HEADRACE_TRY(readPosition(table_, continuity, unmarked));
    for (const std::string& partition : unmarked) unmarked_.emplace(partition, Clock::now());
    // A folder that cannot be written fails the job before it runs.
    if (::eaccess(folder.c_str(), W_OK | X_OK) != 0) return systemFault(folder, "write in the folder");
    const std::vector<std::string_view> fixed(table_.fixedPartition.begin(), table_.fixedPartition.end());
    return fixed.empty() ? absl::OkStatus() : addPart(fixed);
  }

  const void* encoder() const override { return encoder_.get(); }

  absl::Status write(std::string_view rows) override {
    if (!table_.partitionKeys.empty()) return deal(rows);
    HEADRACE_TRY(beginOnlyPart());
    return open_->parts.front().write(rows);
  }
  absl::Status flush() override { return absl::OkStatus(); }

  Sealed seal(bool last) override {
    if (table_.partitionKeys.empty() && table_.overwrite) HEADRACE_TRY(beginOnlyPart());
    for (Part& part : open_->parts)
      HEADRACE_TRY(part.seal(table_.overwrite, root_.child("").size(), open_->changes));
    markPartitions(last);
    byValues_.clear();
    waiting_ = 0;
    return std::exchange(open_, std::make_unique<FolderTransaction>(root_));
  }

  std::string position() const override {
    std::vector<std::string> unmarked;
    for (const auto& [partition, since] : unmarked_) unmarked.push_back(partition);
    return rt::encode(unmarked);
  }

 private:
  absl::Status beginOnlyPart() {
    return open_->parts.empty() ? open_->parts.emplace_back().open(root_.child(""), mark_) : absl::OkStatus();
  }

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
    for (Part& part : open_->parts) {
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
    return byValues_[std::string(pieces)] = &open_->parts.back();
  }

  absl::Status addPart(const std::vector<std::string_view>& values) {
    std::string folder;
    for (size_t key = 0; key < values.size(); ++key) folder += folderName(table_, key, values[key]) + '/';
    if (successFile_) unmarked_.try_emplace(folder, Clock::now());
    Part& part = open_->parts.emplace_back();
    HEADRACE_TRY(part.open(root_.child(folder), mark_));
    return part.setAside();
  }

  void markPartitions(bool last) {
    const auto delay = durationOption(table_.options, "sink.partition-commit.delay");
    for (auto partition = unmarked_.begin(); partition != unmarked_.end();) {
      if (!last && delay &&
          std::chrono::floor<std::chrono::milliseconds>(Clock::now() - partition->second) < *delay) {
        ++partition;
        continue;
      }
      if (successFile_) open_->changes.markers.push_back(partition->first + *successFile_);
      partition = unmarked_.erase(partition);
    }
  }

  const rt::TableSpec table_;
  std::shared_ptr<const void> encoder_;
  std::optional<std::string> successFile_;
  std::string mark_;
  StagedFolder root_;
  std::unique_ptr<FolderTransaction> open_ = std::make_unique<FolderTransaction>(root_);
  absl::flat_hash_map<std::string, Part*> byValues_;
  size_t waiting_ = 0;                                 // bytes that have come since memory was last released
  std::map<std::string, Clock::time_point> unmarked_;  // folders, and when their first row came
};

}  // namespace

OpenedSink openFolderSink(const rt::TableSpec& table, const std::string& folder,
                          std::shared_ptr<const void> encoder, const Continuity& continuity) {
  auto sink = std::make_unique<FolderSink>(table, std::move(encoder), continuity.mark);
  HEADRACE_TRY(sink->open(folder, continuity));
  return sink;
}

}  // namespace headrace::connectors
