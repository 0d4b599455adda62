#include "connectors/filesystem/staging.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <mutex>
#include <tuple>

namespace headrace::connectors {
namespace {

constexpr size_t kLargeWrite = 32 << 10;
constexpr uint64_t kWriteBackStep = 8 << 20;

// Microseconds since 1970, and never the same twice.
int64_t risingTime() {
  static std::mutex mutex;
  static int64_t last = 0;
  const std::lock_guard lock(mutex);
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  last = std::max<int64_t>(last + 1, std::chrono::duration_cast<std::chrono::microseconds>(now).count());
  return last;
}

absl::Status syncFolder(const std::string& path) {
  const Descriptor folder(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  return folder && ::fsync(folder.get()) == 0 ? absl::OkStatus() : systemFault(path, "sync the folder");
}

}  // namespace

std::string uniqueName() {
  const int64_t micros = risingTime();
  const std::time_t seconds = micros / 1'000'000;
  std::tm fields{};
  char stamp[32];
  std::strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", ::gmtime_r(&seconds, &fields));
  return fmt::format("part-{}-{:06}-{:08x}", stamp, micros % 1'000'000, randomBits());
}

StagedFolder::~StagedFolder() {
  // This leaves any folder that someone else has put something in.
  for (; !made_.empty(); made_.pop_back()) ::rmdir(made_.back().c_str());
}

absl::Status StagedFolder::make(const std::string& path) {
  prefix_ = path.ends_with('/') ? path : path + '/';
  for (size_t end = prefix_.find('/', 1); end != std::string::npos; end = prefix_.find('/', end + 1)) {
    const std::string folder = prefix_.substr(0, end);
    if (::mkdir(folder.c_str(), 0777) == 0) {
      made_.push_back(folder);
      continue;
    }
    const int error = errno;
    struct stat info{};
    if (::stat(folder.c_str(), &info) != 0) return systemFault(folder, "make the folder", error);
    if (!S_ISDIR(info.st_mode))
      return faultAt(folder, "cannot write a folder of part files here: this is a file");
  }
  return absl::OkStatus();
}

absl::Status StagedFolder::commit() {
  HEADRACE_TRY(syncFolder(prefix_));
  for (const std::string& folder : std::exchange(made_, {})) HEADRACE_TRY(syncFolder(folder + "/.."));
  return absl::OkStatus();
}

StagedFile::~StagedFile() {
  if (path_.empty()) return;
  if (hidden_) {
    ::unlink(path_.c_str());
  } else if (written_ > committed_) {
    std::ignore = ::ftruncate(descriptor_.get(), static_cast<off_t>(committed_));
  }
}

absl::Status StagedFile::create(const StagedFolder& folder) {
  const std::string path = folder.child("." + uniqueName() + ".inprogress");
  const int number = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (number < 0) return systemFault(path, "create the file");
  path_ = path;
  descriptor_ = Descriptor(number);
  return absl::OkStatus();
}

absl::Status StagedFile::reopen() {
  if (!descriptor_) descriptor_ = Descriptor(::open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  return descriptor_ ? absl::OkStatus() : systemFault(path_, "write");
}

absl::Status StagedFile::setAside() {
  HEADRACE_TRY(drain());
  buffer_.shrink_to_fit();
  descriptor_ = Descriptor();
  return absl::OkStatus();
}

absl::Status StagedFile::append(std::string_view bytes) {
  if (bytes.size() >= kLargeWrite) {
    HEADRACE_TRY(drain());
    return write(bytes);
  }
  buffer_.append(bytes);
  return buffer_.size() >= 4 * kLargeWrite ? drain() : absl::OkStatus();
}

absl::Status StagedFile::sync() {
  HEADRACE_TRY(drain());
  return ::fdatasync(descriptor_.get()) == 0 ? absl::OkStatus() : systemFault(path_, "write");
}

absl::Status StagedFile::commit(const std::string& path, bool replace) {
  if (hidden_) {
    if (::renameat2(AT_FDCWD, path_.c_str(), AT_FDCWD, path.c_str(), replace ? 0 : RENAME_NOREPLACE) != 0) {
      return systemFault(path, "create the file");
    }
    path_ = path;
    hidden_ = false;
  }
  committed_ = written_;
  return absl::OkStatus();
}

absl::Status StagedFile::drain() {
  HEADRACE_TRY(write(buffer_));
  buffer_.clear();
  return absl::OkStatus();
}

absl::Status StagedFile::write(std::string_view bytes) {
  HEADRACE_TRY(reopen());
  written_ += bytes.size();
  HEADRACE_TRY(writeAll(descriptor_.get(), bytes, path_));
  // The disk works while the job does, which leaves little for `sync` to wait for or to report.
  if (const uint64_t end = written_ / kWriteBackStep * kWriteBackStep; end > handedOver_) {
    ::sync_file_range(descriptor_.get(), static_cast<off_t>(handedOver_),
                      static_cast<off_t>(end - handedOver_), SYNC_FILE_RANGE_WRITE);
    handedOver_ = end;
  }
  return absl::OkStatus();
}

}  // namespace headrace::connectors
