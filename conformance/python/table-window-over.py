"""Compute a running total and a two-row moving maximum with over windows."""

import os
import tempfile

from pyflink.table import EnvironmentSettings, TableEnvironment
from pyflink.table.expressions import CURRENT_ROW, UNBOUNDED_RANGE, col, row_interval
from pyflink.table.window import Over

path = os.path.join(tempfile.mkdtemp(), "flow.csv")
with open(path, "w") as f:
    for pump, minute, litres in [
        ("east", 1, 10),
        ("west", 2, 7),
        ("east", 4, 20),
        ("east", 10, 5),
        ("west", 13, 1),
        ("west", 16, 2),
        ("east", 27, 40),
    ]:
        f.write(f"{pump},2024-06-01 08:{minute:02}:00,{litres}\n")

t_env = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
t_env.get_config().set("parallelism.default", "1")
t_env.execute_sql(f"""
    CREATE TABLE flow (
        pump STRING, ts TIMESTAMP(3), litres INT,
        WATERMARK FOR ts AS ts - INTERVAL '1' SECOND
    ) WITH ('connector' = 'filesystem', 'path' = '{path}', 'format' = 'csv')
""")
flow = t_env.from_path("flow")

so_far = Over.partition_by(col("pump")).order_by(col("ts")).preceding(UNBOUNDED_RANGE).alias("w")
last_two = (
    Over.partition_by(col("pump"))
    .order_by(col("ts"))
    .preceding(row_interval(1))
    .following(CURRENT_ROW)
    .alias("w")
)

for label, window, aggregate in [("total", so_far, col("litres").sum), ("peak", last_two, col("litres").max)]:
    table = flow.over_window(window).select(col("pump"), col("ts"), aggregate.over(col("w")))
    with table.execute().collect() as rows:
        for pump, ts, value in sorted(tuple(row) for row in rows):
            print(label, pump, ts.strftime("%H:%M"), value)
