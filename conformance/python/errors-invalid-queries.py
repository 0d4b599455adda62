"""Catch mistakes that are found before a job starts, then run a good query."""

from pyflink.table import EnvironmentSettings, TableEnvironment
from pyflink.table.expressions import col

t_env = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
t_env.get_config().set("parallelism.default", "1")
keys = t_env.from_elements([(1, "shed"), (2, "gate")], ["id", "door"])
t_env.create_temporary_view("keyring", keys)

attempts = {
    "bad syntax": lambda: t_env.sql_query("SELEC id FROM keyring"),
    "unknown table": lambda: t_env.from_path("lost"),
    "unknown column in SQL": lambda: t_env.sql_query("SELECT colour FROM keyring"),
    "unknown column in select": lambda: keys.select(col("colour")),
    "unknown function": lambda: t_env.sql_query("SELECT polish(door) FROM keyring"),
    "view made twice": lambda: t_env.create_temporary_view("keyring", keys),
    "join with clashing names": lambda: keys.join(keys),
    "union of unlike tables": lambda: keys.union_all(keys.select(col("id"))),
    "value of the wrong type": lambda: t_env.from_elements([(1,), ("two",)], ["id"]),
    "unknown connector declared": lambda: t_env.execute_sql(
        "CREATE TABLE nowhere (id BIGINT) WITH ('connector' = 'carrier-pigeon')"
    ),
    "unknown connector used": lambda: keys.select(col("id")).execute_insert("nowhere"),
    "sort of a stream": lambda: keys.order_by(col("door")).execute(),
}
for name, attempt in attempts.items():
    try:
        attempt()
        print(name, "- accepted")
    except Exception:
        print(name, "- raised")

with t_env.execute_sql("SELECT door FROM keyring WHERE id = 2").collect() as rows:
    print([row[0] for row in rows])
