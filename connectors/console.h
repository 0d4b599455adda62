#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "runtime/connector.h"

// Standard output and standard error, which all sinks, jobs and messages share without tearing a line.
namespace headrace::connectors {

enum class Console : uint8_t { Output = 1, Error = 2 };

/// Writes whole lines, with nothing in between. EPIPE gives absl::CancelledError.
absl::Status writeLines(Console console, std::string_view lines);

/// "place: note: text", on standard error.
void writeNote(std::string_view place, std::string_view text);

/// Shows one line on standard error, which must be a terminal, until the next call or the next output.
/// It stays away while output is flowing. Empty text takes it down.
void showStatusLine(std::string_view text);

/// Hands rows to the console as they come. The scheduler has batched them already.
class ConsoleSink : public rt::Sink {
 public:
  explicit ConsoleSink(Console console, std::shared_ptr<const void> encoder = nullptr)
      : console_(console), encoder_(std::move(encoder)) {}

  const void* encoder() const override { return encoder_.get(); }
  absl::Status write(std::string_view rows) override { return writeLines(console_, rows); }
  absl::Status flush() override { return absl::OkStatus(); }
  absl::StatusOr<std::unique_ptr<rt::Transaction>> seal(bool last) final {
    if (absl::Status shown = last ? finish() : flush(); !shown.ok()) return shown;
    return nullptr;
  }

 private:
  virtual absl::Status finish() { return flush(); }

  Console console_;
  std::shared_ptr<const void> encoder_;
};

/// For a signal handler. If one write to standard output has been under way since the last call, that and
/// all later ones fail as if the reader had gone away. `signal` wakes the writer, so it must not restart.
void abandonStuckOutput(int signal);

}  // namespace headrace::connectors
