#include "runtime/checkpoint/state_log.h"

#include <fcntl.h>
#include <unistd.h>
#define XXH_INLINE_ALL  // the size of a line is then a constant
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <future>
#include <memory>
#include <utility>

#include "base/io.h"

namespace headrace::rt {
namespace {

constexpr size_t kSectorBytes = 4 << 10;
/// No record crosses a multiple of this.
constexpr size_t kBlockBytes = 4 << 20;

/// The lines of `mask` follow it. With region zero, it is part of the zeros that fill a sector.
struct Header {
  uint32_t region;
  uint32_t mask;
  uint64_t page;
};

/// What the checksum goes over, so that each line is hashed once.
struct Summary {
  Header header;
  uint64_t hashes[kPageLines];

  uint64_t after(uint64_t checksum) const {
    return XXH3_64bits_withSeed(this, sizeof header + std::popcount(header.mask) * sizeof *hashes, checksum);
  }
};

uint64_t hashOfLine(const char* line) {
  static constexpr char kZeros[kLineBytes] = {};
  static const uint64_t kOfZeros = XXH3_64bits(kZeros, kLineBytes);
  return XXH3_64bits(line, kLineBytes) ^ kOfZeros;
}

/// Gives the hash that it replaces.
uint64_t noteLine(LoggedRegion& region, size_t line, uint64_t hash) {
  if (line >= region.lineHashes.size()) region.lineHashes.resize((line / kPageLines + 1) * kPageLines);
  const uint64_t before = std::exchange(region.lineHashes[line], hash);
  region.filledLines += (hash != 0 ? 1 : 0) - (before != 0 ? 1 : 0);
  return before;
}

size_t toSectorEnd(size_t bytes) { return (bytes + kSectorBytes - 1) / kSectorBytes * kSectorBytes; }

struct alignas(kSectorBytes) Block {
  char bytes[kBlockBytes];
};

/// Past the page cache where the file system allows: copying into it costs more than all the rest.
Descriptor openDirectly(const std::string& path, int flags) {
  Descriptor file(::open(path.c_str(), flags | O_CLOEXEC, 0666));
  if (file) ::fcntl(file.get(), F_SETFL, O_DIRECT);
  return file;
}

class LogWriter {
 public:
  LogWriter(const std::string& path, const stored::LogExtent& extent, bool whole)
      : path_(path), whole_(whole), growth_{extent} {}

  absl::Status add(FrozenPages& pages) {
    for (bool more = true; more;) {
      if (used_ + sizeof(Header) + kPageBytes > room()) HEADRACE_TRY(flush(room()));
      more = pages.takeNext(
          [&](size_t page, LineMask lines, const char* bytes) { addLines(pages, page, lines, bytes); });
    }
    growth_.liveBytes += pages.region->filledLines * kLineBytes;
    return absl::OkStatus();
  }

  absl::StatusOr<LogGrowth> finish() {
    if (used_ != 0) HEADRACE_TRY(flush(toSectorEnd(used_)));
    if (file_ && ::fdatasync(file_.get()) != 0) return systemFault(path_, "write");
    return growth_;
  }

 private:
  size_t room() const { return kBlockBytes - growth_.extent.bytes % kBlockBytes; }

  void addLines(const FrozenPages& pages, size_t page, LineMask given, const char* first) {
    char padded[kLineBytes];
    if (pages.lineBytes < kLineBytes) {
      std::fill(std::copy_n(first, pages.lineBytes, padded), std::end(padded), 0);
      first = padded;
    }
    Summary summary;
    summary.header = {pages.region->number, 0, page};
    char* const lines = block_->bytes + used_ + sizeof(Header);
    size_t count = 0;
    for (LineMask left = given; left != 0; left &= left - 1) {
      const size_t line = std::countr_zero(left);
      const char* bytes = first + (line - std::countr_zero(given)) * kLineBytes;
      const uint64_t hash = hashOfLine(bytes);
      const uint64_t before = noteLine(*pages.region, page * kPageLines + line, hash);
      if (before != hash && before != 0) growth_.replacedBytes += kLineBytes;
      if (hash == (whole_ ? 0 : before)) continue;
      summary.header.mask |= 1U << line;
      std::memcpy(lines + count * kLineBytes, bytes, kLineBytes);
      summary.hashes[count++] = hash;
    }
    if (count == 0) return;
    std::memcpy(block_->bytes + used_, &summary.header, sizeof(Header));
    used_ += sizeof(Header) + count * kLineBytes;
    growth_.extent.checksum = summary.after(growth_.extent.checksum);
  }

