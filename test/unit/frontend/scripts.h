#pragma once

#include <memory>
#include <string>
#include <vector>

#include "frontend/script.h"

namespace headrace::frontend {

/// One line, so that the script under test starts on line 2.
inline constexpr const char* kTables =
    "CREATE TABLE t (id INT, name STRING, fee DECIMAL(7, 2), ok BOOLEAN, r ROW<x INT, y STRING>) WITH ();"
    "CREATE TABLE o (a BIGINT NOT NULL, twice AS a * 2, b VARCHAR(2)) WITH ();\n";

inline std::shared_ptr<const ir::SourceFile> source(const std::string& text) {
  return std::make_shared<const ir::SourceFile>("s.sql", text);
}

inline std::vector<BoundJob> bindWithTables(const std::string& script, const Settings& settings = {}) {
  return bindScript(source(kTables + script), settings);
}

inline std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

}  // namespace headrace::frontend
