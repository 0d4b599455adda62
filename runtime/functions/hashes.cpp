#include "runtime/functions/hashes.h"

// OpenSSL 3 would have us use EVP, which loads its configuration and providers, and allocates for each
// digest.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <fmt/core.h>
#include <openssl/md5.h>
#include <openssl/sha.h>
#include <sys/random.h>

#include <cerrno>

#include "base/check.h"
#include "runtime/values/byte_codes.h"
#include "runtime/values/decimal.h"
#include "runtime/values/unicode.h"

namespace headrace::rt {
namespace {

template <class State>
String digestWith(Arena& arena, Bytes bytes, size_t size, int (*begin)(State*),
                  int (*add)(State*, const void*, size_t), int (*finish)(unsigned char*, State*)) {
  State state;
  char digest[SHA512_DIGEST_LENGTH + kSlack];
  begin(&state);
  add(&state, bytes.data, bytes.size);
  finish(reinterpret_cast<unsigned char*>(digest), &state);
  return arena.keep(formatHex(arena.reserve(2 * size), {digest, size}, LetterCase::Lower));
}

constexpr size_t kUuidBytes = 16;

/// They are fetched many at a time, since a system call costs more than all the rest.
char* takeRandomUuidBytes() {
  constexpr size_t kFetched = 256 * kUuidBytes;
  thread_local char pool[kFetched + kSlack];
  thread_local size_t left = 0;
  while (left < kUuidBytes) {
    const ssize_t fetched = getrandom(pool, kFetched, 0);
    HEADRACE_CHECK(fetched >= 0 || errno == EINTR);
    left = std::max<ssize_t>(fetched, 0);
  }
  return pool + (left -= kUuidBytes);
}

}  // namespace

String digestInHex(Arena& arena, Digest digest, Bytes bytes) {
  switch (digest) {
    case Digest::Md5: return digestWith(arena, bytes, MD5_DIGEST_LENGTH, MD5_Init, MD5_Update, MD5_Final);
    case Digest::Sha1: return digestWith(arena, bytes, SHA_DIGEST_LENGTH, SHA1_Init, SHA1_Update, SHA1_Final);
    case Digest::Sha224:
      return digestWith(arena, bytes, SHA224_DIGEST_LENGTH, SHA224_Init, SHA224_Update, SHA224_Final);
    case Digest::Sha256:
      return digestWith(arena, bytes, SHA256_DIGEST_LENGTH, SHA256_Init, SHA256_Update, SHA256_Final);
    case Digest::Sha384:
      return digestWith(arena, bytes, SHA384_DIGEST_LENGTH, SHA384_Init, SHA384_Update, SHA384_Final);
    case Digest::Sha512:
      return digestWith(arena, bytes, SHA512_DIGEST_LENGTH, SHA512_Init, SHA512_Update, SHA512_Final);
  }
}

Fallible<String> sha2InHex(Context& context, Bytes bytes, int64_t bits) {
  switch (bits) {
    case 224: return digestInHex(context.arena, Digest::Sha224, bytes);
    case 256: return digestInHex(context.arena, Digest::Sha256, bytes);
    case 384: return digestInHex(context.arena, Digest::Sha384, bytes);
    case 512: return digestInHex(context.arena, Digest::Sha512, bytes);
    default: return context.fail(fmt::format("a SHA-2 digest has 224, 256, 384 or 512 bits, not {}", bits));
  }
}

int32_t javaHash(String text) {
  uint32_t hash = 0;
  const char* at = text.data;
  // Eight ASCII characters at a time, joined as digits in base 31 are.
  for (uint64_t word = 0; at + 8 <= text.end() && ((word = loadWord(at)) & kHighBits) == 0; at += 8) {
    constexpr uint32_t kFourth = 31 * 31 * 31 * 31;
    constexpr uint64_t kBytes = 0x00FF'00FF'00FF'00FF;
    constexpr uint64_t kPairs = 0x0000'FFFF'0000'FFFF;
    const uint64_t pairs = (word & kBytes) * 31 + (word >> 8 & kBytes);
    const uint64_t fours = (pairs & kPairs) * 31 * 31 + (pairs >> 16 & kPairs);
    hash = hash * (kFourth * kFourth) + static_cast<uint32_t>(fours) * kFourth +
           static_cast<uint32_t>(fours >> 32);
  }
  while (at < text.end())
    forEachUtf16Unit(takeCharacter(at), [&](char16_t unit) { hash = 31 * hash + unit; });
  return static_cast<int32_t>(hash);
}

int32_t javaHash(Decimal value) {
  uint32_t hash = 0;
  for (int shift = 96; shift >= 0; shift -= 32)
    hash = 31 * hash + static_cast<uint32_t>(magnitude(value.unscaled) >> shift);
  return static_cast<int32_t>(31 * (value.unscaled < 0 ? -hash : hash) + value.scale);
}

String randomUuid(Context& context) {
  char* bytes = takeRandomUuidBytes();
  bytes[6] = static_cast<char>((bytes[6] & 0x0F) | 0x40);  // the version
  bytes[8] = static_cast<char>((bytes[8] & 0x3F) | 0x80);  // the variant
  char digits[2 * kUuidBytes + kSlack];
  formatHex(digits, {bytes, kUuidBytes}, LetterCase::Lower);
  char* out = context.arena.reserve(36);
  std::memset(out, '-', 24);
  std::memcpy(out, digits, 8);
  for (int group = 0; group < 3; ++group) std::memcpy(out + 9 + 5 * group, digits + 8 + 4 * group, 4);
  std::memcpy(out + 24, digits + 20, 12);
  return context.arena.keep(out + 36);
}

}  // namespace headrace::rt