  absl::Status flush(size_t size) {
    if (!file_) {
      // A checkpoint that was never completed may have left more.
      const auto end = static_cast<off_t>(growth_.extent.bytes);
      file_ = openDirectly(path_, O_WRONLY | O_CREAT);
      if (!file_ || ::ftruncate(file_.get(), end) != 0 || ::lseek(file_.get(), end, SEEK_SET) != end)
        return systemFault(path_, "write");
    }
    std::fill(block_->bytes + std::exchange(used_, 0), block_->bytes + size, 0);
    growth_.extent.bytes += size;
    return writeAll(file_.get(), {block_->bytes, size}, path_);
  }

  const std::string& path_;
  bool whole_;
  LogGrowth growth_;
  Descriptor file_;
  std::unique_ptr<Block> block_ = std::make_unique_for_overwrite<Block>();
  size_t used_ = 0;
};

bool replayRecord(const Header& header, const char* lines, const Thawer& memory, uint64_t& checksum) {
  Summary summary{header, {}};
  const auto [first, last] = memory.targets.equal_range(header.region);
  for (uint32_t left = header.mask, count = 0; left != 0; left &= left - 1, lines += kLineBytes) {
    const size_t line = std::countr_zero(left);
    const uint64_t hash = summary.hashes[count++] = hashOfLine(lines);
    for (auto entry = first; entry != last; ++entry) {
      const auto& [pages, pageBytes, region] = entry->second;
      if (header.page >= pages.size() || line * kLineBytes >= pageBytes) return false;
      std::memcpy(pages[header.page] + line * kLineBytes, lines, std::min(kLineBytes, pageBytes));
      if (region) noteLine(*region, header.page * kPageLines + line, hash);
    }
  }
  checksum = summary.after(checksum);
  return true;
}

bool replayBlock(std::string_view block, const Thawer& memory, uint64_t& checksum) {
  for (size_t at = 0; at < block.size();) {
    Header header{};
    std::memcpy(&header, &block[at], sizeof header);
    const size_t end = header.region == 0 ? toSectorEnd(at + 1)
                                          : at + sizeof header + std::popcount(header.mask) * kLineBytes;
    if (end > block.size()) return false;
    if (header.region == 0 ? block.substr(at, end - at).find_first_not_of('\0') != std::string_view::npos
                           : !replayRecord(header, block.data() + at + sizeof header, memory, checksum)) {
      return false;
    }
    at = end;
  }
  return true;
}

}  // namespace

absl::StatusOr<LogGrowth> appendToLog(const std::string& path, stored::LogExtent extent, Freezer& pages,
                                      const std::atomic<bool>& abandoned) {
  extent.lastRegion = pages.lastRegion;
  LogWriter writer(path, extent, pages.whole);
  for (std::shared_ptr<FrozenPages>& region : pages.frozen) {
    if (abandoned) return absl::CancelledError();
    HEADRACE_TRY(writer.add(*std::exchange(region, nullptr)));
  }
  return writer.finish();
}

absl::Status replayLog(const std::string& path, const stored::LogExtent& extent, const Thawer& memory) {
  if (extent.bytes == 0) return absl::OkStatus();
  const Descriptor file = openDirectly(path, O_RDONLY);
  if (!file) return errno == ENOENT ? absl::DataLossError("it is missing") : systemFault(path, "read it");
  const auto blocks = std::make_unique_for_overwrite<Block[]>(2);
  const auto read = [&](uint64_t at) -> absl::StatusOr<std::string_view> {
    const size_t size = std::min<uint64_t>(kBlockBytes, extent.bytes - at);
    char* bytes = blocks[at / kBlockBytes % 2].bytes;
    const ssize_t got = ::pread(file.get(), bytes, toSectorEnd(size), static_cast<off_t>(at));
    if (got < 0) return systemFault(path, "read it");
    if (std::cmp_not_equal(got, size) || size % kSectorBytes != 0)
      return absl::DataLossError("it is cut short");
    return std::string_view(bytes, size);
  };

  uint64_t checksum = 0;
  bool sound = true;
  auto next = std::async(std::launch::deferred, read, 0);
  for (uint64_t at = kBlockBytes; sound && next.valid(); at += kBlockBytes) {
    const absl::StatusOr<std::string_view> block = next.get();
    if (!block.ok()) return block.status();
    if (at < extent.bytes) next = std::async(std::launch::async, read, at);
    sound = replayBlock(*block, memory, checksum);
  }
  return sound && checksum == extent.checksum ? absl::OkStatus()
                                              : absl::DataLossError("its checksum is wrong");
}

}  // namespace headrace::rt
