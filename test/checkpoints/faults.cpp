// Preloaded into a job, to end it or to fail its disk at a chosen step. FAULT is "kind number":
//   kill N      SIGKILL before the Nth change to a file or folder
//   tear N      the same, after half of it if it is a write
//   full N      from the Nth change on, the disk is full
//   sync N      the Nth sync fails
//   timer N     SIGKILL, N microseconds after the first change
//   term N      SIGTERM, before the Nth read of an input file
// Reads are slowed and syncs left out, so that on any disk a small job takes many checkpoints.
#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <thread>

namespace {

struct Fault {
  std::string_view kind;
  int64_t number = 0;
};

const Fault& fault() {
  static const Fault kFault = [] {
    const char* text = std::getenv("FAULT");
    const char* space = text == nullptr ? nullptr : std::strchr(text, ' ');
    return space == nullptr ? Fault() : Fault{{text, space}, std::atoll(space)};
  }();
  return kFault;
}

void die() { ::kill(::getpid(), SIGKILL); }

/// Whether the chosen step has come.
bool step() {
  static std::atomic<int64_t> steps = 0;
  const int64_t number = ++steps;
  const auto [kind, chosen] = fault();
  if (kind == "timer" && number == 1) {
    std::thread([] {
      std::this_thread::sleep_for(std::chrono::microseconds(fault().number));
      die();
    }).detach();
  }
  if (kind == "kill" && number >= chosen) die();
  return number >= chosen;
}

void stepOrDie() {
  if (step() && fault().kind == "tear") die();
}

template <class... Arguments>
int change(const char* name, Arguments... arguments) {
  stepOrDie();
  return reinterpret_cast<int (*)(Arguments...)>(::dlsym(RTLD_NEXT, name))(arguments...);
}

int syncOrFail() {
  static std::atomic<int64_t> syncs = 0;
  if (fault().kind == "sync" && ++syncs == fault().number) return errno = EIO, -1;
  return stepOrDie(), 0;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

ssize_t write(int descriptor, const void* bytes, size_t size) {
  static const auto kReal = reinterpret_cast<decltype(&write)>(::dlsym(RTLD_NEXT, "write"));
  struct stat info{};
  const bool isFile = descriptor > STDERR_FILENO && ::fstat(descriptor, &info) == 0 &&
                      S_ISREG(info.st_mode) && info.st_nlink != 0;
  if (!isFile || !step() || (fault().kind != "tear" && fault().kind != "full"))
    return kReal(descriptor, bytes, size);
  constexpr size_t kSector = 4096;
  kReal(descriptor, bytes, size % kSector == 0 ? size / 2 / kSector * kSector : size / 2);
  if (fault().kind == "tear") die();
  return errno = ENOSPC, -1;
}

ssize_t pread(int descriptor, void* bytes, size_t size, off_t offset) {
  static const auto kReal = reinterpret_cast<decltype(&pread)>(::dlsym(RTLD_NEXT, "pread"));
  static std::atomic<int64_t> reads = 0;
  if (++reads == fault().number && fault().kind == "term") ::kill(::getpid(), SIGTERM);
  std::this_thread::sleep_for(std::chrono::microseconds(50));
  return kReal(descriptor, bytes, size, offset);
}

int fsync(int /*descriptor*/) { return syncOrFail(); }
int fdatasync(int /*descriptor*/) { return syncOrFail(); }
int ftruncate(int descriptor, off_t size) { return change("ftruncate", descriptor, size); }
int unlink(const char* path) { return change("unlink", path); }
int rename(const char* from, const char* to) { return change("rename", from, to); }
int renameat2(int fromFolder, const char* from, int toFolder, const char* to, unsigned flags) {
  return change("renameat2", fromFolder, from, toFolder, to, flags);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
