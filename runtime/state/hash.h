#pragma once

#include <cstdint>

#include "runtime/declare.h"
#include "runtime/state/stored_text.h"

// Hashes of keys. They decide a key's group, so they are the same in every process and on every CPU.
namespace headrace::rt {

inline uint64_t foldedProduct(uint64_t left, uint64_t right) {
  const unsigned __int128 product = static_cast<unsigned __int128>(left) * right;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

HEADRACE_INTRINSIC inline uint64_t hashWord(uint64_t hash, uint64_t word) {
  return foldedProduct(hash ^ word ^ 0x243F6A8885A308D3, 0x9E3779B97F4A7C15);
}

uint64_t hashLongText(uint64_t hash, const char* data, size_t size);

HEADRACE_INTRINSIC inline uint64_t hashText(uint64_t hash, const char* data, size_t size) {
  if (size > StoredText::kInlineBytes) return hashLongText(hash, data, size);
  const StoredText words = StoredText::ofShort(data, size);
  return hashWord(hashWord(hash, words.low), words.high);
}

HEADRACE_INTRINSIC inline bool sameText(const char* left, size_t leftSize, const char* right,
                                        size_t rightSize) {
  return String{left, leftSize}.view() == String{right, rightSize}.view();
}

}  // namespace headrace::rt
