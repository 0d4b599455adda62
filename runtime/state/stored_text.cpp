#include "runtime/state/stored_text.h"

namespace headrace::rt {

[[clang::preserve_most]] bool longTextEquals(const KeyGroup& group, const StoredText& text, const char* data,
                                             size_t size) {
  return text.high == (size | StoredText::kLongMark) &&
         std::memcmp(group.heap.read(text.low), data, size) == 0;
}

void storeText(KeyGroup& group, StoredText& text, const char* data, size_t size) {
  if (text.isLong() && size > StoredText::kInlineBytes && PageHeap::fitsAlike(size, storedTextSize(text))) {
    std::memmove(group.heap.write(text.low, 0, size), data, size);
    text.high = size | StoredText::kLongMark;
    return;
  }
  StoredText stored{};
  if (size <= StoredText::kInlineBytes) {
    stored = StoredText::ofShort(data, size);
  } else {
    stored = {group.heap.allocate(size), size | StoredText::kLongMark};
    std::memcpy(group.heap.write(stored.low, 0, size), data, size);
  }
  releaseText(group, text);
  text = stored;
}

void releaseText(KeyGroup& group, StoredText& text) {
  if (text.isLong()) group.heap.release(text.low, storedTextSize(text));
  text = {};
}

}  // namespace headrace::rt
