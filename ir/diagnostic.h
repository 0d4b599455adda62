#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <vector>

namespace headrace::ir {

struct SourceFile {
  std::string name;
  std::string text;
  /// The text with its secrets masked, made for the first excerpt.
  mutable std::string shown = {};
};

/// A stretch of one line of a script. Lines and columns count from 1; columns and lengths are in bytes.
/// A call of the Table API has a file with no text, and column 0.
struct Location {
  std::shared_ptr<const SourceFile> file;
  uint32_t line = 0;
  uint32_t column = 0;
  uint32_t length = 1;

  /// "report.sql:2:44", or nothing when the place is unknown.
  std::string toString() const;
  /// The line, then a caret under the stretch; each ends in a line feed. A long line is cut to fit.
  std::string excerpt() const;
};

struct Note {
  Location location;
  std::string message;
};

/// A fault in the user's script.
class Diagnostic : public std::exception {
 public:
  Diagnostic(Location location, std::string message, const std::vector<Note>& notes = {});

  const Location& location() const { return location_; }
  const std::string& message() const { return message_; }
  /// The whole report: "file:line:column: error: message", the excerpt, then the notes.
  const char* what() const noexcept override { return rendered_.c_str(); }

 private:
  Location location_;
  std::string message_;
  std::string rendered_;
};

/// Throws "<what> is not supported yet", for valid Flink SQL that is beyond us.
[[noreturn]] void notSupportedYet(const Location& location, const std::string& what);

}  // namespace headrace::ir
