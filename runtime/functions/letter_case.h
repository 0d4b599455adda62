// Family: Text
#pragma once

#include "runtime/declare.h"

namespace headrace::rt {

/// In capitals, by Unicode's rules for any language.
HEADRACE_SCALAR(Names("UPPER"), Returns::FirstArgument, Example("UPPER('Straße')", "STRASSE"))
String upper(Context& context, String text);

/// In small letters, by Unicode's rules for any language.
HEADRACE_SCALAR(Names("LOWER"), Returns::FirstArgument, Example("LOWER('ΣΟΦΟΣ')", "σοφος"))
String lower(Context& context, String text);

/// Begins each word with a capital, and makes the rest of it small. A word is a run of ASCII letters and
/// digits.
HEADRACE_SCALAR(Names("INITCAP"), Returns::FirstArgument,
                Example("INITCAP('old mill-LANE')", "Old Mill-Lane"))
String capitalize(Context& context, String text);

}  // namespace headrace::rt
