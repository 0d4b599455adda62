#include "runtime/state/sort_key.h"

#include <string_view>

#include "runtime/values/collection.h"

namespace headrace::rt {
namespace {

char* appendSigned(char* out, int64_t value) {
  return appendNumberKey(out, value, uint64_t{1} << 63, sizeof value);
}

// An item of N bytes takes N + 4 in a list, and here at most twice that.
char* appendValue(char* out, Any value) {
  return visit(value, [&]<class T>(const T& own) {
    if constexpr (Nested<T>) {
      enum Mark : char { kEnd, kNull, kValue };
      for (size_t index = 0; index < own.items(); ++index) {
        const std::optional<Any> item = own.item(index);
        *out++ = item ? kValue : kNull;
        if (item) out = appendValue(out, *item);
      }
      *out = kEnd;
      return out + 1;
    } else if constexpr (OneOf<T, String, Bytes>) {
      return appendTextKey(out, own.data, own.size, false);
    } else if constexpr (OneOf<T, float, double>) {
      return appendSigned(out, orderOfDouble(std::bit_cast<int64_t>(static_cast<double>(own))));
    } else if constexpr (OneOf<T, Decimal>) {
      out = appendSigned(out, static_cast<int64_t>(own.unscaled >> 64));
      return appendNumberKey(out, static_cast<uint64_t>(own.unscaled), 0, sizeof(uint64_t));
    } else if constexpr (OneOf<T, Timestamp, Instant>) {
      return appendSigned(appendSigned(out, own.millis), own.nanos);
    } else if constexpr (OneOf<T, Date>) {
      return appendSigned(out, own.days);
    } else if constexpr (OneOf<T, Time>) {
      return appendSigned(out, own.millis);
    } else if constexpr (OneOf<T, Months, Millis>) {
      return appendSigned(out, own.count);
    } else {
      return appendSigned(out, own);
    }
  });
}

}  // namespace

char* appendListKey(char* out, const char* data, size_t size, const char* type, bool descending) {
  char* const end = appendValue(out, {data, size, reinterpret_cast<const TypeInfo*>(type)});
  for (; descending && out != end; ++out) *out = static_cast<char>(~*out);
  return end;
}

char* appendTextKey(char* out, const char* data, size_t size, bool descending) {
  const char flip = descending ? ~0 : 0;
  // Two zeros end the text, so a zero within it is followed by something greater.
  for (const char byte : std::string_view(data, size)) {
    *out++ = byte ^ flip;
    if (byte == 0) *out++ = 1 ^ flip;
  }
  *out++ = flip;
  *out++ = flip;
  return out;
}

}  // namespace headrace::rt
