#pragma once

namespace headrace::inline api {

/// The whole `headrace` command, for a package that ships the library and no second copy of the compiler.
/// Unlike the rest of the API, it owns the process: it handles signals, and may exit.
int commandLine(int argc, char** argv);

}  // namespace headrace::inline api
