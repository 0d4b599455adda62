// `bench-collect STATEMENT... QUERY` takes each row of the query through the C++ API, and prints their count.
#include <headrace/headrace.h>

#include <cstdio>

int main(int argc, char** argv) {
  const auto tables = headrace::TableEnvironment::create(headrace::EnvironmentSettings::inBatchMode());
  for (int index = 1; index < argc - 1; ++index) tables.executeSql(argv[index]);
  size_t count = 0;
  for ([[maybe_unused]] const headrace::Row& row : tables.executeSql(argv[argc - 1]).collect()) ++count;
  std::printf("%zu\n", count);
}
