#pragma once

#include <cstdint>
#include <cstring>

#include "runtime/declare.h"
#include "runtime/state/key_group.h"

namespace headrace::rt {

/// A string inside an entry. Up to 15 bytes lie in the two words, zero-padded, with the size in the last
/// byte, so that they compare and hash without a loop. A longer one lies elsewhere in the heap.
/// All zeros is the empty string.
struct [[gnu::packed]] StoredText {
  static constexpr size_t kInlineBytes = 15;
  static constexpr uint64_t kLongMark = uint64_t{0xFF} << 56;

  uint64_t low;   // of a long string: its offset
  uint64_t high;  // of a long string: its size and kLongMark

  bool isLong() const { return high >= kLongMark; }

  static StoredText ofShort(const char* data, size_t size) {
    alignas(32) static constexpr uint64_t kMasks[] = {~uint64_t{0}, ~uint64_t{0}, 0, 0};
    uint64_t words[2], masks[2];
    std::memcpy(words, data, sizeof words);
    std::memcpy(masks, reinterpret_cast<const char*>(kMasks) + 16 - size, sizeof masks);
    return {words[0] & masks[0], (words[1] & masks[1]) | uint64_t{size} << 56};
  }
};

HEADRACE_INTRINSIC inline size_t storedTextSize(const StoredText& text) {
  return text.isLong() ? text.high & ~StoredText::kLongMark : text.high >> 56;
}

/// Good until that text is replaced or released.
HEADRACE_INTRINSIC inline const char* storedTextData(const KeyGroup& group, const StoredText& text) {
  return text.isLong() ? group.heap.read(text.low) : reinterpret_cast<const char*>(&text);
}

HEADRACE_INTRINSIC inline void prefetchText(const KeyGroup& group, const StoredText& text) {
  if (text.isLong()) prefetchBytes(group.heap.read(text.low), 64);
}

/// It saves its caller's registers, so that a loop over short keys need not keep them on the stack.
[[clang::preserve_most]] bool longTextEquals(const KeyGroup& group, const StoredText& text, const char* data,
                                             size_t size);

HEADRACE_INTRINSIC inline bool storedTextEquals(const KeyGroup& group, const StoredText& text,
                                                const char* data, size_t size) {
  if (size > StoredText::kInlineBytes) return longTextEquals(group, text, data, size);
  const StoredText other = StoredText::ofShort(data, size);
  return ((text.low ^ other.low) | (text.high ^ other.high)) == 0;
}

/// Replaces the text. `data` may lie in the old one.
HEADRACE_INTRINSIC void storeText(KeyGroup& group, StoredText& text, const char* data, size_t size);
HEADRACE_INTRINSIC void releaseText(KeyGroup& group, StoredText& text);

}  // namespace headrace::rt
