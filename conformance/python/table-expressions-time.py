"""Parse, shift, round and format timestamps with the expression DSL."""

from pyflink.table import DataTypes, EnvironmentSettings, TableEnvironment
from pyflink.table.expression import TimeIntervalUnit, TimePointUnit
from pyflink.table.expressions import col, date_format, lit, timestamp_diff

t_env = TableEnvironment.create(EnvironmentSettings.in_batch_mode())
t_env.get_config().set("parallelism.default", "1")

trips = t_env.from_elements(
    [("2024-01-31 22:45:10", "2024-02-01 01:05:00"), ("2023-12-31 09:00:00", "2023-12-31 09:59:59")],
    ["out", "back"],
).select(col("out").to_timestamp.alias("out"), col("back").cast(DataTypes.TIMESTAMP(3)).alias("back"))

trips.select(
    col("out").extract(TimeIntervalUnit.YEAR).alias("year"),
    col("out").floor(TimeIntervalUnit.HOUR).alias("hour"),
    (col("out") + lit(90).minutes).alias("due"),
    (col("out") + lit(1).months).alias("next_month"),
    col("back").cast(DataTypes.DATE()).alias("day"),
    date_format(col("back"), "dd/MM/yyyy HH:mm").alias("shown"),
    timestamp_diff(TimePointUnit.MINUTE, col("out"), col("back")).alias("minutes"),
).execute().print()
