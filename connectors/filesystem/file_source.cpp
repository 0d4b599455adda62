#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>

#include "connectors/filesystem/file_progress.h"
#include "connectors/filesystem/filesystem.h"
#include "connectors/filesystem/lines.h"

namespace headrace::connectors {
namespace {

constexpr size_t kFirstLook = 1 << 10;
constexpr size_t kLargestLook = 64 << 10;
constexpr int kMostOpenFiles = 64;

// Nothing if the file can no longer be read that far.
std::optional<TextPlace> textPlaceOf(const InputFile& file, uint64_t offset) {
  const Descriptor descriptor = openInput(file.path);
  char bytes[kLargestLook];
  TextPlace place;
  offset = std::min(offset, file.size);
  for (uint64_t at = 0; at < offset; at += sizeof bytes) {
    const size_t size = std::min<uint64_t>(sizeof bytes, offset - at);
    if (!readExactly(file, descriptor.get(), at, bytes, size).ok()) return std::nullopt;
    place.advance({bytes, size});
  }
  return place;
}

// One file, which is open from the load of its first range to that of its last. Its ranges share the
// descriptor, so that the kernel sees one reader and reads ahead. When many files are read side by side, each
// is open only while it loads.
class Split {
 public:
  Split(InputFile file, FileProgress progress, bool samples)
      : progress(std::move(progress)),
        file_(std::move(file)),
        samples_(samples),
        unloaded_(file_.size - this->progress.next.value_or(file_.size)) {}

  const InputFile& file() const { return file_; }

  // Turns a range into the lines that start in it.
  absl::Status load(rt::Block& block, bool staysOpen) {
    block.origin = &file_;
    absl::Status status = open();
    if (status.ok()) status = readLines(block);
    const std::lock_guard lock(mutex_);
    if (samples_ && status.ok()) progress.sample(block);
    unloaded_ -= block.extent;
    if (--loading_ == 0 && (unloaded_ == 0 || !staysOpen)) descriptor_ = Descriptor();
    return status;
  }

  bool isOpen() const { return progress.next && !pruned; }

  FileProgress progress;
  bool pruned = false;

 private:
  absl::Status open() {
    const std::lock_guard lock(mutex_);
    ++loading_;
    if (descriptor_) return absl::OkStatus();
    Descriptor opened = openInput(file_.path);
    struct stat info{};
    if (!opened || ::fstat(opened.get(), &info) != 0) return systemFault(shownName(file_.path), "read");
    if (info.st_ino != file_.inode) return changed();
    descriptor_ = std::move(opened);
    return absl::OkStatus();
  }

  absl::Status readLines(rt::Block& block) {
    const absl::StatusOr<uint64_t> begin = nextLineStart(block.offset);
    if (!begin.ok()) return begin.status();
    const uint64_t limit = block.offset + block.extent;
    block.offset = *begin;
    if (*begin >= limit) return absl::OkStatus();

    const absl::StatusOr<uint64_t> end = limit == file_.size ? limit : nextLineStart(limit);
    if (!end.ok()) return end.status();
    const size_t size = std::min(*end, file_.size) - *begin;
    char* out = block.bytes.reserve(size + 1);
    HEADRACE_TRY(readExactly(file_, descriptor_.get(), *begin, out, size));
    block.bytes.setEnd(out + size);
    if (out[size - 1] != '\n') {
      if (*end < file_.size) return changed();
      block.bytes.append("\n");
    }
    const std::optional<size_t> overlong = findOverlongLine(block.bytes.view());
    return overlong ? tooLong(*begin + *overlong, block.bytes.view().substr(*overlong)) : absl::OkStatus();
  }

  // The first place from `offset` on where a line starts, as if the file ended in a line feed.
  absl::StatusOr<uint64_t> nextLineStart(uint64_t offset) {
    if (offset == 0) return 0;
    const uint64_t from = offset - 1;
    char bytes[kLargestLook];
    std::unique_lock lock(mutex_, std::defer_lock);
    size_t look = kFirstLook;
    uint64_t at = from;
    while (at < file_.size) {
      const size_t size = std::min<uint64_t>(look, file_.size - at);
      HEADRACE_TRY(readExactly(file_, descriptor_.get(), at, bytes, size));
      const size_t lineFeed = std::string_view(bytes, size).find('\n');
      at += std::min(lineFeed, size);
      if (lineFeed != std::string_view::npos) break;
      if (at - from > rt::kMaxRecordBytes) return tooLong(from, {bytes, size});
      // A long line. All the ranges within it want its end, which only the first of them has to find.
      if (!lock) lock.lock();
      if (at >= longLine_.from && at <= longLine_.end) {
        at = longLine_.end;
        break;
      }
      look = std::min(2 * look, kLargestLook);
    }
    if (lock && (at != longLine_.end || from < longLine_.from)) longLine_ = {from, at};
    return at + 1;
  }

