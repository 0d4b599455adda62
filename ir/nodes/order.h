#pragma once

#include <vector>

#include "ir/nodes/rules.h"
#include "ir/text/scope.h"

// What the operators that order rows share: (price desc, name nulls last)
namespace headrace::ir {

void checkOrder(const Node& node, const std::vector<OrderKey>& order);
/// Also that the input is a stream that can be put in this order.
void checkTimeOrder(const Node& node, const std::vector<OrderKey>& order);
void printOrder(const std::vector<OrderKey>& order, const Scope& input, Printer& out);
std::vector<OrderKey> parseOrder(Parser& in, const Scope& input);

}  // namespace headrace::ir
