"""Write a partitioned CSV table, overwrite one partition and read the files back."""

import tempfile
from pathlib import Path

from pyflink.table import EnvironmentSettings, TableEnvironment

out = Path(tempfile.mkdtemp()) / "harvest"
t_env = TableEnvironment.create(EnvironmentSettings.in_batch_mode())
t_env.get_config().set("parallelism.default", "1")
t_env.execute_sql(f"""
    CREATE TABLE harvest (crop STRING, tonnes DOUBLE, field STRING) PARTITIONED BY (field)
    WITH ('connector' = 'filesystem', 'path' = '{out}', 'format' = 'csv')
""")


def show_files(label):
    print(label)
    for partition in sorted(out.glob("field=*")):
        lines = [line for part in partition.glob("part-*") for line in part.read_text().splitlines()]
        print(" ", partition.name, sorted(lines))


t_env.from_elements(
    [("barley", 4.5, "north"), ("beans, broad", 1.0, "south"), ("oats", None, "north")]
).execute_insert("harvest").wait()
show_files("after the insert")

t_env.from_elements([("clover", 0.25, "south")]).execute_insert("harvest", overwrite=True).wait()
show_files("after the overwrite")
