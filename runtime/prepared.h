#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/stub.h"

// For source files only, so that none of this reaches generated code. The one that defines a P says:
//   template const P& prepare<P>(Context&, int32_t, String);
namespace headrace::rt {

/// Frees a P, and remembers what it was made from. Its type tells a P from whatever else a site may hold.
template <class P, size_t Count>
struct PreparedFrom {
  std::array<std::string, Count> texts;

  void operator()(P* prepared) const { delete prepared; }
};

template <class P, class... Texts>
const P& prepare(Context& context, int32_t site, Texts... texts) {
  using Origin = PreparedFrom<P, sizeof...(Texts)>;
  std::shared_ptr<void>& slot = context.prepared(site);
  const Origin* origin = std::get_deleter<Origin>(slot);
  size_t index = 0;
  if (origin == nullptr || ((origin->texts[index++] != texts.view()) || ...)) {
    slot = std::shared_ptr<P>(new P(texts.view()...), Origin{{std::string(texts.view())...}});
  }
  return *static_cast<const P*>(slot.get());
}

}  // namespace headrace::rt
