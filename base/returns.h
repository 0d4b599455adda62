#pragma once

#include <cstdint>

namespace headrace {

/// How a function's result gets its precision, scale or length. ir/result_types.cpp holds the rules.
enum class Returns : uint8_t {
  Plain,            // the type has no such thing, or it is STRING
  Given,            // whoever makes the call chooses, as for CAST
  FirstArgument,    // the first argument's type
  SecondArgument,   // the second argument's type
  PartOfFirst,      // a VARCHAR no longer than the first argument
  Concatenation,    // as long as all the arguments together
  DecimalSum,       // of + and -
  DecimalProduct,   // of *
  DecimalQuotient,  // of /
  Remainder,        // of MOD
  DecimalWhole,     // the first argument's precision, and no fraction
  DecimalRounded,   // the first argument, cut to as many places as the second gives
};

}  // namespace headrace
