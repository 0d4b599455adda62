#include "runtime/exec/frame.h"

#include <string>

namespace headrace::rt {

void failAt(Frame& frame, uint32_t site, uint32_t position) { frame.fault = Frame::Fault{site, position}; }

void setError(Context& context, const char* message, size_t size) {
  context.fail(std::string(message, size));
}

}  // namespace headrace::rt
