"""Catch jobs that fail while running, and run a corrected one in the same environment."""

from pyflink.table import DataTypes, EnvironmentSettings, TableEnvironment
from pyflink.table.expressions import col
from pyflink.table.udf import udf

t_env = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
t_env.get_config().set("parallelism.default", "1")
t_env.execute_sql("CREATE TABLE bin (n INT) WITH ('connector' = 'blackhole')")

typed = t_env.from_elements([("12",), ("a dozen",), ("7",)], ["text"])
parse = udf(lambda text: int(text), result_type=DataTypes.INT())

try:
    with typed.select(col("text").cast(DataTypes.INT())).execute().collect() as rows:
        list(rows)
    print("cast: finished")
except Exception:
    print("cast: raised")

try:
    typed.select(parse(col("text"))).execute_insert("bin").wait()
    print("function: finished")
except Exception:
    print("function: raised")

with typed.select(col("text").try_cast(DataTypes.INT())).execute().collect() as rows:
    print("try_cast:", [row[0] for row in rows])
