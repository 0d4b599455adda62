#include <sys/stat.h>

#include <filesystem>
#include <mutex>
#include <set>

#include "connectors/filesystem/file_commit.h"
#include "connectors/filesystem/filesystem.h"
#include "connectors/filesystem/staging.h"
#include "connectors/older_options.h"
#include "connectors/position.h"

namespace headrace::connectors {
namespace {

// While it lives, no other sink of this process may write the same file: the later commit would replace the
// earlier one, or fail after it.
class Claim {
 public:
  Claim() = default;
  Claim(const Claim&) = delete;
  ~Claim() {
    const std::lock_guard lock(mutex());
    claimed().erase(path_);
  }

  absl::Status take(const std::string& path) {
    std::error_code ignored;
    const std::string whole =
        std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
    const std::lock_guard lock(mutex());
    if (!claimed().insert(whole).second)
      return faultAt(path, "two INSERTs write this one file; make them one with UNION ALL");
    path_ = whole;
    return absl::OkStatus();
  }

 private:
  static std::mutex& mutex() {
    static std::mutex one;
    return one;
  }
  static std::set<std::string>& claimed() {
    static std::set<std::string> paths;
    return paths;
  }

  std::string path_;
};

class SingleFileSink final : public rt::Sink {
 public:
  SingleFileSink(std::string path, bool overwrite, std::shared_ptr<const void> encoder)
      : path_(std::move(path)), overwrite_(overwrite), encoder_(std::move(encoder)) {}

  absl::Status open(const rt::TableSpec& table, const Continuity& continuity) {
    HEADRACE_TRY(claim_.take(path_));
    HEADRACE_TRY(readPosition(table, continuity, sealed_));
    if (!sealed_) HEADRACE_TRY(checkPlaceIsFree());
    const size_t slash = path_.rfind('/');
    HEADRACE_TRY(folder_.make(slash == std::string::npos ? "." : path_.substr(0, slash + 1)));
    HEADRACE_TRY(commitPending(table, folder_.child(""), continuity));
    if (!continuity.mark.empty()) HEADRACE_TRY(removeStagedFiles(folder_.child(""), 0, continuity.mark));
    return sealed_ ? file_.resume(path_, *sealed_) : file_.create(folder_, continuity.mark);
  }

  const void* encoder() const override { return encoder_.get(); }

  absl::Status write(std::string_view rows) override { return file_.append(rows); }
  absl::Status flush() override { return absl::OkStatus(); }

  Sealed seal(bool /*last*/) override {
    HEADRACE_TRY(file_.sync());
    auto transaction = std::make_unique<Growth>(*this);
    if (!std::exchange(sealed_, file_.size())) {
      const auto nameOf = [](const std::string& path) { return path.substr(path.rfind('/') + 1); };
      transaction->changes.renames.push_back({nameOf(file_.path()), nameOf(path_), overwrite_});
    }
    return transaction;
  }
  std::string position() const override { return rt::encode(sealed_); }

 private:
  struct Growth final : rt::Transaction {
    explicit Growth(SingleFileSink& sink) : sink(sink), bytes(sink.file_.size()) {}

    absl::Status prepare() override { return sink.folder_.sync(); }
    std::string describe() const override { return changes.describe(); }
    void keep() override {
      sink.file_.keep(bytes);
      sink.folder_.keep();
    }
    absl::Status commit() override {
      HEADRACE_TRY(changes.apply(sink.folder_.child("")));
      keep();
      return absl::OkStatus();
    }

    SingleFileSink& sink;
    uint64_t bytes;
    FileCommit changes;
  };

  absl::Status checkPlaceIsFree() const {
    struct stat info{};
    const bool taken = ::lstat(path_.c_str(), &info) == 0;
    if (path_.ends_with('/') || (taken && !S_ISREG(info.st_mode))) {
      return faultAt(path_,
                     "a table declared with 'connector.type' writes one file, and this is not a plain file");
    }
    if (taken && !overwrite_) {
      return faultAt(path_, "the file already exists; remove it, or set 'format.write-mode' = 'OVERWRITE'");
    }
    return absl::OkStatus();
  }

  std::string path_;
  bool overwrite_;
  Claim claim_;
  std::shared_ptr<const void> encoder_;
  StagedFolder folder_;
  StagedFile file_;
  std::optional<uint64_t> sealed_;  // the size of the file at the last transaction
};

}  // namespace

OpenedSink openSingleFileSink(const rt::TableSpec& table, const std::string& path,
                              std::shared_ptr<const void> encoder, const Continuity& continuity) {
  const bool overwrite = table.overwrite || optionIs(table.options, kOlderWriteMode, "OVERWRITE");
  auto sink = std::make_unique<SingleFileSink>(path, overwrite, std::move(encoder));
  HEADRACE_TRY(sink->open(table, continuity));
  return sink;
}

}  // namespace headrace::connectors
