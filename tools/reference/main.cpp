// headrace-reference             prints docs/functions.md
// headrace-reference --examples  prints each example, a tab and its result
//
// Either fails if a function lacks a family, a description or an example.
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "tools/reference/entries.h"

namespace headrace::reference {
namespace {

constexpr std::string_view kFamilies[] = {
    "Comparison",        "Conditional",     "Arithmetic",  "Mathematics", "Text",  "Patterns",
    "Binary and hashes", "Dates and times", "Collections", "JSON",        "Casts", "Other"};

constexpr std::string_view kPreamble = R"(# Functions

These are the scalar functions and operators of Flink 2.2. A function gives NULL when an argument is NULL,
unless its description says otherwise. A number widens to fit a parameter. Text is converted where it is
compared with a date or time, or with a number by anything but `=` and `<>`. Other conversions need a CAST.
The type `time` stands for DATE, TIME, TIMESTAMP and TIMESTAMP_LTZ. A parameter without a type takes any type.
[Compatibility](compatibility.md) lists where a result differs from Flink's.

`build/bin/headrace-reference` writes this page from the [declarations](adding-a-function.md), and a test runs
each example in the time zone UTC.

)";

std::string code(std::string_view text) {
  const std::string escaped = absl::StrReplaceAll(std::string(text), {{"|", "\\|"}});
  if (text.empty()) return "an empty text";
  return text.find('`') == std::string_view::npos ? "`" + escaped + "`" : "`` " + escaped + " ``";
}

void printFamily(std::string_view family, const std::vector<Entry>& entries) {
  fmt::print("\n## {}\n\n| Call | Description | Example |\n| --- | --- | --- |\n", family);
  std::multimap<std::string_view, const Entry*> byName;
  for (const Entry& entry : entries) {
    if (entry.family == family) byName.emplace(entry.name, &entry);
  }
  for (const auto& [name, entry] : byName) {
    std::string calls;
    for (const std::string& call : entry->calls) calls += (calls.empty() ? "" : "<br>") + code(call);
    fmt::print(
        "| {} | {} |{} |\n", calls, absl::StrReplaceAll(entry->description, {{"|", "\\|"}}),
        entry->example.empty() ? "" : fmt::format(" {} is {}", code(entry->example), code(entry->result)));
  }
}

void printPage(const std::vector<Entry>& entries) {
  fmt::print("{}", kPreamble);
  for (const std::string_view family : kFamilies) {
    std::string anchor;
    for (const char letter : family) anchor += letter == ' ' ? '-' : static_cast<char>(std::tolower(letter));
    fmt::print("- [{}](#{})\n", family, anchor);
  }
  for (const std::string_view family : kFamilies) printFamily(family, entries);
}

/// Prints what is missing, and says whether nothing is.
bool isComplete(const std::vector<Entry>& entries) {
  bool complete = true;
  for (const Entry& entry : entries) {
    const auto require = [&](bool holds, const char* what) {
      if (!holds) fmt::print(stderr, "error: {} lacks {}\n", entry.calls.front(), what);
      complete = complete && holds;
    };
    require(std::ranges::count(kFamilies, entry.family) > 0, "a known '// Family:' in its header");
    require(!entry.description.empty(), "a /// comment");
    require(
        std::ranges::any_of(
            entries, [&](const Entry& other) { return other.name == entry.name && !other.example.empty(); }),
        "an Example");
  }
  return complete;
}

}  // namespace
}  // namespace headrace::reference

int main(int argc, char** argv) {
  using namespace headrace::reference;
  const std::vector<Entry> entries = allEntries();
  if (argc == 1) {
    printPage(entries);
  } else if (argc == 2 && std::string_view(argv[1]) == "--examples") {
    for (const Entry& entry : entries) {
      if (!entry.example.empty()) fmt::print("{}\t{}\n", entry.example, entry.result);
    }
  } else {
    fmt::print(stderr, "usage: headrace-reference [--examples]\n");
    return 2;
  }
  return isComplete(entries) ? 0 : 1;
}
