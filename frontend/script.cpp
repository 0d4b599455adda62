#include "frontend/script.h"

#include <utility>

#include "frontend/ast/printer.h"
#include "frontend/binder/binder.h"
#include "frontend/sql/parser.h"

namespace headrace::frontend {

std::vector<BoundJob> bindScript(const std::shared_ptr<const ir::SourceFile>& file, Settings initial) {
  Binder binder(std::move(initial));
  std::vector<BoundJob> jobs;
  for (const ast::Statement& statement : sql::parseScript(file)) {
    if (std::optional<BoundJob> job = binder.bind(statement)) jobs.push_back(std::move(*job));
  }
  return jobs;
}

std::string printSyntaxTree(const std::shared_ptr<const ir::SourceFile>& file) {
  std::string text;
  for (const ast::Statement& statement : sql::parseScript(file)) text += ast::print(statement);
  return text;
}

}  // namespace headrace::frontend
