#pragma once

#include <cstdint>
#include <memory>
#include <source_location>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace headrace::inline api {

/// The caller's place, which errors point to. Leave the argument out, unless you call on behalf of a program
/// in another language. `file` need only last for the call.
struct Location {
  constexpr Location(std::source_location here = std::source_location::current())
      : file(here.file_name()), line(here.line()) {}
  constexpr Location(std::string_view file, uint32_t line) : file(file), line(line) {}

  std::string_view file;
  uint32_t line;
};

/// Every failure. `what()` is a whole report: "main.cpp:12: error: unknown column 'nmae'; did you mean ...".
class TableException : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

/// A fault in the program, found before anything runs.
class ValidationException : public TableException {
 public:
  using TableException::TableException;
};

class SqlParserException : public ValidationException {
 public:
  using ValidationException::ValidationException;
};

/// A job could not start or go on, because of its data or its surroundings.
class JobExecutionException : public TableException {
 public:
  using TableException::TableException;
};

/// A bounded job was cancelled, and so committed nothing.
class JobCancellationException : public JobExecutionException {
 public:
  using JobExecutionException::JobExecutionException;
};

/// Most of the API's objects refer to their state, as Java's do: a copy is the same object.
template <class State>
class Handle {
 public:
  explicit Handle(std::shared_ptr<State> state) : state_(std::move(state)) {}
  Handle(const Handle&) = default;  // and no moves, so that none is ever empty
  Handle& operator=(const Handle&) = default;

  /// For the library's own use.
  const std::shared_ptr<State>& state() const { return state_; }

 private:
  std::shared_ptr<State> state_;
};

}  // namespace headrace::inline api
