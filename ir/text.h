#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ir/plan.h"

// The IR as text. Printing what was parsed from a print gives the same bytes.
namespace headrace::ir {

/// The plan's tables, then its nodes. Option values that look like secrets are masked.
std::string print(const Plan& plan);
/// One operator on one line, without its inputs.
std::string printOperator(const Node& node);
/// An option's value, or asterisks if it looks like a secret.
std::string maskedValue(const std::string& key, const std::string& value);

std::vector<Plan> parse(const std::shared_ptr<const SourceFile>& file);

}  // namespace headrace::ir
