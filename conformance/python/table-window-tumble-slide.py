"""Sum pump readings in tumbling and sliding event-time windows."""

import os
import tempfile

from pyflink.table import EnvironmentSettings, TableEnvironment
from pyflink.table.expressions import col, lit
from pyflink.table.window import Slide, Tumble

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

windows = {
    "tumble": Tumble.over(lit(10).minutes).on(col("ts")).alias("w"),
    "slide": Slide.over(lit(20).minutes).every(lit(10).minutes).on(col("ts")).alias("w"),
}
for label, window in windows.items():
    totals = (
        flow.window(window)
        .group_by(col("w"), col("pump"))
        .select(col("w").start, col("w").end, col("pump"), col("litres").sum)
    )
    with totals.execute().collect() as rows:
        for start, end, pump, litres in sorted(tuple(row) for row in rows):
            print(label, start, end, pump, litres)
