"""Feed two file sinks from one source in a single job with a statement set."""

import tempfile
from pathlib import Path

from pyflink.table import EnvironmentSettings, TableEnvironment
from pyflink.table.expressions import col

folder = Path(tempfile.mkdtemp())
t_env = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
t_env.get_config().set("parallelism.default", "1")

for name, file_format in [("served", "csv"), ("failed", "json")]:
    t_env.execute_sql(f"""
        CREATE TABLE {name} (page STRING, status BIGINT)
        WITH ('connector' = 'filesystem', 'path' = '{folder / name}', 'format' = '{file_format}')
    """)

hits = t_env.from_elements([("home", 200), ("shop", 503), ("help", 404), ("cart", 200)], ["page", "status"])
t_env.create_temporary_view("hits", hits)

statements = t_env.create_statement_set()
statements.add_insert("served", hits.where(col("status") < 400))
statements.add_insert_sql("INSERT INTO failed SELECT page, status FROM hits WHERE status >= 400")
statements.execute().wait()

for name in ["served", "failed"]:
    for line in sorted(l for part in (folder / name).glob("part-*") for l in part.read_text().splitlines()):
        print(name, line)
