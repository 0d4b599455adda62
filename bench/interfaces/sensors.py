"""sensors.sql in Python. With an argument, ir or optimized, it prints that instead of running."""

import sys

from headrace.table import (
    DataTypes,
    EnvironmentSettings,
    ExplainDetail,
    Schema,
    TableDescriptor,
    TableEnvironment,
)
from headrace.table.expressions import col

tables = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
tables.create_table(
    "sensor",
    TableDescriptor.for_connector("filesystem")
    .schema(
        Schema.new_builder()
        .column("id", DataTypes.STRING())
        .column("ts", DataTypes.BIGINT())
        .column("reading", DataTypes.DOUBLE())
        .build()
    )
    .option("path", "sensor.csv")
    .format("csv")
    .build(),
)
tables.execute_sql(
    "CREATE TABLE averages (id STRING, readings BIGINT, average DOUBLE) WITH ('connector' = 'blackhole')"
)

insert = (
    tables.from_path("sensor")
    .where(col("reading").between(0, 150) & (col("id") != "broken"))
    .group_by(col("id"))
    .select(
        col("id"),
        col("ts").count.alias("readings"),
        (col("reading") * 9 / 5 + 32).avg.round(2).alias("average"),
    )
    .insert_into("averages")
)

if sys.argv[1:]:
    print(insert.explain(ExplainDetail[sys.argv[1].upper()]), end="")
else:
    insert.execute().wait()
