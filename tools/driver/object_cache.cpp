#include "tools/driver/object_cache.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <cstdlib>
#include <filesystem>

#include "connectors/io.h"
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

CachedObject::CachedObject(std::string_view fingerprint) : key_(digest(fingerprint)) {
  if (const std::string folder = cacheFolder(); !folder.empty()) {
    path_ = fmt::format("{}/{}.o", folder, XXH3_64bits(key_.data(), key_.size()) % kPlaces);
  }
}

std::string CachedObject::seal(std::string_view object) const { return key_ + digest(object); }

std::optional<std::string> CachedObject::load() const {
  const absl::StatusOr<std::string> stored = connectors::readFile(path_);
  const size_t sealSize = 2 * key_.size();
  if (!stored.ok() || stored->size() < sealSize) return std::nullopt;
  std::string object = stored->substr(0, stored->size() - sealSize);
  return stored->ends_with(seal(object)) ? std::optional(std::move(object)) : std::nullopt;
}

void CachedObject::store(const std::string& object) const {
  if (path_.empty()) return;
  std::error_code ignored;
  std::filesystem::create_directories(std::filesystem::path(path_).parent_path(), ignored);
  replaceFile(path_, object + seal(object), 0600).IgnoreError();
}

}  // namespace headrace::driver
