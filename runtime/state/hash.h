#pragma once

#include <cstdint>

#include "runtime/declare.h"
#include "runtime/state/stored_text.h"

// Hashes of keys. They decide a key's group, so they are the same in every process and on every CPU.
namespace headrace::rt {

constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

inline uint64_t foldedProduct(uint64_t left, uint64_t right) {
  const unsigned __int128 product = static_cast<unsigned __int128>(left) * right;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

HEADRACE_INTRINSIC inline uint64_t hashWord(uint64_t hash, uint64_t word) {
  // One round would leave the multiples of some numbers crowded into a few slots.
  return foldedProduct(foldedProduct(hash ^ word ^ 0x243F6A8885A308D3, kGoldenRatio), kGoldenRatio);
}

[[clang::preserve_most]] uint64_t hashLongText(uint64_t hash, const char* data, size_t size);

HEADRACE_INTRINSIC inline uint64_t hashText(uint64_t hash, const char* data, size_t size) {
  if (size > StoredText::kInlineBytes) return hashLongText(hash, data, size);
  const StoredText words = StoredText::ofShort(data, size);
  // Neither factor can be zero: no UTF-8 has the byte C0, and no size is that large.
  return foldedProduct(words.low ^ 0xC0AC29B7C97C50DD, words.high ^ 0xBE5466CF34E90C6C) + hash * kGoldenRatio;
}

HEADRACE_INTRINSIC inline bool sameText(const char* left, size_t leftSize, const char* right,
                                        size_t rightSize) {
  return String{left, leftSize}.view() == String{right, rightSize}.view();
}

}  // namespace headrace::rt
