// Family: Text
#pragma once

#include <optional>

#include "runtime/declare.h"

namespace headrace::rt {

/// Whether there are letters, of any alphabet, and nothing else. It is FALSE for NULL.
HEADRACE_SCALAR(Names("IS_ALPHA"), Example("IS_ALPHA('née')", "TRUE"))
bool isAllLetters(std::optional<String> text);

/// Whether there are digits and nothing else. It is FALSE for NULL, and TRUE for any integer.
HEADRACE_SCALAR(Names("IS_DIGIT"), Example("IS_DIGIT('-12')", "FALSE"))
bool isAllDigits(std::optional<String> text);

/// Whether the text spells a number. It is FALSE for NULL, and TRUE for any number.
HEADRACE_SCALAR(Names("IS_DECIMAL"), Example("IS_DECIMAL('-1.5e3')", "TRUE"))
bool spellsNumber(std::optional<String> text);

}  // namespace headrace::rt
