#include "connectors/filesystem/file_progress.h"

#include <xxhash.h>

#include <algorithm>
#include <map>

#include "connectors/console.h"
#include "connectors/filesystem/filesystem.h"
#include "connectors/position.h"

namespace headrace::connectors {
namespace {

constexpr size_t kSampleBytes = 16 << 10;

struct Position {
  PathKind kind = PathKind::Files;
  std::vector<FileProgress> files;

  HEADRACE_STORED(kind, files)
};

std::string nameBelow(const std::string& root, const InputFile& file) {
  return file.path.substr(std::min(file.path.find_first_not_of('/', root.size()), file.path.size()));
}

bool holds(const InputFile& file, const FileProgress::Sample& sample) {
  std::string bytes(std::min(sample.size, kSampleBytes), '\0');
  return sample.size == 0 ||
         (readExactly(file, openInput(file.path).get(), sample.offset, bytes.data(), bytes.size()).ok() &&
          XXH3_64bits(bytes.data(), bytes.size()) == sample.hash);
}

absl::Status checkIsSame(const InputFile& file, const FileProgress& progress, bool chosen) {
  const auto refuse = [&](std::string_view cause) {
    return faultAt(shownName(file.path),
                   fmt::format("the job cannot go on from its checkpoint: this file {}", cause));
  };
  if (file.size < (chosen ? progress.next.value_or(progress.size) : progress.size))
    return refuse(fmt::format("has been cut short, from {} bytes to {}", progress.size, file.size));
  if (!holds(file, progress.head) || !holds(file, progress.tail)) return refuse("has been replaced");
  const bool seenWhole = progress.head.size + progress.tail.size >= progress.size && !progress.next;
  if (chosen || seenWhole || file.modifiedAt == progress.modifiedAt || file.size > progress.size)
    return absl::OkStatus();
  return refuse(
      "has been changed or replaced\nIf all that was read of it is as it was, set "
      "'execution.state-recovery.path' to the checkpoint folder once.");
}

}  // namespace

void FileProgress::sample(const rt::Block& block) {
  // Without the line feed that the last line may have been given.
  const std::string_view bytes = block.bytes.view().substr(0, size - std::min(block.offset, size));
  const auto of = [&](size_t at) {
    const std::string_view part = bytes.substr(at, kSampleBytes);
    return Sample{block.offset + at, part.size(), XXH3_64bits(part.data(), part.size())};
  };
  if (bytes.empty()) return;
  if (block.offset == 0) head = of(0);
  const size_t begin = std::max<size_t>(block.offset == 0 ? head.size : 0,
                                        bytes.size() - std::min(bytes.size(), kSampleBytes));
  if (block.offset >= tail.offset) tail = of(begin);
}

absl::StatusOr<FilesToRead> resumeFiles(const rt::TableSpec& table, const std::string& root,
                                        std::vector<InputFile> listed, const Continuity& continuity) {
  FilesToRead files;
  if (!continuity.position || continuity.unstarted) {
    for (InputFile& file : listed) {
      FileProgress progress{nameBelow(root, file), file.size, file.modifiedAt};
      files.emplace_back(std::move(file), std::move(progress));
    }
    return files;
  }
  Position position;
  HEADRACE_TRY(readPosition(table, continuity, position));
  std::map<std::string, InputFile> present;
  for (InputFile& file : listed) present.emplace(nameBelow(root, file), std::move(file));
  size_t grown = 0;
  for (FileProgress& progress : position.files) {
    const auto found = present.extract(progress.name);
    const std::string path = progress.name.empty() ? root : root + '/' + progress.name;
    if (!found && progress.next)
      return faultAt(shownName(path), "the job cannot go on from its checkpoint: this file is gone or empty");
    InputFile file =
        found ? std::move(found.mapped()) : InputFile{path, progress.size, 0, progress.modifiedAt};
    if (found) HEADRACE_TRY(checkIsSame(file, progress, continuity.chosen));
    // A line that was half written then has its end by now.
    if (progress.next) progress.size = file.size;
    if (file.size > progress.size) ++grown;
    progress.modifiedAt = file.modifiedAt;
    files.emplace_back(std::move(file), std::move(progress));
  }
  if (grown + present.size() != 0) {
    writeNote(shownName(root),
              fmt::format("the job reads the files that it began with, and not what {} {} gained since",
                          grown + present.size(), grown + present.size() == 1 ? "file has" : "files have"));
  }
  return files;
}

std::string positionOf(std::vector<FileProgress> files) {
  return rt::encode(Position{.files = std::move(files)});
}

}  // namespace headrace::connectors
