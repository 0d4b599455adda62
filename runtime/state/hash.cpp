#include "runtime/state/hash.h"

#include <xxhash.h>

namespace headrace::rt {

[[clang::preserve_most]] uint64_t hashLongText(uint64_t hash, const char* data, size_t size) {
  return hashWord(hash, XXH3_64bits(data, size));
}

}  // namespace headrace::rt
