#pragma once

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

/// Leaves the function with a status that is not OK.
#define HEADRACE_TRY(expression)                                      \
  do {                                                                \
    if (absl::Status tried = (expression); !tried.ok()) return tried; \
  } while (false)

namespace headrace {

/// Owns a file descriptor, or a negative number.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }

 private:
  int number_;
};

/// "place: error: cause"
absl::Status faultAt(std::string_view place, std::string_view cause);
/// "place: error: cannot `action`: No space left on device"
absl::Status systemFault(std::string_view place, std::string_view action, int error = errno);

/// Waits until all of `bytes` is written. EPIPE gives absl::CancelledError, and so does a signal
/// after `abandoned` has been set.
absl::Status writeAll(int descriptor, std::string_view bytes, std::string_view place,
                      const std::atomic<bool>* abandoned = nullptr);

/// All that is left to read, unless that is more than `mostBytes`.
absl::StatusOr<std::string> readAll(int descriptor, std::string_view place, size_t mostBytes = SIZE_MAX);
absl::StatusOr<std::string> readFile(const std::string& path, size_t mostBytes = SIZE_MAX);

/// Puts a file, or the names in a folder, on the disk.
absl::Status syncPath(const std::string& path);

/// Different in every call and process.
uint32_t randomBits();

}  // namespace headrace
