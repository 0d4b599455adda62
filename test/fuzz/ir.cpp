// Any text is some plans or gets a diagnostic. The print of a sound plan reads back as the same.
#include "base/check.h"
#include "ir/text.h"
#include "ir/verifier.h"
#include "test/fuzz/fuzzer.h"

void headrace::fuzz(std::string_view input) {
  const auto parse = [](std::string_view text) {
    return ir::parse(std::make_shared<const ir::SourceFile>("fuzz.ir", std::string(text)));
  };
  std::vector<ir::Plan> plans;
  try {
    plans = parse(input);
    for (const ir::Plan& plan : plans) ir::verify(plan);
  } catch (const ir::Diagnostic&) {
    return;
  }
  for (const ir::Plan& plan : plans) {
    const std::string printed = ir::print(plan);
    HEADRACE_CHECK(ir::print(parse(printed).front()) == printed);
  }
}
