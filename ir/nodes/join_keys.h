#pragma once

#include <vector>

#include "ir/nodes/rules.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"

// What makes two rows partners, in any kind of join: " on (auction = id, seller same owner) if (price >
// reserve)".
namespace headrace::ir {

void checkPartners(const Node& node, const std::vector<Join::Key>& keys, const ExprPtr& condition,
                   const Schema& left, const Schema& right);
void printPartners(const std::vector<Join::Key>& keys, const ExprPtr& condition, const Schema& left,
                   const Schema& right, Printer& out);
void parsePartners(Parser& in, const Schema& left, const Schema& right, std::vector<Join::Key>& keys,
                   ExprPtr& condition);

}  // namespace headrace::ir
