#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "runtime/context.h"
#include "runtime/json/json_relation.h"
#include "runtime/json/json_tree.h"
#include "runtime/regex/regex.h"

// What a JSON path consists of. Each step turns a list of values into the next one.
namespace headrace::rt::path {

struct Filter;

/// `.a` and `['a', 'b']`. At the end of a path, several keys give one object.
struct Keys {
  std::vector<std::string> names;
};
/// `[0, -1]`.
struct Indexes {
  std::vector<int32_t> places;
};
/// `[1:3]`.
struct Slice {
  std::optional<int32_t> from;
  std::optional<int32_t> to;
};
/// `*`.
struct Wildcard {};
/// `..`: every array and object, at any depth.
struct Descent {};
/// `[?(...)]`: the items of an array that pass, or an object if it does.
struct Selection {
  std::shared_ptr<const Filter> filter;
};
/// Makes one array of the list, for the function at the end of `$..price.sum()`.
struct Gathering {};
enum class Function : uint8_t { Length, Keys, Min, Max, Sum, Avg, Stddev };

using Step = std::variant<Keys, Indexes, Slice, Wildcard, Descent, Selection, Gathering, Function>;

struct Steps {
  /// It begins with `$`, not with `@`.
  bool fromRoot = true;
  std::vector<Step> list;
};

using Operand = std::variant<JsonNode, Steps>;

struct Filter {
  enum class Kind : uint8_t { Any, All, None, Exists, Relation, Match };

  Kind kind;
  std::vector<Filter> parts;  // of the first three
  Operand left;
  Operand right;
  const JsonRelation* relation = nullptr;
  std::shared_ptr<const Regex> pattern;
};

struct Parsed {
  bool lax = false;
  Steps steps;
  /// What is wrong with the path, or empty.
  std::string fault;
  /// The fault is that the path needs something that we lack, so ON ERROR must not hide it.
  bool unsupported = false;
  /// Holds the literals of its filters.
  std::unique_ptr<Arena> literals;
};

Parsed parse(std::string_view text);

/// Whether a step gives at most one value for each that it is given.
bool isDefinite(const Step& step, bool isLast);

struct Outcome {
  enum class Kind : uint8_t {
    Found,
    Missing,
    Error,   // `reason` says why
    Failed,  // past a limit: the Context has the message
  };

  Kind kind;
  /// A path that is not definite finds an array of its values.
  JsonNode value = {};
  const char* reason = nullptr;
};

/// `size` is that of the document's text.
Outcome evaluate(Context& context, const Parsed& path, const JsonNode& document, size_t size);

}  // namespace headrace::rt::path
