#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/io.h"
#include "connectors/connector.h"
#include "connectors/filesystem/listing.h"

// The sources and sinks among which filesystem.cpp chooses by what a table's path is.
namespace headrace::connectors {

/// What the position of either source begins with.
enum class PathKind : uint8_t { Files, Pipe };

/// Regular files, whose blocks are read side by side. `root` is the table's path.
OpenedSource openFileSource(const rt::TableSpec& table, const std::string& root, std::vector<InputFile> files,
                            const Surroundings& around);
/// Whatever can only be read from front to back: a pipe, a terminal, a socket.
OpenedSource openPipeSource(const rt::TableSpec& table, const std::string& path, const Surroundings& around);

/// Nothing for a URI that does not name a path on this machine.
std::optional<std::string> localPath(const std::string& location);

/// About how many lines the regular files at a table's 'path' have. Nothing for a pipe, or for what is not
/// there.
std::optional<double> estimateLines(const std::string& location);

/// A folder that gains a part file with each commit, or one in each partition that got rows.
OpenedSink openFolderSink(const rt::TableSpec& table, const std::string& folder,
                          std::shared_ptr<const void> encoder, const Continuity& continuity);
/// One file, which appears with the first commit.
OpenedSink openSingleFileSink(const rt::TableSpec& table, const std::string& path,
                              std::shared_ptr<const void> encoder, const Continuity& continuity);

}  // namespace headrace::connectors
