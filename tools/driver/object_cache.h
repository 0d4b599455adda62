#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace headrace::driver {

/// One job's place in the cache of object code, under XDG_CACHE_HOME. The cache has a fixed number of
/// places, so it never needs cleaning. One that is missing, damaged or cannot be written only costs time.
class CachedObject {
 public:
  explicit CachedObject(std::string_view fingerprint);

  std::optional<std::string> load() const;
  void store(const std::string& object) const;

 private:
  std::string seal(std::string_view object) const;

  std::string key_;
  std::string path_;
};

}  // namespace headrace::driver
