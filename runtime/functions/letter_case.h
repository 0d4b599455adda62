#pragma once

#include "runtime/declare.h"

namespace headrace::rt {

/// In capitals, by Unicode's rules for any language: UPPER('Straße') is 'STRASSE'.
HEADRACE_SCALAR(Names("UPPER"), Returns::FirstArgument)
String upper(Context& context, String text);

/// In small letters, by Unicode's rules for any language: LOWER('ΣΟΦΟΣ') is 'σοφος'.
HEADRACE_SCALAR(Names("LOWER"), Returns::FirstArgument)
String lower(Context& context, String text);

}  // namespace headrace::rt
