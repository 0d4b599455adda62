#include <sys/stat.h>

#include <filesystem>
#include <mutex>
#include <set>

#include "connectors/filesystem/filesystem.h"
#include "connectors/filesystem/staging.h"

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

  absl::Status open() {
    HEADRACE_TRY(claim_.take(path_));
    HEADRACE_TRY(checkPlaceIsFree());
    const size_t slash = path_.rfind('/');
    HEADRACE_TRY(folder_.make(slash == std::string::npos ? "." : path_.substr(0, slash + 1)));
    return file_.create(folder_);
  }

  const void* encoder() const override { return encoder_.get(); }

  absl::Status write(std::string_view rows) override { return file_.append(rows); }
  absl::Status flush() override { return absl::OkStatus(); }

  absl::Status prepare(bool /*last*/) override { return file_.sync(); }
  absl::Status commit() override {
    HEADRACE_TRY(file_.commit(path_, overwrite_));
    return folder_.commit();
  }

 private:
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
};

}  // namespace

OpenedSink openSingleFileSink(const std::string& path, bool overwrite, std::shared_ptr<const void> encoder) {
  auto sink = std::make_unique<SingleFileSink>(path, overwrite, std::move(encoder));
  HEADRACE_TRY(sink->open());
  return sink;
}

}  // namespace headrace::connectors
