#pragma once

#include "connectors/options.h"

// Before version 1.11, Flink spelt a table 'connector.type', 'connector.path', 'format.type', 'format.*'.
namespace headrace::connectors {

/// The option that every translated table has, and that makes its sink write one file: what
/// 'format.write-mode' said, NO_OVERWRITE or OVERWRITE.
constexpr const char* kOlderWriteMode = "headrace.write-mode";

/// Rewrites options that are spelt the older way, and leaves others alone.
std::optional<OptionFault> translateOlderOptions(rt::Options& options);

/// A fault in translated options, with each key as the user spelt it.
OptionFault inOlderSpelling(const OptionFault& fault);

}  // namespace headrace::connectors
