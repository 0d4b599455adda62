"""Go from the Table API to SQL and back, naming one table through an f-string."""

from pyflink.table import EnvironmentSettings, TableEnvironment
from pyflink.table.expressions import col

t_env = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
t_env.get_config().set("parallelism.default", "1")

rides = t_env.from_elements(
    [("red", "quay", 3), ("blue", "mill", 8), ("red", "mill", 0), ("red", "park", 5), ("blue", "mill", 2)],
    ["line", "stop", "riders"],
)
busy = rides.where(col("riders") > 0)

doubled = t_env.sql_query(f"SELECT line, stop, riders * 2 AS fares FROM {busy}")
per_line = doubled.group_by(col("line")).select(
    col("line"), col("fares").sum.alias("fares"), col("stop").count.distinct.alias("stops")
)

t_env.create_temporary_view("per_line", per_line)
t_env.execute_sql("SELECT UPPER(line) AS line, fares, stops FROM per_line").print()
