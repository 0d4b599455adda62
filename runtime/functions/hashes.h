// Family: Binary and hashes
#pragma once

#include <bit>
#include <limits>

#include "runtime/declare.h"

namespace headrace::rt {

enum class Digest : uint8_t { Md5, Sha1, Sha224, Sha256, Sha384, Sha512 };

String digestInHex(Arena& arena, Digest digest, Bytes bytes);
Fallible<String> sha2InHex(Context& context, Bytes bytes, int64_t bits);
/// Java's hashCode().
int32_t javaHash(String text);
int32_t javaHash(Decimal value);

/// The MD5 digest of the bytes, or of a text's UTF-8, in hexadecimal.
template <OneOf<String, Bytes> T>
HEADRACE_SCALAR(Names("MD5"), Returns::FixedLength, Precision(32),
                Example("MD5('tailrace')", "c0308c7c8fe2543ef6a66b64b0a84cc5"))
String md5(Context& context, T value) {
  return digestInHex(context.arena, Digest::Md5, {value.data, value.size});
}

/// The SHA-1 digest, in hexadecimal.
template <OneOf<String, Bytes> T>
HEADRACE_SCALAR(Names("SHA1"), Returns::FixedLength, Precision(40),
                Example("LEFT(SHA1('tailrace'), 8)", "29cd4709"))
String sha1(Context& context, T value) {
  return digestInHex(context.arena, Digest::Sha1, {value.data, value.size});
}

/// The SHA-224 digest, in hexadecimal.
template <OneOf<String, Bytes> T>
HEADRACE_SCALAR(Names("SHA224"), Returns::FixedLength, Precision(56),
                Example("LEFT(SHA224('tailrace'), 8)", "b5d806c0"))
String sha224(Context& context, T value) {
  return digestInHex(context.arena, Digest::Sha224, {value.data, value.size});
}

/// The SHA-256 digest, in hexadecimal.
template <OneOf<String, Bytes> T>
HEADRACE_SCALAR(Names("SHA256"), Returns::FixedLength, Precision(64),
                Example("LEFT(SHA256('tailrace'), 8)", "a4782b4f"))
String sha256(Context& context, T value) {
  return digestInHex(context.arena, Digest::Sha256, {value.data, value.size});
}

/// The SHA-384 digest, in hexadecimal.
template <OneOf<String, Bytes> T>
HEADRACE_SCALAR(Names("SHA384"), Returns::FixedLength, Precision(96),
                Example("LEFT(SHA384('tailrace'), 8)", "da54d694"))
String sha384(Context& context, T value) {
  return digestInHex(context.arena, Digest::Sha384, {value.data, value.size});
}

/// The SHA-512 digest, in hexadecimal.
template <OneOf<String, Bytes> T>
HEADRACE_SCALAR(Names("SHA512"), Returns::FixedLength, Precision(128),
                Example("LEFT(SHA512('tailrace'), 8)", "dbc726e8"))
String sha512(Context& context, T value) {
  return digestInHex(context.arena, Digest::Sha512, {value.data, value.size});
}

/// The SHA-2 digest of 224, 256, 384 or 512 bits, in hexadecimal.
template <OneOf<String, Bytes> T>
HEADRACE_SCALAR(Names("SHA2"), Precision(128), Example("LEFT(SHA2('tailrace', 256), 8)", "a4782b4f"))
Fallible<String> sha2(Context& context, T value, int64_t bits) {
  return sha2InHex(context, {value.data, value.size}, bits);
}

/// The hash code that Java gives the value. That of a text is without its sign.
template <class T>
  requires Number<T> || OneOf<T, bool, String, Date, Time, Timestamp, Instant>
HEADRACE_SCALAR(Names("HASH_CODE"), Example("HASH_CODE('ab')", "3105"))
int32_t hashCode(T value) {
  if constexpr (OneOf<T, bool>) {
    return value ? 1231 : 1237;
  } else if constexpr (OneOf<T, int64_t>) {
    return static_cast<int32_t>(value ^ value >> 32);
  } else if constexpr (Integer<T>) {
    return value;
  } else if constexpr (Floating<T>) {
    using Bits = std::conditional_t<OneOf<T, float>, int32_t, int64_t>;
    return hashCode(
        std::bit_cast<Bits>(__builtin_isnan(value) ? std::numeric_limits<T>::quiet_NaN() : value));
  } else if constexpr (OneOf<T, String>) {
    const int64_t hash = javaHash(value);
    return static_cast<int32_t>(hash < 0 ? -hash : hash);
  } else if constexpr (OneOf<T, Decimal>) {
    return javaHash(value);
  } else if constexpr (OneOf<T, Date>) {
    return value.days;
  } else if constexpr (OneOf<T, Time>) {
    return value.millis;
  } else {
    return static_cast<int32_t>(int64_t{31} * hashCode(value.millis) + value.nanos);
  }
}

/// A new random UUID of version 4, from the system's secure source.
HEADRACE_SCALAR(Names("UUID"), Returns::FixedLength, Precision(36), Effects::Volatile,
                Example("CHAR_LENGTH(UUID())", "36"))
String randomUuid(Context& context);

}  // namespace headrace::rt
