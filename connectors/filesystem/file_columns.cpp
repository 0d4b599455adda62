#include "connectors/filesystem/file_columns.h"

#include <fmt/core.h>

#include <algorithm>

#include "connectors/filesystem/listing.h"

namespace headrace::connectors {
namespace {

const InputFile& fileOf(const rt::Block& block) { return *static_cast<const InputFile*>(block.origin); }

rt::String withSlack(rt::Context& context, std::string_view text) {
  return context.arena.keep(std::ranges::copy(text, context.arena.reserve(text.size())).out);
}

}  // namespace

const char* folderValue(const rt::Frame& frame, uint32_t key) {
  return fileOf(*frame.block).folderValues[key].data();
}

size_t folderValueSize(const rt::Frame& frame, uint32_t key) {
  return fileOf(*frame.block).folderValues[key].size() - rt::kSlack;
}

void rejectFolder(rt::Frame& frame, const char* message, size_t size) {
  frame.context.fail(fmt::format("{}, in '{}'", std::string_view(message, size), fileOf(*frame.block).path));
}

rt::String readFilePath(rt::Context& context, const TextDecoder& decoder) {
  return withSlack(context, fileOf(decoder.block()).path);
}

rt::String readFileName(rt::Context& context, const TextDecoder& decoder) {
  const std::string_view path = fileOf(decoder.block()).path;
  return withSlack(context, path.substr(path.rfind('/') + 1));
}

int64_t readFileSize(const TextDecoder& decoder) {
  return static_cast<int64_t>(fileOf(decoder.block()).size);
}

rt::Instant readFileTime(const TextDecoder& decoder) { return {fileOf(decoder.block()).modifiedAt, 0, 3}; }

}  // namespace headrace::connectors
