// The start of every compiled job: loads the package at the end of its own file, and runs it.
#include <absl/strings/match.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/io.h"
#include "tools/host/host.h"
#include "tools/host/settings.h"
#include "tools/package/package.h"

namespace headrace {
namespace {

int fail(const std::string& message, int status = host::kExitFault) {
  fmt::print(stderr, "headrace: error: {}\n", message);
  return status;
}

/// Only its end is wanted. Reading it all would make every job start later for each function that we add.
std::optional<std::string_view> mapExecutable() {
  const Descriptor file(open("/proc/self/exe", O_RDONLY | O_CLOEXEC));
  const off_t size = lseek(file.get(), 0, SEEK_END);
  const void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (bytes == MAP_FAILED) return std::nullopt;
  return std::string_view(static_cast<const char*>(bytes), size);
}

absl::StatusOr<void*> loadCode(const std::string& sharedObject) {
  const int file = memfd_create("job", MFD_CLOEXEC);
  if (file < 0) return absl::InternalError(std::strerror(errno));
  HEADRACE_TRY(writeAll(file, sharedObject, "the job's code"));
  void* library = dlopen(fmt::format("/proc/self/fd/{}", file).c_str(), RTLD_NOW);
  if (library == nullptr) return absl::InternalError(dlerror());
  return library;
}

int run(int argc, char** argv) {
  host::occupyStandardStreams();
  host::HostOptions options;
  if (const std::optional<int> status = host::parseJobCommand(argc, argv, options)) return *status;

  const std::optional<std::string_view> executable = mapExecutable();
  if (!executable) return fail("cannot read this executable through /proc/self/exe");
  const std::optional<Package> package = unpack(*executable);
  if (!package) return fail("this executable is damaged or was stripped; compile it again");
  if (!std::ranges::find(cpuLevels(), package->cpu, &CpuLevel::name)->available()) {
    return fail(
        fmt::format("this job was compiled for {}, which this processor lacks; compile it with a lower --cpu",
                    package->cpu));
  }
  for (const auto& [key, value] : options.defines) {
    const auto compiled = package->defaults.find(key);
    if (host::shapesCode(key) &&
        (compiled == package->defaults.end() || !absl::EqualsIgnoreCase(compiled->second, value))) {
      return fail(fmt::format("'{}' is fixed when a job is compiled; give it to `headrace compile`", key),
                  host::kExitUsage);
    }
  }
  options.defines.insert(package->defaults.begin(), package->defaults.end());

  const absl::StatusOr<void*> library = loadCode(package->sharedObject);
  if (!library.ok()) return fail("cannot load the job's code: " + std::string(library.status().message()));
  return host::runJobs(
      package->jobs, options, [&](size_t index, const rt::JobSpec& job, std::optional<uint64_t>) {
        return [library = *library, prefix = symbolPrefix(index, job)](const std::string& name) {
          return dlsym(library, (prefix + name).c_str());
        };
      });
}

}  // namespace
}  // namespace headrace

int main(int argc, char** argv) { return headrace::run(argc, argv); }
