#include "runtime/functions/regexp.h"

#include <utility>

#include "runtime/functions/text_limit.h"
#include "runtime/prepared.h"
#include "runtime/regex/regex.h"
#include "runtime/regex/similar.h"
#include "runtime/values/collection_builder.h"
#include "runtime/values/text.h"
#include "runtime/values/text_builder.h"

namespace headrace::rt {
namespace {

/// Java's split passes over an empty match at the start.
bool nextSeparator(Matches& matches, String text) {
  return matches.next() && (matches.match().end() != text.data || matches.next());
}

/// The NULL of a missing group must not hide a faulty pattern.
template <class T>
Fallible<std::optional<T>> withoutGroup(Context& context, const Regex& pattern) {
  if (!pattern.fault().empty()) return pattern.fail(context);
  return std::nullopt;
}

std::optional<String> unlessEmpty(Context& context, const std::string& fault) {
  return fault.empty() ? std::nullopt : std::optional(context.arena.copy(fault));
}

}  // namespace

template const Regex& prepare<Regex>(Context&, int32_t, String);
template const SimilarPattern& prepare<SimilarPattern>(Context&, int32_t, String);
template const SimilarPattern& prepare<SimilarPattern>(Context&, int32_t, String, String);

Fallible<bool> regexp(Context& context, String text, Prepared<Regex> pattern) {
  Matches matches(*pattern, text);
  const bool found = !pattern->pattern().empty() && matches.next();
  if (matches.failed()) return matches.fail(context);
  return found;
}

Fallible<int32_t> regexpCount(Context& context, String text, Prepared<Regex> pattern) {
  Matches matches(*pattern, text);
  int32_t count = 0;
  while (matches.next()) ++count;
  if (matches.failed()) return matches.fail(context);
  return count;
}

Fallible<int32_t> regexpPlace(Context& context, String text, Prepared<Regex> pattern) {
  Matches matches(*pattern, text);
  if (matches.next())
    return static_cast<int32_t>(countCharacters(textBefore(matches.match().data, text))) + 1;
  if (matches.failed()) return matches.fail(context);
  return 0;
}

Fallible<std::optional<String>> regexpExtract(Context& context, String text, Prepared<Regex> pattern,
                                              int64_t group) {
  if (!pattern->hasGroup(group)) return withoutGroup<String>(context, *pattern);
  Matches matches(*pattern, text, static_cast<int32_t>(group));
  if (matches.next()) return matches.captured();
  if (matches.failed()) return matches.fail(context);
  return std::nullopt;
}

Fallible<std::optional<Array>> regexpExtractAll(Context& context, String text, Prepared<Regex> pattern,
                                                int64_t group, const TypeInfo& type) {
  if (!pattern->hasGroup(group)) return withoutGroup<Array>(context, *pattern);
  Matches matches(*pattern, text, static_cast<int32_t>(group));
  ListBuilder pieces(context.arena);
  while (matches.next()) {
    pieces.add(matches.captured());
    if (pieces.bytes() > kMaxTextBytes) return failTooLong(context, text.view());
  }
  if (matches.failed()) return matches.fail(context);
  return pieces.finish<Array>(type);
}

Fallible<String> regexpReplace(Context& context, String text, Prepared<Regex> pattern, String replacement) {
  Matches matches(*pattern, text);
  TextBuilder result(context.arena);
  String rest = text;
  while (result.text().size <= kMaxTextBytes && matches.next()) {
    const String before = textBefore(matches.match().data, rest);
    result.setEnd(copyText(copyText(result.reserve(before.size + replacement.size), before), replacement));
    rest = textFrom(matches.match().end(), text);
  }
  if (matches.failed()) return matches.fail(context);
  if (result.text().size + rest.size > kMaxTextBytes) return failTooLong(context, text.view());
  if (result.text().size == 0) return rest;
  result.append(rest.view());
  return result.text();
}

Fallible<Map> textToMap(Context& context, String text, Prepared<Regex> betweenPairs,
                        Prepared<Regex> withinPair, const TypeInfo& type) {
  if (!withinPair->fault().empty()) return withinPair->fail(context);
  ListBuilder entries(context.arena);
  Matches separators(*betweenPairs, text);
  // Empty pairs count only if another follows them.
  bool emptyPending = false;
  for (String rest = text; rest.size > 0;) {
    const bool more = nextSeparator(separators, text);
    const String pair = more ? textBefore(separators.match().data, rest) : rest;
    rest = textFrom(more ? separators.match().end() : text.end(), text);
    if (pair.size == 0) {
      emptyPending = true;
      continue;
    }
    if (std::exchange(emptyPending, false)) {
      entries.add(String{text.data, 0});
      entries.addNull();
    }
    Matches middle(*withinPair, pair);
    const bool hasValue = nextSeparator(middle, pair);
    if (middle.failed()) return middle.fail(context);
    entries.add(hasValue ? textBefore(middle.match().data, pair) : pair);
    entries.add(hasValue ? std::optional(textFrom(middle.match().end(), pair)) : std::nullopt);
  }
  if (separators.failed()) return separators.fail(context);
  return withUniqueKeys(context.arena, entries.finish<Map>(type));
}

Fallible<bool> similar(Context& context, String text, Prepared<SimilarPattern> pattern) {
  return pattern->matches(context, text);
}

Fallible<bool> similar(Context& context, String text, Prepared<SimilarPattern, 2> pattern) {
  return pattern->matches(context, text);
}

std::optional<String> regexFault(Context& context, Prepared<Regex> pattern) {
  return unlessEmpty(context, pattern->fault());
}

std::optional<String> similarFault(Context& context, Prepared<SimilarPattern> pattern) {
  return unlessEmpty(context, pattern->fault());
}

std::optional<String> similarFault(Context& context, Prepared<SimilarPattern, 2> pattern) {
  return unlessEmpty(context, pattern->fault());
}

}  // namespace headrace::rt
