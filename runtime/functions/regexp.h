// Family: Patterns
#pragma once

#include <optional>

#include "runtime/declare.h"
#include "runtime/values/collection.h"

namespace headrace::rt {

class Regex;
class SimilarPattern;

/// Whether the regular expression, in Java's syntax, matches some part of `text`. An empty one matches
/// nothing.
HEADRACE_SCALAR(Names("REGEXP"), Example("REGEXP('gate 42', '\\d+$')", "TRUE"))
Fallible<bool> regexp(Context& context, String text, Prepared<Regex> pattern);

/// How many times the regular expression matches, without overlaps.
HEADRACE_SCALAR(Names("REGEXP_COUNT"), Example("REGEXP_COUNT('1 22 333', '\\d+')", "3"))
Fallible<int32_t> regexpCount(Context& context, String text, Prepared<Regex> pattern);

/// Where the first match begins, counting from 1; or 0.
HEADRACE_SCALAR(Names("REGEXP_INSTR"), Example("REGEXP_INSTR('gate 42', '\\d')", "6"))
Fallible<int32_t> regexpPlace(Context& context, String text, Prepared<Regex> pattern);

/// What a group has in the first match, or NULL. Group 0 is the whole match.
HEADRACE_SCALAR(Names("REGEXP_EXTRACT"), Example("REGEXP_EXTRACT('v12.4', '(\\d+)\\.(\\d+)', 2)", "4"))
Fallible<std::optional<String>> regexpExtract(Context& context, String text, Prepared<Regex> pattern,
                                              int64_t group);

/// The first match, or NULL.
HEADRACE_SCALAR(Names("REGEXP_SUBSTR", "REGEXP_EXTRACT"), Example("REGEXP_SUBSTR('gate 42', '\\d+')", "42"))
inline Fallible<std::optional<String>> regexpExtract(Context& context, String text, Prepared<Regex> pattern) {
  return regexpExtract(context, text, pattern, 0);
}

/// What a group has in each match. It is NULL if there is no such group.
HEADRACE_SCALAR(Names("REGEXP_EXTRACT_ALL"),
                Example("REGEXP_EXTRACT_ALL('a=1 b=2', '(\\w)=(\\d)', 2)", "[1, 2]"))
Fallible<std::optional<Array>> regexpExtractAll(Context& context, String text, Prepared<Regex> pattern,
                                                int64_t group, const TypeInfo& type);

/// What group 1 has in each match.
HEADRACE_SCALAR(Names("REGEXP_EXTRACT_ALL"))
inline Fallible<std::optional<Array>> regexpExtractAll(Context& context, String text, Prepared<Regex> pattern,
                                                       const TypeInfo& type) {
  return regexpExtractAll(context, text, pattern, 1, type);
}

/// Puts `replacement` in the place of each match. As in Flink it is plain text: `$1` means nothing in it.
HEADRACE_SCALAR(Names("REGEXP_REPLACE"), Example("REGEXP_REPLACE('a  b   c', ' +', '_')", "a_b_c"))
Fallible<String> regexpReplace(Context& context, String text, Prepared<Regex> pattern, String replacement);

/// Reads pairs into a map. Both separators are regular expressions, and are ',' and '=' if left out. A key
/// with no separator after it has the value NULL, and a repeated key has its last value.
HEADRACE_SCALAR(Names("STR_TO_MAP"), Example("STR_TO_MAP('a:1; b:2', '; *', ':')", "{a=1, b=2}"))
Fallible<Map> textToMap(Context& context, String text, Prepared<Regex> betweenPairs,
                        Prepared<Regex> withinPair, const TypeInfo& type);

/// `text SIMILAR TO pattern`: whether all of the text fits a pattern that has the '%' and '_' of LIKE, and
/// the
/// `| * + ? {m,n} ( ) [ ]` of a regular expression.
HEADRACE_SCALAR(Names("SIMILAR"), Example("'weir' SIMILAR TO '[u-w]e(i|a)%'", "TRUE"))
Fallible<bool> similar(Context& context, String text, Prepared<SimilarPattern> pattern);

/// SIMILAR TO with ESCAPE: a character with a meaning stands for itself after the escape character.
HEADRACE_SCALAR(Names("SIMILAR"), Example("'a+b' SIMILAR TO '_!+_' ESCAPE '!'", "TRUE"))
Fallible<bool> similar(Context& context, String text, Prepared<SimilarPattern, 2> pattern);

// What is wrong with a pattern, or NULL.

HEADRACE_SCALAR(Names("$REGEX_FAULT"))
std::optional<String> regexFault(Context& context, Prepared<Regex> pattern);

HEADRACE_SCALAR(Names("$SIMILAR_FAULT"))
std::optional<String> similarFault(Context& context, Prepared<SimilarPattern> pattern);

HEADRACE_SCALAR(Names("$SIMILAR_FAULT"))
std::optional<String> similarFault(Context& context, Prepared<SimilarPattern, 2> pattern);

}  // namespace headrace::rt
