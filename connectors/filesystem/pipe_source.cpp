#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "connectors/console.h"
#include "connectors/filesystem/filesystem.h"
#include "connectors/filesystem/lines.h"
#include "connectors/position.h"
#include "runtime/values/line_ends.h"

namespace headrace::connectors {
namespace {

using Clock = std::chrono::steady_clock;

// The most that Linux grants anyone by default. The writer can then run ahead by whole blocks.
constexpr int kPipeBytes = 1 << 20;

// The pipes that are being read. Two readers of one would each get some of its rows.
class TakenPipes {
 public:
  using Identity = std::pair<dev_t, ino_t>;

  static TakenPipes& all() {
    static TakenPipes pipes;
    return pipes;
  }
  bool take(Identity pipe) {
    const std::lock_guard lock(mutex_);
    return taken_.insert(pipe).second;
  }
  void release(Identity pipe) {
    const std::lock_guard lock(mutex_);
    taken_.erase(pipe);
  }

 private:
  std::mutex mutex_;
  std::set<Identity> taken_;
};

struct Position {
  PathKind kind = PathKind::Pipe;
  uint64_t offset = 0;
  uint64_t lines = 0;
  std::string unfinishedLine;

  HEADRACE_STORED(kind, offset, lines, unfinishedLine)
};

class PipeSource final : public rt::Source {
 public:
  PipeSource(const rt::TableSpec& table, std::string name, Descriptor input, size_t blockBytes,
             std::optional<TakenPipes::Identity> toRelease)
      : table_(table),
        name_(std::move(name)),
        input_(std::move(input)),
        blockBytes_(blockBytes),
        toRelease_(toRelease) {}
  ~PipeSource() override {
    if (toRelease_) TakenPipes::all().release(*toRelease_);
  }

  void resume(const Position& position) {
    offset_ = position.offset;
    lines_ = position.lines;
    pending_.append(position.unfinishedLine);
  }
  std::string position() const override {
    return rt::encode(
        Position{.offset = offset_, .lines = lines_, .unfinishedLine = std::string(pending_.view())});
  }

  bool bounded() const override { return true; }
  std::optional<uint64_t> size() const override { return std::nullopt; }

  absl::StatusOr<Poll> claim(rt::Block& block, std::chrono::milliseconds patience) override {
    if (ended_) return Poll::Ended;
    const Clock::time_point deadline = Clock::now() + patience;
    size_t whole = 0;  // the bytes of `pending_` that are whole lines
    while (!ended_ && (whole == 0 || pending_.size() < blockBytes_)) {
      if (!awaitInput(whole == 0 ? deadline : Clock::time_point())) break;
      const size_t before = pending_.size();
      HEADRACE_TRY(readMore());
      if (const void* lineFeed = ::memrchr(pending_.data() + before, '\n', pending_.size() - before)) {
        whole = static_cast<const char*>(lineFeed) + 1 - pending_.data();
      }
      if (pending_.size() - whole > rt::kMaxRecordBytes) return tooLong(whole);
    }
    if (ended_ && whole < pending_.size()) {
      pending_.append("\n");
      whole = pending_.size();
    }
    if (whole == 0 && !ended_) return Poll::NothingYet;
    if (const std::optional<size_t> overlong = findOverlongLine(pending_.view())) return tooLong(*overlong);

    block.reset({.offset = offset_, .linesBefore = lines_, .last = ended_});
    std::swap(block.bytes, pending_);
    pending_.append(block.bytes.view().substr(whole));
    block.bytes.setEnd(block.bytes.data() + whole);
    offset_ += whole;
    lines_ += rt::countLineEnds(block.bytes.view());
    return Poll::Ready;
  }

  absl::Status load(rt::Block& /*block*/) const override { return absl::OkStatus(); }

  std::unique_ptr<rt::Decoder> makeDecoder() const override { return formatOf(table_).makeDecoder(table_); }

  std::string locate(const rt::Block& block, size_t offset) const override {
    TextPlace place{block.linesBefore + 1};
    place.advanceTo(block.bytes.view(), offset);
    return place.in(name_);
  }

 private:
  bool awaitInput(Clock::time_point deadline) const {
    const auto wait = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    pollfd readable{input_.get(), POLLIN, 0};
    return ::poll(&readable, 1, static_cast<int>(std::max<int64_t>(wait.count(), 0))) > 0;
  }

  absl::Status readMore() {
    const size_t room = pending_.size() < blockBytes_ ? blockBytes_ - pending_.size() : blockBytes_;
    char* out = pending_.reserve(room);
    const ssize_t got = ::read(input_.get(), out, room);
    if (got < 0) return errno == EINTR || errno == EAGAIN ? absl::OkStatus() : systemFault(name_, "read");
    pending_.setEnd(out + got);
    ended_ = got == 0;
    return absl::OkStatus();
  }

  absl::Status tooLong(size_t begin) const {
    return overlongLine(name_, lines_ + rt::countLineEnds(pending_.view().substr(0, begin)) + 1,
                        pending_.view().substr(begin));
  }

  const rt::TableSpec& table_;
  std::string name_;
  Descriptor input_;
  size_t blockBytes_;
  std::optional<TakenPipes::Identity> toRelease_;
  rt::Buffer pending_;  // read, and not yet handed over
  uint64_t offset_ = 0;
  uint64_t lines_ = 0;
  bool ended_ = false;
};

}  // namespace

OpenedSource openPipeSource(const rt::TableSpec& table, const std::string& path, const Surroundings& around) {
  const std::string name = shownName(path);
  Position position;
  if (!around.continuity.unstarted) HEADRACE_TRY(readPosition(table, around.continuity, position));
  Descriptor input = openInput(path);
  struct stat info{};
  if (!input || ::fstat(input.get(), &info) != 0) return systemFault(name, "read");

  std::optional<TakenPipes::Identity> toRelease;
  const bool standard = path == kStandardStream;
  if (S_ISFIFO(info.st_mode) || (standard && (S_ISSOCK(info.st_mode) || info.st_size > 0))) {
    const TakenPipes::Identity pipe{info.st_dev, info.st_ino};
    if (!TakenPipes::all().take(pipe)) {
      return faultAt(name, fmt::format("a pipe can be read only once, and table '{}' would read it again; "
                                       "save its rows to a file first",
                                       table.name));
    }
    // A FIFO may get a new writer for a later statement; standard input is used up for good.
    if (!standard) toRelease = pipe;
    ::fcntl(input.get(), F_SETPIPE_SZ, kPipeBytes);
  }
  if (!around.continuity.mark.empty() && !S_ISREG(info.st_mode))
    writeNote(name, "a pipe cannot be read again, so a crash loses the rows since the last checkpoint");
  auto source = std::make_unique<PipeSource>(table, name, std::move(input), around.blockBytes, toRelease);
  source->resume(position);
  return source;
}

}  // namespace headrace::connectors
