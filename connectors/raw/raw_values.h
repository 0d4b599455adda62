#pragma once

#include <algorithm>
#include <cstring>

#include "runtime/declare.h"
#include "runtime/functions/encodings.h"
#include "runtime/job_spec.h"

namespace headrace::connectors {

/// A table's raw.* options. Generated code does not depend on them.
struct RawDialect {
  explicit RawDialect(const rt::Options& options);

  rt::Charset charset;
  bool bigEndian;
};

/// The decoder has checked a number's size, and put its lowest byte first.
template <class T>
  requires rt::Machine<T> || rt::OneOf<T, bool, rt::Bytes>
HEADRACE_SCALAR(rt::Names("$READ_RAW"), Returns::Given)
T readRaw(rt::String bytes) {
  if constexpr (rt::OneOf<T, bool>) {
    return *bytes.data != 0;
  } else {
    return rt::Any{bytes.data, bytes.size, nullptr}.as<T>();
  }
}

template <class T>
  requires rt::Machine<T> || rt::OneOf<T, bool, rt::Bytes>
HEADRACE_SCALAR(rt::Names("$WRITE_RAW"), rt::Effects::Volatile)
char* writeRawValue(char* out, const RawDialect& dialect, T value) {
  const std::string_view bytes = rt::encoded(value);
  std::memcpy(out, bytes.data(), bytes.size());
  if (rt::Machine<T> && dialect.bigEndian) std::reverse(out, out + bytes.size());
  return out + bytes.size();
}

HEADRACE_SCALAR(rt::Names("$SPELL_RAW"), rt::Effects::Volatile)
rt::Fallible<rt::Bytes> spellAsRaw(rt::Context& context, const RawDialect& dialect, rt::String text);

}  // namespace headrace::connectors
