"""Add, replace, rename and drop columns, and watch the schema change."""

from pyflink.table import EnvironmentSettings, TableEnvironment
from pyflink.table.expressions import col, lit

t_env = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
t_env.get_config().set("parallelism.default", "1")

rooms = t_env.from_elements([("loft", 4, 6, "x"), ("cellar", 3, 3, "y"), ("hall", 8, 5, "z")]).alias(
    "name", "width", "depth", "scratch"
)

# Columns that are given no name get one.
rooms.select(col("name"), col("width") + 1, lit("m"), col("depth") * 0.5).print_schema()

plan = (
    rooms.add_columns((col("width") * col("depth")).alias("area"))
    .add_or_replace_columns(col("name").upper_case.alias("name"))
    .rename_columns(col("name").alias("room"))
    .drop_columns(col("scratch"), col("depth"))
    .filter(col("area") >= 10)
)
plan.print_schema()
plan.select(col("*")).execute().print()