  absl::Status tooLong(uint64_t offset, std::string_view sample) const {
    const std::optional<TextPlace> place = textPlaceOf(file_, offset);
    return place ? overlongLine(shownName(file_.path), place->line, sample) : changed();
  }

  absl::Status changed() const {
    return faultAt(shownName(file_.path), "the file changed while it was being read");
  }

  struct Stretch {
    uint64_t from = 0;
    uint64_t end = 0;  // the first line feed from there on
  };

  InputFile file_;
  bool samples_;
  std::mutex mutex_;
  uint64_t unloaded_;
  uint32_t loading_ = 0;
  Descriptor descriptor_;
  Stretch longLine_;
};

class FileSource final : public rt::Source {
 public:
  FileSource(const rt::TableSpec& table, FilesToRead files, const Surroundings& around)
      : table_(table), blockBytes_(around.blockBytes) {
    for (auto& [file, progress] : files)
      splits_.emplace_back(std::move(file), std::move(progress), !around.continuity.mark.empty());
    listOpenSplits();
  }

  void prune(absl::FunctionRef<bool(const rt::Block&)> useless) override {
    rt::Block probe;
    for (Split& split : splits_) {
      probe.origin = &split.file();
      split.pruned = split.progress.next == 0 && useless(probe);
    }
    listOpenSplits();
  }

  std::string position() const override {
    std::vector<FileProgress> files;
    for (const Split& split : splits_) files.push_back(split.progress);
    return positionOf(std::move(files));
  }

  bool bounded() const override { return true; }
  std::optional<uint64_t> size() const override { return size_; }

  absl::StatusOr<Poll> claim(rt::Block& block, std::chrono::milliseconds /*patience*/) override {
    while (firstOpen_ < splits_.size() && !splits_[firstOpen_].isOpen()) ++firstOpen_;
    if (firstOpen_ == splits_.size()) return Poll::Ended;
    const uint32_t number = splits_[preferred_].isOpen() ? preferred_ : firstOpen_;
    std::optional<uint64_t>& next = splits_[number].progress.next;
    const uint64_t left = splits_[number].file().size - *next;
    block.reset({.split = number,
                 .offset = *next,
                 .extent = std::min<uint64_t>(left, blockBytes_),
                 .last = left <= blockBytes_});
    begun_ += (block.offset == 0 ? 1 : 0) - (block.last ? 1 : 0);
    next = block.last ? std::nullopt : std::optional(block.offset + block.extent);
    return Poll::Ready;
  }

  absl::Status load(rt::Block& block) const override {
    return splits_[block.split].load(block, begun_ <= kMostOpenFiles);
  }

  std::span<const uint32_t> splits() const override { return numbers_; }
  void prefer(uint32_t split) override { preferred_ = split; }

  std::unique_ptr<rt::Decoder> makeDecoder() const override { return formatOf(table_).makeDecoder(table_); }

  std::string locate(const rt::Block& block, size_t offset) const override {
    const InputFile& file = splits_[block.split].file();
    std::optional<TextPlace> place = textPlaceOf(file, block.offset);
    if (!place) return shownName(file.path);
    place->advanceTo(block.bytes.view(), offset);
    return place->in(shownName(file.path));
  }

 private:
  void listOpenSplits() {
    numbers_.clear();
    size_ = begun_ = 0;
    for (uint32_t number = 0; number < splits_.size(); ++number) {
      const Split& split = splits_[number];
      if (!split.isOpen()) continue;
      numbers_.push_back(number);
      size_ += split.file().size - *split.progress.next;
      if (split.progress.next != 0) ++begun_;
    }
  }

  const rt::TableSpec& table_;
  size_t blockBytes_;
  mutable std::deque<Split> splits_;
  uint64_t size_ = 0;
  std::vector<uint32_t> numbers_;
  uint32_t firstOpen_ = 0;
  uint32_t preferred_ = 0;
  std::atomic<int> begun_ = 0;  // and not yet claimed to their ends
};

}  // namespace

OpenedSource openFileSource(const rt::TableSpec& table, const std::string& root, std::vector<InputFile> files,
                            const Surroundings& around) {
  absl::StatusOr<FilesToRead> toRead = resumeFiles(table, root, std::move(files), around.continuity);
  if (!toRead.ok()) return toRead.status();
  return std::make_unique<FileSource>(table, *std::move(toRead), around);
}

}  // namespace headrace::connectors
