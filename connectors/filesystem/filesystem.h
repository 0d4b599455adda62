#pragma once

#include <optional>
#include <string>
#include <vector>

#include "connectors/connector.h"
#include "connectors/filesystem/listing.h"
#include "connectors/io.h"

// The sources and sinks among which filesystem.cpp chooses by what a table's path is.
namespace headrace::connectors {

/// Regular files, whose blocks are read side by side.
OpenedSource openFileSource(const rt::TableSpec& table, std::vector<InputFile> files, size_t blockBytes);
/// Whatever can only be read from front to back: a pipe, a terminal, a socket.
OpenedSource openPipeSource(const rt::TableSpec& table, const std::string& path, size_t blockBytes);

/// About how many lines the regular files at a table's 'path' have. Nothing for a pipe, or for what is not
/// there.
std::optional<double> estimateLines(const std::string& location);

/// A folder that gains a part file with each commit, or one in each partition that got rows.
OpenedSink openFolderSink(const rt::TableSpec& table, const std::string& folder,
                          std::shared_ptr<const void> encoder);
/// One file, which appears with the first commit.
OpenedSink openSingleFileSink(const std::string& path, bool overwrite, std::shared_ptr<const void> encoder);

}  // namespace headrace::connectors
