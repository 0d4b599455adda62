#include "tools/driver/object_cache.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <cereal/archives/binary.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "base/io.h"
#include "tools/driver/replace_file.h"

namespace headrace::driver {
namespace {

constexpr uint64_t kPlaces = 2048;

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string cacheFolder() {
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache == '/')
    return cache + std::string("/headrace");
  const char* home = std::getenv("HOME");
  return home != nullptr && *home == '/' ? home + std::string("/.cache/headrace") : "";
}

}  // namespace

CachedObjects::CachedObjects(std::string_view fingerprint) : key_(digest(fingerprint)) {
  if (const std::string folder = cacheFolder(); !folder.empty()) {
    path_ = fmt::format("{}/{}.o", folder, XXH3_64bits(key_.data(), key_.size()) % kPlaces);
  }
}

std::string CachedObjects::seal(std::string_view bytes) const { return key_ + digest(bytes); }

std::optional<std::vector<std::string>> CachedObjects::load() const {
  const absl::StatusOr<std::string> stored = readFile(path_);
  const size_t sealSize = 2 * key_.size();
  if (!stored.ok() || stored->size() < sealSize) return std::nullopt;
  const std::string bytes = stored->substr(0, stored->size() - sealSize);
  if (!stored->ends_with(seal(bytes))) return std::nullopt;
  std::istringstream in(bytes);
  std::vector<std::string> objects;
  cereal::BinaryInputArchive{in}(objects);
  return objects;
}

void CachedObjects::store(const std::vector<std::string>& objects) const {
  if (path_.empty()) return;
  std::ostringstream out;
  cereal::BinaryOutputArchive{out}(objects);
  std::error_code ignored;
  std::filesystem::create_directories(std::filesystem::path(path_).parent_path(), ignored);
  replaceFile(path_, out.str() + seal(out.view()), 0600).IgnoreError();
}

}  // namespace headrace::driver
