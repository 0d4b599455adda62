// Copies one sensor's readings from CSV to CSV twice: with tables made by `connect`, and by DDL.
//   build/bin/example-csv_to_csv examples/sensors.csv FOLDER
#include <headrace/headrace.h>

#include <cstdio>
#include <string>

using namespace headrace;

namespace {

// A sink declared this way is one file, and an existing file is never replaced.
void byConnect(const TableEnvironment& tableEnv, const std::string& input, const std::string& output) {
  tableEnv.connect(FileSystem().path(input))
      .withFormat(Csv())
      .withSchema(Schema()
                      .field("id", DataTypes::STRING())
                      .field("timestamp", DataTypes::BIGINT())
                      .field("temperature", DataTypes::DOUBLE()))
      .createTemporaryTable("readings");
  tableEnv.connect(FileSystem().path(output))
      .withFormat(Csv())
      .withSchema(Schema().field("id", DataTypes::STRING()).field("temperature", DataTypes::DOUBLE()))
      .createTemporaryTable("chosen");

  tableEnv.from("readings")
      .filter(col("id") == "sensor_1")
      .select(col("id"), col("temperature"))
      .insertInto("chosen");
  tableEnv.execute("by connect");
}

// This sink is a folder, which gets a new part file from each job.
void byDdl(const TableEnvironment& tableEnv, const std::string& input, const std::string& output) {
  const auto at = [](const std::string& path) {
    return " WITH ('connector' = 'filesystem', 'path' = '" + path + "', 'format' = 'csv')";
  };
  tableEnv.executeSql("CREATE TABLE readings (id STRING, `timestamp` BIGINT, temperature DOUBLE)" +
                      at(input));
  tableEnv.executeSql("CREATE TABLE chosen (id STRING, temperature DOUBLE)" + at(output));

  tableEnv.executeSql("INSERT INTO chosen SELECT id, temperature FROM readings WHERE id = 'sensor_1'")
      .await();
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::fprintf(stderr, "usage: %s INPUT.csv FOLDER\n", argv[0]);
    return 2;
  }
  const std::string folder = argv[2];
  byConnect(TableEnvironment::create(), argv[1], folder + "/by-connect.csv");
  byDdl(TableEnvironment::create(), argv[1], folder + "/by-ddl");
} catch (const TableException& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
