#pragma once

#include <cstdint>
#include <string>

#include "runtime/values/values.h"

namespace headrace::rt {

/// What one '%' of PRINTF asks for.
struct Conversion {
  char letter = 0;  // in lower case
  int32_t width = -1;
  int32_t precision = -1;
  bool leftJustified = false;
  bool alternate = false;
  bool plus = false;
  bool space = false;
  bool zeros = false;
  bool grouped = false;
  bool parentheses = false;
};

// Each appends a number, with the zeros that fill its width but not the spaces. False means that the
// conversion does not suit it.

/// `bits` is the size of its type.
bool appendNumber(std::string& out, const Conversion& conversion, int64_t value, int bits);
bool appendNumber(std::string& out, const Conversion& conversion, double value);
bool appendNumber(std::string& out, const Conversion& conversion, Decimal value);

}  // namespace headrace::rt
