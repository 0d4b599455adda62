#include "connectors/csv/csv_scan.h"

#include <bit>
#include <cstring>

#include "runtime/values/byte_vector.h"
#include "runtime/values/cpu_levels.h"

namespace headrace::connectors {
namespace {

using Vector = rt::ByteVector<64>;

// Each bit becomes the parity of the bits up to it.
uint64_t runningParity(uint64_t bits) {
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
}

// Writes the offsets of the set bits, and a few more that mean nothing, to keep branches out of it.
struct ListBitsOneByOne {
  [[gnu::always_inline]] static void list(uint64_t bits, int32_t base, int32_t* out) {
    constexpr int kAtOnce = 8;
    do {
#pragma clang loop unroll(full)
      for (int i = 0; i < kAtOnce; ++i) {
        out[i] = base + std::countr_zero(bits);
        bits &= bits - 1;
        asm("" : "+r"(bits) : : "memory");  // gathering these into a vector would be slower
      }
      out += kAtOnce;
    } while (bits != 0);
  }
};

template <class ListBits>
[[gnu::always_inline]] inline CsvScan scanWith(std::string_view text, char delimiter,
                                               std::optional<char> quoting, int32_t* ends) {
  const char quote = quoting.value_or('\r');
  const uint64_t quotesCount = quoting ? ~uint64_t{0} : 0;
  const auto bordersField = [&](char byte) -> uint64_t {
    return byte == delimiter || byte == '\n' || byte == '\r' || byte == quote;
  };
  CsvScan scan;
  uint64_t inQuotes = 0;  // all ones or none
  for (size_t at = 0; at < text.size() && !scan.stopped; at += sizeof(Vector)) {
    const char* data = text.data() + at;
    const Vector bytes(data);
    const uint64_t lineFeeds = bytes.equals('\n');
    const uint64_t separators = bytes.equals(delimiter) | lineFeeds;
    const uint64_t returns = bytes.equals('\r');
    uint64_t quotes = bytes.equals(quote);
    uint64_t counted = Vector::first(text.size() - at);
    if ((quotes | returns | bytes.nonAscii() | inQuotes) != 0) [[unlikely]] {
      scan.plain &= (returns | bytes.nonAscii()) == 0;
      quotes &= quotesCount;
      const uint64_t inside = runningParity(quotes) ^ inQuotes;  // from an opening quote up to a closing one
      inQuotes = static_cast<int64_t>(inside) >> 63;
      const uint64_t borders = separators | returns | quotes;
      const uint64_t afterBorder = borders << 1 | (at == 0 ? 1 : bordersField(data[-1]));
      const uint64_t beforeBorder = borders >> 1 | bordersField(data[64]) << 63;
      const uint64_t beforeLineFeed = lineFeeds >> 1 | uint64_t{data[64] == '\n'} << 63;
      const uint64_t irregular =
          counted & ((quotes & inside & ~afterBorder) |
                     (~inside & ((quotes & ~beforeBorder) | (returns & ~beforeLineFeed))));
      scan.stopped = irregular != 0;
      counted &= ~inside & ~irregular & (irregular - 1);
    }
    ListBits::list(separators & counted, at, ends + scan.separators);
    scan.separators += std::popcount(separators & counted);
    scan.lines += std::popcount(lineFeeds & counted);
  }
  return scan;
}

#ifdef __x86_64__
#define HEADRACE_WITH_VBMI2 [[gnu::target("arch=x86-64-v4,avx512vbmi2"), clang::min_vector_width(512)]]

struct ListBitsByCompressing {
  HEADRACE_WITH_VBMI2 static void list(uint64_t bits, int32_t base, int32_t* out) {
    constexpr int kAtOnce = 16;
    using Bytes [[gnu::vector_size(64)]] = char;
    using Some [[gnu::vector_size(kAtOnce)]] = uint8_t;
    using Offsets [[gnu::vector_size(kAtOnce * sizeof(int32_t))]] = int32_t;
    Bytes numbers;
#pragma clang loop unroll(full)
    for (int i = 0; i < 64; ++i) numbers[i] = static_cast<char>(i);
    for (;; out += kAtOnce) {
      const Bytes packed = __builtin_ia32_compressqi512_mask(numbers, numbers, bits);
      Some some;
      std::memcpy(&some, &packed, sizeof some);
      const Offsets offsets = __builtin_convertvector(some, Offsets) + base;
      std::memcpy(out, &offsets, sizeof offsets);
      if (std::popcount(bits) <= kAtOnce) return;
      bits = __builtin_ia32_pdep_di(~uint64_t{0} << kAtOnce, bits);
    }
  }
};

HEADRACE_WITH_VBMI2 [[gnu::flatten]] CsvScan scanByCompressing(std::string_view text, char delimiter,
                                                               std::optional<char> quote, int32_t* ends) {
  return scanWith<ListBitsByCompressing>(text, delimiter, quote, ends);
}
#endif

}  // namespace

CsvScan scanCsv(std::string_view text, char delimiter, std::optional<char> quote, int32_t* ends) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vbmi2")) return scanByCompressing(text, delimiter, quote, ends);
#endif
  return scanCsvPortably(text, delimiter, quote, ends);
}

CsvScan scanCsvPortably(std::string_view text, char delimiter, std::optional<char> quote, int32_t* ends) {
  return rt::withBestVectors<scanWith<ListBitsOneByOne>>(text, delimiter, quote, ends);
}

}  // namespace headrace::connectors
