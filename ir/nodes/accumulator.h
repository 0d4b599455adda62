#pragma once

#include "ir/nodes/rules.h"
#include "ir/text/scope.h"

// What the operators with accumulators share: count(), sum(distinct kilos if is_cod), list(fish with nulls)
namespace headrace::ir {

void checkAccumulator(const Node& node, const Accumulator& accumulator);
void printAccumulator(const Accumulator& accumulator, const Scope& input, Printer& out);
Accumulator parseAccumulator(Parser& in, const Scope& input);

}  // namespace headrace::ir
