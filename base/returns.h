#pragma once

#include <cstdint>

namespace headrace {

/// How a function's result gets its precision, scale or length. ir/result_types.cpp holds the rules.
enum class Returns : uint8_t {
  Plain,  // the type has no such thing, Precision(n) gives it, or it is STRING, BYTES or a collection of
          // STRINGs
  FixedLength,      // a CHAR or BINARY as long as Precision(n) gives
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
  Common,           // the type that holds all the arguments, which Operands::Alike has made alike
  ElementOfFirst,   // of an ARRAY
  KeysOfFirst,      // an ARRAY of a MAP's keys
  ValuesOfFirst,    // an ARRAY of its values
  EntriesOfFirst,   // an ARRAY of ROWs of both
  MapOfArrays,      // a MAP from the first argument's elements to the second's
};

/// What becomes of a call's arguments before they reach the function.
enum class Operands : uint8_t {
  Separate,  // each is fitted to its own parameter
  Alike,  // those of the first one's kind are cast to their common type, and an Any with an Array's elements
  Ordered,  // likewise, and that type must have an order
};

enum class Effects : uint8_t {
  Pure,        // equal arguments give equal results
  Stable,      // likewise within one job: it reads the session, such as its time zone
  Volatile,    // reads the clock or chance, or writes through an address
  Sequential,  // goes on from its call for the row before, so that its job runs on one thread
};

}  // namespace headrace
