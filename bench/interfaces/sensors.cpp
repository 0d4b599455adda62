// sensors.sql in C++. With an argument, ir or optimized, it prints that instead of running.

#include <headrace/headrace.h>

#include <cstdio>

int main(int argc, char** argv) {
  using namespace headrace;
  const TableEnvironment tables = TableEnvironment::create(EnvironmentSettings::inStreamingMode());
  tables.createTable("sensor", TableDescriptor::forConnector("filesystem")
                                   .schema(Schema::newBuilder()
                                               .column("id", DataTypes::STRING())
                                               .column("ts", DataTypes::BIGINT())
                                               .column("reading", DataTypes::DOUBLE()))
                                   .option("path", "sensor.csv")
                                   .format("csv"));
  tables.executeSql(
      "CREATE TABLE averages (id STRING, readings BIGINT, average DOUBLE) WITH ('connector' = 'blackhole')");

  const TablePipeline insert = tables.from("sensor")
                                   .where(col("reading").between(0, 150) && col("id") != "broken")
                                   .groupBy(col("id"))
                                   .select(col("id"), col("ts").count().as("readings"),
                                           (col("reading") * 9 / 5 + 32).avg().round(2).as("average"))
                                   .insertInto("averages");

  if (argc == 1) {
    insert.execute().await();
  } else {
    std::fputs(insert.explain(std::string_view(argv[1]) == "ir" ? Explain::Ir : Explain::Optimized).c_str(),
               stdout);
  }
}
