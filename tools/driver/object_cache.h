#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace headrace::driver {

/// One job's place in the cache of object code, under XDG_CACHE_HOME. The cache has a fixed number of
/// places, so it never needs cleaning. One that is missing, damaged or cannot be written only costs time.
class CachedObjects {
 public:
  explicit CachedObjects(std::string_view fingerprint);

  std::optional<std::vector<std::string>> load() const;
  void store(const std::vector<std::string>& objects) const;

 private:
  std::string seal(std::string_view bytes) const;

  std::string key_;
  std::string path_;
};

}  // namespace headrace::driver
