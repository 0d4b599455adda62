#include "connectors/filesystem/staging.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <filesystem>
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

std::string endingFor(std::string_view mark) {
  return fmt::format("{}{}.inprogress", mark.empty() ? "" : ".", mark);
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
    if (!S_ISDIR(info.st_mode)) return faultAt(folder, "cannot make a folder here: this is a file");
  }
  return absl::OkStatus();
}

absl::Status StagedFolder::sync() const {
  HEADRACE_TRY(syncPath(prefix_));
  for (const std::string& folder : made_) HEADRACE_TRY(syncPath(folder + "/.."));
  return absl::OkStatus();
}

StagedFile::~StagedFile() {
  if (path_.empty()) return;
  if (!kept_) {
    ::unlink(path_.c_str());
  } else if (written_ > *kept_) {
    std::ignore = ::ftruncate(descriptor_.get(), static_cast<off_t>(*kept_));
  }
}

absl::Status StagedFile::resume(const std::string& path, uint64_t bytes) {
  path_ = path;
  kept_ = written_ = handedOver_ = bytes;
  HEADRACE_TRY(reopen());
  if (std::cmp_less(::lseek(descriptor_.get(), 0, SEEK_END), bytes))
    return faultAt(path, "the job cannot go on from its checkpoint: this file has been cut short");
  return ::ftruncate(descriptor_.get(), static_cast<off_t>(bytes)) == 0 ? absl::OkStatus()
                                                                        : systemFault(path, "write");
}

absl::Status StagedFile::create(const StagedFolder& folder, std::string_view mark) {
  const std::string path = folder.child("." + uniqueName() + endingFor(mark));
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

absl::Status removeStagedFiles(const std::string& folder, int levels, std::string_view mark) {
  const std::string ending = endingFor(mark);
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry.depth() == levels) entry.disable_recursion_pending();
    if (entry->path().native().ends_with(ending)) ::unlink(entry->path().c_str());
  }
  return error ? systemFault(folder, "list the folder", error.value()) : absl::OkStatus();
}

}  // namespace headrace::connectors
