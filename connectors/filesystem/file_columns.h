#pragma once

#include <algorithm>
#include <cstdint>

#include "connectors/text/text_decoder.h"
#include "runtime/declare.h"
#include "runtime/exec/frame.h"

// Columns that come from where a record is rather than from what it holds: a partition's values, and
// metadata.
namespace headrace::connectors {

/// The value of a partition key for the current block. Its size is zero for NULL.
HEADRACE_INTRINSIC const char* folderValue(const rt::Frame& frame, uint32_t key);
HEADRACE_INTRINSIC size_t folderValueSize(const rt::Frame& frame, uint32_t key);
/// Sets the error to `message` and the name of the current block's file.
HEADRACE_INTRINSIC [[gnu::cold]] void rejectFolder(rt::Frame& frame, const char* message, size_t size);

/// Unlike rt::copyText, it leaves what follows the copy as it is. Gives its end.
HEADRACE_INTRINSIC inline char* copyExactly(char* out, const char* data, size_t size) {
  return std::copy_n(data, size, out);
}

HEADRACE_SCALAR(rt::Names("$READ_METADATA filesystem file.path"), Effects::Volatile)
rt::String readFilePath(rt::Context& context, const TextDecoder& decoder);

HEADRACE_SCALAR(rt::Names("$READ_METADATA filesystem file.name"), Effects::Volatile)
rt::String readFileName(rt::Context& context, const TextDecoder& decoder);

HEADRACE_SCALAR(rt::Names("$READ_METADATA filesystem file.size"), Effects::Volatile)
int64_t readFileSize(const TextDecoder& decoder);

HEADRACE_SCALAR(rt::Names("$READ_METADATA filesystem file.modification-time"), Effects::Volatile)
rt::Instant readFileTime(const TextDecoder& decoder);

}  // namespace headrace::connectors
