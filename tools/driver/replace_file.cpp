#include "tools/driver/replace_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "base/io.h"

namespace headrace::driver {

absl::Status replaceFile(const std::string& path, std::string_view bytes, mode_t mode) {
  const std::string draft = fmt::format("{}.{}.tmp", path, randomBits());
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (!file) return systemFault(path, "write it");
  absl::Status status = writeAll(file.get(), bytes, path);
  if (status.ok() && std::rename(draft.c_str(), path.c_str()) != 0) status = systemFault(path, "write it");
  if (!status.ok()) unlink(draft.c_str());
  return status;
}

}  // namespace headrace::driver
