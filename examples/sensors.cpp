// The same queries by Table API and by SQL, printed as streams. All four run as one job, which reads the
// file once. From the project's folder:
//   build/bin/example-sensors examples/sensors.csv
#include <headrace/headrace.h>

#include <cstdio>

using namespace headrace;

int main(int argc, char** argv) try {
  const auto env = StreamExecutionEnvironment::getExecutionEnvironment();
  env.setParallelism(1);
  const auto tableEnv = StreamTableEnvironment::create(env);

  tableEnv.connect(FileSystem().path(argc > 1 ? argv[1] : "examples/sensors.csv"))
      .withFormat(Csv())
      .withSchema(Schema()
                      .field("id", DataTypes::STRING())
                      .field("timestamp", DataTypes::BIGINT())
                      .field("temperature", DataTypes::DOUBLE()))
      .createTemporaryTable("sensors");
  const Table sensors = tableEnv.from("sensors");
  sensors.printSchema();

  const Table first = sensors.filter(col("id") == "sensor_1").select(col("id"), col("temperature"));
  const Table firstBySql = tableEnv.sqlQuery("SELECT id, temperature FROM sensors WHERE id = 'sensor_1'");

  const Table averages = sensors.groupBy(col("id")).select(col("id"), col("id").count().as("readings"),
                                                           col("temperature").avg().round(2).as("average"));
  const Table averagesBySql = tableEnv.sqlQuery(
      "SELECT id, COUNT(id) AS readings, ROUND(AVG(temperature), 2) AS average FROM sensors GROUP BY id");

  // A filter only appends. An aggregate takes a sensor's old row back whenever it has a new one.
  tableEnv.toAppendStream(first).print("first");
  tableEnv.toAppendStream(firstBySql).print("first by SQL");
  tableEnv.toRetractStream(averages).print("averages");
  tableEnv.toRetractStream(averagesBySql).print("averages by SQL");
  env.execute();
} catch (const TableException& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
