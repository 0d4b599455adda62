#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>

#include "runtime/stub.h"

// For source files only, so that none of this reaches generated code. The one that defines a P says:
//   template const P& prepare<P>(Context&, int32_t, String);
namespace headrace::rt {

/// Owns the latest Ps of one site, by what they were made from. It is the deleter of the site's pointer.
template <class P>
struct PreparedCache {
  static constexpr size_t kMostKept = 64;

  std::unordered_map<std::string, std::unique_ptr<P>> made;
  std::string key;
  const typename decltype(made)::value_type* latest = nullptr;

  void operator()(std::nullptr_t /*nothing*/) const {}
};

template <class P, class... Texts>
const P& prepare(Context& context, int32_t site, Texts... texts) {
  std::shared_ptr<void>& slot = context.prepared(site);
  if (std::get_deleter<PreparedCache<P>>(slot) == nullptr)
    slot = std::shared_ptr<void>(nullptr, PreparedCache<P>());
  auto& cache = *std::get_deleter<PreparedCache<P>>(slot);
  cache.key.clear();
  (cache.key.append(encoded(texts.size)).append(texts.view()), ...);
  if (cache.latest != nullptr && cache.latest->first == cache.key) return *cache.latest->second;

  auto entry = cache.made.find(cache.key);
  if (entry == cache.made.end()) {
    if (cache.made.size() == cache.kMostKept) cache.made.clear();
    if constexpr ((Nested<Texts> || ...)) {
      entry = cache.made.emplace(cache.key, std::make_unique<P>(texts...)).first;
    } else {
      entry = cache.made.emplace(cache.key, std::make_unique<P>(texts.view()...)).first;
    }
  }
  cache.latest = &*entry;
  slot = std::shared_ptr<void>(slot, entry->second.get());
  return *entry->second;
}

}  // namespace headrace::rt
