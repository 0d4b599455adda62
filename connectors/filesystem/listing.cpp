#include "connectors/filesystem/listing.h"

#include <absl/strings/ascii.h>
#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <memory>
#include <set>

#include "base/suggest.h"

namespace headrace::connectors {
namespace {

constexpr std::string_view kCompressedEndings[] = {".gz",      ".gzip", ".bz2", ".xz",    ".zst",
                                                   ".deflate", ".zip",  ".lz4", ".snappy"};

struct Listing {
  std::vector<InputFile> files;
  std::set<std::pair<dev_t, ino_t>> folders;  // each is read once, however many links lead to it

  absl::Status add(const std::string& path, const struct stat& info) {
    if (S_ISDIR(info.st_mode))
      return folders.emplace(info.st_dev, info.st_ino).second ? addFolder(path) : absl::OkStatus();
    if (!S_ISREG(info.st_mode)) {
      return faultAt(path, "a folder can be read only if all that it holds are files and folders");
    }
    const std::string lowerCase = absl::AsciiStrToLower(path);
    for (const std::string_view ending : kCompressedEndings) {
      if (lowerCase.ends_with(ending)) {
        return faultAt(path,
                       "compressed files are not supported yet; unpack it into a pipe and read 'path' = '-'");
      }
    }
    const int64_t modifiedAt = info.st_mtim.tv_sec * 1000 + info.st_mtim.tv_nsec / 1'000'000;
    if (info.st_size > 0)
      files.push_back({path, static_cast<uint64_t>(info.st_size), info.st_ino, modifiedAt});
    return absl::OkStatus();
  }

  absl::Status addFolder(const std::string& folder) {
    const absl::StatusOr<std::vector<std::string>> names = visibleNames(folder);
    if (!names.ok()) return names.status();
    const std::string prefix = folder.ends_with('/') ? folder : folder + '/';
    for (const std::string& name : *names) {
      const std::string path = prefix + name;
      struct stat info{};
      if (::stat(path.c_str(), &info) != 0) return systemFault(path, "read");
      HEADRACE_TRY(add(path, info));
    }
    return absl::OkStatus();
  }
};

// The path with its first missing name replaced by a like one that exists.
std::optional<std::string> respell(const std::string& path) {
  size_t begin = 0;
  size_t end = path.find('/', 1);
  while (end != std::string::npos && ::access(path.substr(0, end).c_str(), F_OK) == 0) {
    begin = end + 1;
    end = path.find('/', begin);
  }
  if (begin == 0 && path.starts_with('/')) begin = 1;
  end = std::min(end, path.size());
  const std::string name = path.substr(begin, end - begin);
  const absl::StatusOr<std::vector<std::string>> names =
      visibleNames(begin == 0 ? "." : path.substr(0, begin));
  if (!names.ok()) return std::nullopt;
  std::optional<std::string> meant = closestName(name, *names);
  for (const std::string& other : *names) {
    if (!meant && other.starts_with(name + '.')) meant = other;
  }
  if (!meant || meant == name) return std::nullopt;
  return path.substr(0, begin) + *meant + path.substr(end);
}

std::string hintFor(const std::string& path) {
  if (path.find_first_of("*?") != std::string::npos)
    return "; a path is not a pattern: name the folder to read all its files";
  if (path.starts_with('~')) return "; write ${env:HOME} for '~'";
  if (const std::optional<std::string> meant = respell(path))
    return fmt::format("; did you mean '{}'?", *meant);
  char folder[PATH_MAX];
  if (path.starts_with('/') || ::getcwd(folder, sizeof folder) == nullptr) return "";
  return fmt::format("; a relative path starts from '{}'", folder);
}

}  // namespace

absl::StatusOr<std::vector<std::string>> visibleNames(const std::string& folder,
                                                      const std::vector<std::string>& shown) {
  const std::unique_ptr<DIR, int (*)(DIR*)> entries(::opendir(folder.c_str()), ::closedir);
  if (!entries) return systemFault(folder, "read the folder");
  std::vector<std::string> names;
  while (true) {
    errno = 0;
    const dirent* entry = ::readdir(entries.get());
    if (entry == nullptr) break;
    const std::string_view name = entry->d_name;
    const bool hidden = name.starts_with('.') || name.starts_with('_');
    if (!hidden ||
        std::ranges::any_of(shown, [&](const std::string& start) { return name.starts_with(start); }))
      names.emplace_back(name);
  }
  if (errno != 0) return systemFault(folder, "read the folder");
  std::ranges::sort(names);
  return names;
}

absl::StatusOr<std::vector<InputFile>> listFiles(const std::string& path, const struct stat& info) {
  Listing listing;
  HEADRACE_TRY(listing.add(path, info));
  return std::move(listing.files);
}

absl::Status missingPath(const std::string& path, std::string_view table) {
  return faultAt(path, fmt::format("cannot read table '{}': no such file or folder{}", table, hintFor(path)));
}

absl::Status readExactly(const InputFile& file, int descriptor, uint64_t offset, char* out, size_t size) {
  while (size > 0) {
    const ssize_t got = ::pread(descriptor, out, size, static_cast<off_t>(offset));
    if (got == 0) return faultAt(shownName(file.path), "the file shrank while it was being read");
    if (got < 0) {
      if (errno == EINTR) continue;
      return systemFault(shownName(file.path), "read");
    }
    out += got;
    offset += got;
    size -= got;
  }
  return absl::OkStatus();
}

Descriptor openInput(const std::string& path) {
  return Descriptor(path == kStandardStream
                        ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                        : ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
}

std::string shownName(const std::string& path) { return path == kStandardStream ? "<stdin>" : path; }

}  // namespace headrace::connectors
