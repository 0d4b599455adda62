// Times rows on their way into and out of the C++ Table API, on one thread: `bench-rows [ROWS]`.
#include <headrace/headrace.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>

using namespace headrace;

namespace {

void measure(const char* name, size_t rows, const std::function<void()>& work) {
  double seconds[3];
  for (double& each : seconds) {
    const auto start = std::chrono::steady_clock::now();
    work();
    each = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(seconds);
  std::printf("%-15s %7.3f s %7.1f million rows/s\n", name, seconds[1],
              static_cast<double>(rows) / seconds[1] / 1e6);
}

}  // namespace

int main(int argc, char** argv) {
  const size_t count = argc > 1 ? std::strtoull(argv[1], nullptr, 10) : 1'000'000;
  std::vector<Value> rows;
  rows.reserve(count);
  for (size_t row = 0; row < count; ++row)
    rows.emplace_back(Row::of("sensor_" + std::to_string(row % 1000), static_cast<int64_t>(row),
                              0.1 * static_cast<double>(row)));

  const auto env = StreamExecutionEnvironment::getExecutionEnvironment().setParallelism(1);
  const DataType type = DataTypes::of("ROW<id STRING, ts BIGINT, temperature DOUBLE>");
  measure("fromCollection", count, [&] { env.fromCollection(rows, type); });

  const DataStream stream = env.fromCollection(rows, type);
  const Table table = StreamTableEnvironment::create(env).fromDataStream(stream);
  size_t seen = 0;
  measure("collect", count, [&] {
    for (const Row& row : table.execute().collect()) seen += row.getFieldAs<int64_t>(1) >= 0;
  });
  measure("addSink", count, [&] {
    stream.addSink([&](const Row& row) { seen += row.getFieldAs<int64_t>(1) >= 0; });
    env.execute();
  });
  return seen == 6 * count ? 0 : 1;
}
