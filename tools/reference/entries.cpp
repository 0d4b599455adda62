#include "tools/reference/entries.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <set>
#include <span>
#include <tuple>

#include "frontend/binder/forms.h"

namespace headrace::reference {
namespace {

/// What the source says of the function at the same index of the catalog.
struct Declared {
  /// False for the later overloads of a template, which say nothing else.
  bool begins = false;
  std::string_view family;
  std::string_view comment;
  std::string_view example;
  std::string_view result;
  std::array<std::string_view, 8> parameters;
};

#include "derived/reference.inc"

// clang-format off
constexpr frontend::FormEntry kSyntax[] = {
    {"Conditional", "CASE [value] WHEN test THEN result ... [ELSE otherwise] END",
     "The result of the first condition that is TRUE or, with a `value`, of the first list of values that holds it. Nothing later is evaluated.",
     "CASE 3 WHEN 1 THEN 'one' WHEN 2, 3 THEN 'few' END", "few"},
    {"Casts", "TRY_CAST(value AS type)", "CAST, but NULL where that would fail.", "TRY_CAST('leek' AS INT)", "NULL"},
    {"Text", "TRIM([[BOTH | LEADING | TRAILING] [characters] FROM] text)", "BTRIM, LTRIM or RTRIM.",
     "TRIM(LEADING '0' FROM '0070')", "70"}};
// clang-format on

using Kinds = std::set<TypeKind>;

/// Overloads that read as one call: those of a template, and those that only add parameters at the end.
struct Signature {
  std::vector<std::string_view> names;
  std::vector<Kinds> parameters;
  size_t required = 0;
  bool repeats = false;
  Kinds result;

  bool goesWith(std::span<const std::string_view> others) const {
    const size_t common = std::min(names.size(), others.size());
    return std::ranges::equal(std::span(names).first(common), others.first(common));
  }

  void add(const ir::Function& function, std::span<const std::string_view> own) {
    required = result.empty() ? own.size() : std::min(required, own.size());
    if (own.size() > names.size()) names.assign(own.begin(), own.end());
    parameters.resize(names.size());
    for (size_t i = 0; i < own.size(); ++i) {
      parameters[i].insert(function.parameters[i].kind);
      repeats = repeats || function.parameters[i].repeats;
    }
    result.insert(function.result);
  }
};

/// "STRING", "number", "DATE or TIME"; and nothing for a keyword or where any type will do.
std::string describe(Kinds kinds) {
  if (kinds.contains(TypeKind::Any) || kinds.contains(TypeKind::Keyword) || kinds.size() > 14) return "";
  std::vector<std::string> words;
  const auto abbreviate = [&](const char* word, const Kinds& group) {
    if (!std::ranges::includes(kinds, group)) return;
    for (const TypeKind kind : group) kinds.erase(kind);
    words.emplace_back(word);
  };
  using enum TypeKind;
  abbreviate("number", {TinyInt, SmallInt, Int, BigInt, Float, Double, Decimal});
  abbreviate("integer", {TinyInt, SmallInt, Int, BigInt});
  abbreviate("time", {Date, Time, Timestamp, TimestampLtz});
  abbreviate("interval", {IntervalMonths, IntervalMillis});
  for (const TypeKind kind : kinds) {
    const std::string name = ir::Type(kind, ir::Type::kUnlimited).toString();
    words.push_back(name.substr(0, name.find_first_of("(<")));
  }
  return fmt::format("{}", fmt::join(words, "/"));
}

std::string spell(std::string_view name, const Signature& signature) {
  const bool isOperator = std::isalpha(name.front()) == 0;
  std::vector<std::string> parts;
  for (size_t i = 0; i < signature.names.size(); ++i) {
    const std::string type = describe(signature.parameters[i]);
    const bool unnamed = !type.empty() && (isOperator || name == "CAST" || signature.names[i].empty());
    parts.push_back(unnamed ? type
                            : fmt::format("{}{}{}", signature.names[i], type.empty() ? "" : ": ", type));
  }
  const std::string result = describe(signature.result);
  if (name == "CAST") return fmt::format("CAST({} AS {})", parts[0], result);
  std::string call;
  if (isOperator || name == "NOT") {
    call = parts.size() == 1 ? fmt::format("{} {}", name, parts[0])
                             : fmt::format("{} {} {}", parts[0], name, parts[1]);
  } else if (name == "LIKE" || name == "SIMILAR") {
    call = fmt::format("text {} pattern{}", name == "LIKE" ? name : "SIMILAR TO",
                       parts.size() > 2 ? " ESCAPE character" : "");
  } else {
    const bool rounds = parts.size() == 2 && signature.parameters[1].contains(TypeKind::Keyword) &&
                        (name == "FLOOR" || name == "CEIL");
    const char* separator = name == "EXTRACT" ? " FROM " : rounds ? " TO " : ", ";
    for (size_t i = 0; i < parts.size(); ++i) {
      call += fmt::format("{}{}{}",
                          i < signature.required ? ""
                          : i == 0               ? "["
                                                 : " [",
                          i > 0 ? separator : "", parts[i]);
    }
    call = fmt::format("{}({}{}{})", name, call, signature.repeats ? ", ..." : "",
                       std::string(parts.size() - signature.required, ']'));
  }
  return result.empty() ? call : call + " → " + result;
}

/// A declaration with a comment begins an entry. One without joins the latest entry of its name.
std::vector<Entry> declaredEntries() {
  std::vector<Entry> entries;
  std::vector<std::vector<Signature>> signatures;
  const Declared* declared = nullptr;
  for (const ir::Function& function : ir::builtinFunctions()) {
    const Declared& own = kDeclared[function.index];
    if (own.begins) declared = &own;
    if (function.name().starts_with('$')) continue;
    const auto latest = std::find_if(entries.rbegin(), entries.rend(),
                                     [&](const Entry& entry) { return entry.name == function.name(); });
    size_t index = entries.rend() - latest - 1;
    if (latest == entries.rend() || !own.comment.empty()) {
      index = entries.size();
      entries.push_back({own.family, function.name(), {}, std::string(own.comment), {}, {}});
      for (const std::string_view alias : function.names.subspan(1))
        entries.back().description += fmt::format(" Also called {}.", alias);
      signatures.emplace_back();
    }
    if (entries[index].example.empty())
      std::tie(entries[index].example, entries[index].result) = std::tie(own.example, own.result);
    const auto names = std::span(declared->parameters).first(function.parameters.size());
    if (signatures[index].empty() || !signatures[index].back().goesWith(names))
      signatures[index].emplace_back();
    signatures[index].back().add(function, names);
  }
  for (size_t index = 0; index < entries.size(); ++index) {
    for (const Signature& signature : signatures[index])
      entries[index].calls.push_back(spell(entries[index].name, signature));
  }
  return entries;
}

Entry entryOf(std::string_view name, const frontend::FormEntry& form) {
  return {form.family,  name,       {std::string(form.syntax)}, std::string(form.description),
          form.example, form.result};
}

}  // namespace

std::vector<Entry> allEntries() {
  std::vector<Entry> entries = declaredEntries();
  for (const frontend::Form* form : frontend::allForms()) {
    if (!form->entry.syntax.empty()) entries.push_back(entryOf(form->name, form->entry));
  }
  for (const frontend::Form* form : frontend::groupAndWindowForms())
    entries.push_back(entryOf(form->name, form->entry));
  for (const frontend::FormEntry& syntax : kSyntax) {
    entries.push_back(entryOf(syntax.syntax.substr(0, syntax.syntax.find_first_of(" (")), syntax));
  }
  return entries;
}

}  // namespace headrace::reference
