#include "connectors/json/json_index.h"

#include <algorithm>

#include "connectors/text/list_bits.h"
#include "runtime/values/byte_vector.h"
#include "runtime/values/unicode.h"

namespace headrace::connectors {
namespace {

struct Listed {
  int32_t* end;
  bool isAscii;
};

template <class ListBits>
struct ListStops {
  [[gnu::always_inline]] static Listed run(std::string_view text, int32_t* out) {
    using Vector = rt::ByteVector<64>;
    Vector all(text.data());
    for (size_t at = 0; at < text.size(); at += sizeof(Vector)) {
      const Vector bytes(text.data() + at);
      const uint64_t stops = bytes.equals('"') | bytes.equals('\\') | bytes.equals('\n');
      all |= bytes;
      ListBits::list(stops, at, out);
      out += std::popcount(stops);
    }
    return {out, all.nonAscii() == 0};
  }
};

}  // namespace

void JsonIndex::build(std::string_view text) {
  base_ = text.data();
  auto* stops = reinterpret_cast<int32_t*>(memory_.reserve((text.size() + 2 * rt::kSlack) * sizeof(int32_t)));
  *stops = -1;
  auto [end, isAscii] = withBestListing<ListStops>(text, stops + 1);
  const auto size = static_cast<int32_t>(text.size());
  while (end[-1] >= size) --end;
  std::fill_n(end, 3, size);
  cursor = first_ = stops + 1;
  last_ = end;
  isUtf8_ = isAscii || rt::isUtf8({text.data(), text.size()});
}

const int32_t* JsonIndex::search(const int32_t* near, const char* at) const {
  const int64_t offset = at - base_;
  const int32_t *low = near, *high = near;
  for (int64_t step = 2; low[-1] >= offset; step *= 2) low -= std::min(step, low - first_);
  for (int64_t step = 2; *high < offset; step *= 2) high += std::min(step, last_ - high);
  return std::lower_bound(low, high, offset);
}

}  // namespace headrace::connectors
