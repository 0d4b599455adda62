// Each of these fails the build, with a message that points at it.
#pragma once

#include "runtime/declare.h"

namespace headrace::rt {

// CHECK: refused.h:[[#@LINE+2]]:{{.*}} error: 'unsigned int' is not a SQL type
HEADRACE_SCALAR(Names("UNMAPPED"))
bool unmapped(uint32_t value);

// CHECK: refused.h:[[#@LINE+2]]:{{.*}} error: only a function whose name starts with '$' may use an address
HEADRACE_SCALAR(Names("PUBLIC"))
bool takesAddress(const String& text);

// CHECK: refused.h:[[#@LINE+2]]:{{.*}} error: no argument can follow a Variadic
HEADRACE_SCALAR(Names("LATE"))
bool late(Variadic<String> texts, int32_t last);

// CHECK: refused.h:[[#@LINE+5]]:{{.*}} error: 'TWICE_Int_to_Boolean' is declared twice
template <Integer T>
HEADRACE_SCALAR(Names("TWICE"))
bool first(T value);
HEADRACE_SCALAR(Names("OTHER", "TWICE"))
bool second(int32_t value);

// CHECK: refused.h:[[#@LINE+3]]:{{.*}} error: no SQL type meets this template's constraints
template <OneOf<char> T>
HEADRACE_SCALAR(Names("NONE"))
bool none(T value);

// CHECK: refused.h:[[#@LINE+1]]:{{.*}} error: an intrinsic takes and gives only {{.*}}, not 'double'
HEADRACE_INTRINSIC void floating(double value);

// CHECK: refused.h:[[#@LINE+2]]:{{.*}} error: mutable static state in a header
inline int32_t counter() {
  static int32_t count = 0;
  return ++count;
}

}  // namespace headrace::rt
