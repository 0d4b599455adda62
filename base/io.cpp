#include "base/io.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <system_error>

#include "base/check.h"

namespace headrace {

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

absl::Status faultAt(std::string_view place, std::string_view cause) {
  return absl::FailedPreconditionError(fmt::format("{}: error: {}", place, cause));
}

absl::Status systemFault(std::string_view place, std::string_view action, int error) {
  return faultAt(place, fmt::format("cannot {}: {}", action, std::generic_category().message(error)));
}

absl::Status writeAll(int descriptor, std::string_view bytes, std::string_view place,
                      const std::atomic<bool>* abandoned) {
  while (!bytes.empty()) {
    if (abandoned != nullptr && *abandoned)
      return absl::CancelledError(fmt::format("{}: error: nothing reads it", place));
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EAGAIN) {  // whoever started us left the descriptor non-blocking
      pollfd writable{descriptor, POLLOUT, 0};
      ::poll(&writable, 1, -1);
    } else if (errno == EPIPE) {
      return absl::CancelledError(fmt::format("{}: error: its reader has gone away", place));
    } else if (errno != EINTR) {
      return systemFault(place, "write");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> readAll(int descriptor, std::string_view place, size_t mostBytes) {
  std::string bytes;
  for (char piece[64 << 10]; bytes.size() <= mostBytes;) {
    const ssize_t count = ::read(descriptor, piece, sizeof piece);
    if (count == 0) return bytes;
    if (count < 0 && errno != EINTR) return systemFault(place, "read it");
    if (count > 0) bytes.append(piece, count);
  }
  return faultAt(place, fmt::format("it is larger than the limit of {} MiB", mostBytes >> 20));
}

absl::StatusOr<std::string> readFile(const std::string& path, size_t mostBytes) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return systemFault(path, "open it");
  return readAll(file.get(), path, mostBytes);
}

absl::Status syncPath(const std::string& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return file && ::fsync(file.get()) == 0 ? absl::OkStatus() : systemFault(path, "sync it");
}

uint32_t randomBits() {
  uint32_t bits = 0;
  HEADRACE_CHECK(::getentropy(&bits, sizeof bits) == 0);
  return bits;
}

}  // namespace headrace
