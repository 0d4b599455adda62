#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "connectors/datagen/generate.h"
#include "connectors/options.h"

namespace headrace::connectors {

/// What a datagen table's options come to.
struct Recipe {
  std::vector<Rule> rules;
  int64_t rowsPerSecond = 10'000;
  /// 'number-of-rows' or the length of the shortest sequence, whichever is less.
  std::optional<uint64_t> rows;
  /// Roughly.
  uint64_t bytesPerRow = 1;
};

/// Takes a table whose values are of their options' kinds.
std::optional<OptionFault> readRecipe(const rt::TableSpec& table, Recipe& recipe);

}  // namespace headrace::connectors
