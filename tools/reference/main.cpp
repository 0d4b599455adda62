// headrace-reference             prints docs/functions.md
// headrace-reference --examples  prints each example, its result and its family, with tabs between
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
    "Comparison",      "Conditional", "Arithmetic", "Mathematics", "Text",  "Patterns",   "Binary and hashes",
    "Dates and times", "Collections", "JSON",       "Casts",       "Other", "Aggregates", "Window functions"};

constexpr std::string_view kPreamble = R"(# Functions

These are the functions and operators of Flink 2.2. A scalar function gives NULL when an argument is NULL,
unless its description says otherwise. A few [conversions](#conversions-without-a-cast) need no CAST.
The type `time` stands for DATE, TIME, TIMESTAMP and TIMESTAMP_LTZ. A parameter without a type takes any type.
[Compatibility](compatibility.md) lists where a result differs from Flink's, and
[Event time](event-time.md) has CURRENT_WATERMARK and the functions of windows.

An aggregate skips NULLs, and but for the counts is NULL where no value is left. Each takes DISTINCT, FILTER and
[OVER](aggregates.md). The examples of aggregates and window functions read four rows, in which `x` is 3, 1, 3
and 9, and a window function's results are in the order of `x`.

`build/bin/headrace-reference` writes this page from the [declarations](adding-a-function.md), and a test runs
each example in the time zone UTC.

)";

constexpr std::string_view kTypingRules = R"(
## Conversions without a CAST

| Where | What is converted |
| --- | --- |
| An argument | A number widens: TINYINT, SMALLINT, INT, BIGINT, DECIMAL, FLOAT, DOUBLE. A DECIMAL skips FLOAT. |
| A comparison | Text becomes the BOOLEAN, date or time on the other side. Beside a number it becomes a number, but `=` and `<>` refuse it. A DATE becomes a timestamp, and a TIMESTAMP a TIMESTAMP_LTZ. |
| CASE, COALESCE, UNION, `ARRAY[...]` | The values take their common type, from the next table. |
| INSERT | An integer goes into a wider one, any number into a DECIMAL or DOUBLE, and any but a DOUBLE into a FLOAT. A TIMESTAMP goes into a DATE or TIME, and either kind of timestamp into the other. |

A number never becomes text by itself, so `name || 1` and `CONCAT(name, 1)` are errors, as in Flink.

| Types | Their common type |
| --- | --- |
| integers, FLOAT and DOUBLE | the widest |
| DECIMAL with an integer or DECIMAL | a DECIMAL with the most whole digits and the most places; past 38 digits it gives up places |
| DECIMAL with FLOAT or DOUBLE | DOUBLE |
| texts, or bytes, of different lengths | VARCHAR or VARBINARY of the greatest length |
| times, or timestamps | the greatest precision |
| ARRAYs, MAPs or ROWs | part by part |

## The type of a DECIMAL result

The operands have `w1` and `w2` whole digits, and `s1` and `s2` places. Beside a DECIMAL, a TINYINT, SMALLINT, INT
and BIGINT have 3, 5, 10 and 19 whole digits.

| Expression | Whole digits | Places |
| --- | --- | --- |
| `a + b`, `a - b` | `max(w1, w2) + 1` | `max(s1, s2)` |
| `a * b` | `w1 + w2 + 1` | `s1 + s2` |
| `a / b` | `w1 + s2` | `max(6, s1 + w2 + s2 + 1)` |
| `MOD(a, b)` | `min(w1, w2)`; with no places, the type of `b` | `max(s1, s2)` |
| `FLOOR(a)`, `CEIL(a)` | `w1 + s1` | 0 |
| `ROUND(a, n)`, `TRUNCATE(a, n)`, for a literal `n` below `s1` | `w1 + 1` | `max(n, 0)` |

A sum, product or quotient of more than 38 digits has 38: it gives up places, but keeps six if it had them. The
value is rounded half away from zero, and one that still does not fit is an error.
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
  fmt::print("- [The type of a DECIMAL result](#the-type-of-a-decimal-result)\n");
  for (const std::string_view family : kFamilies) printFamily(family, entries);
  fmt::print("{}", kTypingRules);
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
      if (!entry.example.empty()) fmt::print("{}\t{}\t{}\n", entry.example, entry.result, entry.family);
    }
  } else {
    fmt::print(stderr, "usage: headrace-reference [--examples]\n");
    return 2;
  }
  return isComplete(entries) ? 0 : 1;
}
