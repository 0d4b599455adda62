#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace headrace::rt {

/// `Size` bytes that are compared at once, giving a bit for each, the first byte's lowest. It is written
/// in Clang's vector types, so that it becomes the instructions of whichever function it is inlined into.
template <size_t Size>
class ByteVector {
 public:
  using Mask = std::conditional_t<Size == 64, uint64_t, uint32_t>;

  [[gnu::always_inline]] explicit ByteVector(const char* data) { std::memcpy(&bytes_, data, Size); }

  [[gnu::always_inline]] Mask equals(char byte) const { return toMask(bytes_ == static_cast<uint8_t>(byte)); }
  [[gnu::always_inline]] Mask equals(const ByteVector& other) const { return toMask(bytes_ == other.bytes_); }
  [[gnu::always_inline]] Mask below(uint8_t bound) const { return toMask(bytes_ < bound); }
  [[gnu::always_inline]] Mask nonAscii() const { return toMask(bytes_ > uint8_t{0x7F}); }
  [[gnu::always_inline]] Mask digits() const { return toMask(bytes_ - uint8_t{'0'} < uint8_t{10}); }
  [[gnu::always_inline]] void operator|=(const ByteVector& other) { bytes_ |= other.bytes_; }
  [[gnu::always_inline]] void copyTo(char* out) const { std::memcpy(out, &bytes_, Size); }

  /// The bits of the first `count` bytes.
  static Mask first(size_t count) { return count >= Size ? ~Mask{0} : (Mask{1} << count) - 1; }

 private:
  using Bytes = uint8_t __attribute__((ext_vector_type(Size)));
  using Bits = bool __attribute__((ext_vector_type(Size)));

  template <class Lanes>
  [[gnu::always_inline]] static Mask toMask(const Lanes& lanes) {
    return __builtin_bit_cast(Mask, __builtin_convertvector(lanes, Bits));
  }

  Bytes bytes_;
};

/// Copies text, and says whether `find`, given a ByteVector<32>, marks any byte of it.
template <class Find>
bool copyAndFind(char* out, const char* data, size_t size, Find find) {
  using Vector = ByteVector<32>;
  for (size_t at = 0;; at += sizeof(Vector)) {
    const Vector bytes(data + at);
    bytes.copyTo(out + at);
    const Vector::Mask found = find(bytes);
    if (size - at <= sizeof(Vector)) return (found & ((uint64_t{1} << (size - at)) - 1)) != 0;
    if (found != 0) return true;
  }
}

}  // namespace headrace::rt
