#include "connectors/csv/csv_scan.h"

#include <bit>

#include "connectors/text/list_bits.h"
#include "runtime/values/byte_vector.h"

namespace headrace::connectors {
namespace {

using Vector = rt::ByteVector<64>;

// Each bit becomes the parity of the bits up to it.
uint64_t runningParity(uint64_t bits) {
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
}

template <class ListBits>
struct Scan {
  [[gnu::always_inline]] static CsvScan run(std::string_view text, char delimiter,
                                            std::optional<char> quoting, int32_t* ends) {
    const char quote = quoting.value_or('\r');
    const uint64_t quotesCount = quoting ? ~uint64_t{0} : 0;
    const auto bordersField = [&](char byte) -> uint64_t {
      return (byte == delimiter) | (byte == '\n') | (byte == '\r') | (byte == quote);
    };
    int32_t* out = ends;
    size_t lines = 0, returnCount = 0;
    uint64_t nonAscii = 0, doubled = 0, irregular = 0;
    uint64_t inQuotes = 0;  // all ones or none
    for (size_t at = 0; at < text.size(); at += sizeof(Vector)) {
      const char* data = text.data() + at;
      const Vector bytes(data);
      uint64_t lineFeeds = bytes.equals('\n');
      uint64_t separators = bytes.equals(delimiter) | lineFeeds;
      const uint64_t returns = bytes.equals('\r');
      uint64_t quotes = bytes.equals(quote);
      const bool usual =
          (quotes | returns | bytes.nonAscii() | inQuotes) == 0 && at + sizeof(Vector) <= text.size();
      if (!usual) [[unlikely]] {
        uint64_t counted = Vector::first(text.size() - at);
        nonAscii |= bytes.nonAscii();
        quotes &= quotesCount;
        const uint64_t beforeLineFeed = lineFeeds >> 1 | uint64_t{data[64] == '\n'} << 63;
        irregular = counted & returns & ~beforeLineFeed;
        if ((quotes | inQuotes) != 0) {
          const uint64_t inside =
              runningParity(quotes) ^ inQuotes;  // from an opening quote up to a closing one
          inQuotes = static_cast<int64_t>(inside) >> 63;
          const uint64_t borders = separators | returns | quotes;
          const uint64_t afterBorder = borders << 1 | (at == 0 ? 1 : bordersField(data[-1]));
          const uint64_t beforeBorder = borders >> 1 | bordersField(data[64]) << 63;
          irregular = (irregular & ~inside) |
                      (counted & quotes & ((inside & ~afterBorder) | (~inside & ~beforeBorder)));
          doubled |= quotes & ~inside & (quotes >> 1 | uint64_t{data[64] == quote} << 63);
          counted &= ~inside;
        }
        counted &= ~irregular & (irregular - 1);
        separators &= counted;
        lineFeeds &= counted;
        // The line of one that is the last byte has not ended.
        returnCount += std::popcount(returns & counted & Vector::first(text.size() - at - 1));
        if (irregular != 0) text = {text.data(), at};
      }
      ListBits::list(separators, at, out);
      out += std::popcount(separators);
      lines += std::popcount(lineFeeds);
    }
    return {static_cast<uint32_t>(out - ends),
            static_cast<uint32_t>(lines),
            static_cast<uint32_t>(returnCount),
            nonAscii == 0,
            doubled != 0,
            irregular != 0};
  }
};

}  // namespace

CsvScan scanCsv(std::string_view text, char delimiter, std::optional<char> quote, int32_t* ends) {
  return withBestListing<Scan>(text, delimiter, quote, ends);
}

CsvScan scanCsvPortably(std::string_view text, char delimiter, std::optional<char> quote, int32_t* ends) {
  return rt::withBestVectors<Scan<ListBitsOneByOne>::run>(text, delimiter, quote, ends);
}

}  // namespace headrace::connectors
