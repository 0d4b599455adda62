"""Declare a JSON source and sink with DDL and copy one column from one to the other."""

import json
import tempfile
from pathlib import Path

from pyflink.table import EnvironmentSettings, TableEnvironment


def copy_messages(folder):
    events = [
        {"message": "gate opened", "level": 1},
        {"message": "水位偏高", "level": 3},
        {"level": 2},
        {"message": 'pump "B" idle', "level": 1, "extra": True},
    ]
    (folder / "in.json").write_text("".join(json.dumps(e) + "\n" for e in events))

    t_env = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
    t_env.get_config().get_configuration().set_string("parallelism.default", "1")
    t_env.execute_sql(f"""
        CREATE TABLE raw_log(
            message VARCHAR,
            level INT
        ) WITH ('connector' = 'filesystem', 'path' = '{folder / "in.json"}', 'format' = 'json')
    """)
    t_env.execute_sql(f"""
        CREATE TABLE messages(
            message VARCHAR
        ) WITH ('connector' = 'filesystem', 'path' = '{folder / "out"}', 'format' = 'json')
    """)

    t_env.sql_query("SELECT message FROM raw_log").execute_insert("messages").wait()

    for part in (folder / "out").glob("part-*"):
        print(part.read_text(encoding="utf-8"), end="")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as tmp:
        copy_messages(Path(tmp))
