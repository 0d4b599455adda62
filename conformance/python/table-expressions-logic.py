"""Use arithmetic, comparisons, conditions and casts from the expression DSL."""

from pyflink.table import DataTypes, EnvironmentSettings, TableEnvironment
from pyflink.table.expressions import and_, call, call_sql, coalesce, col, if_then_else, lit, not_, or_

t_env = TableEnvironment.create(EnvironmentSettings.in_batch_mode())
t_env.get_config().set("parallelism.default", "1")

boats = t_env.from_elements(
    [("skiff", 7, 2.25, "12"), ("barge", 40, 9.5, "300"), ("punt", -3, None, "5")],
    ["boat", "cargo", "beam", "fee"],
)

boats.select(
    col("boat"),
    (col("cargo") * 2 + 1).alias("sum"),
    (col("cargo") / 2).alias("half"),
    (col("cargo") % 4).alias("rest"),
    (100 - col("cargo").abs).alias("room"),
    coalesce(col("beam"), lit(0.0)).alias("beam"),
    (col("fee").cast(DataTypes.INT()) + 1).alias("fee"),
    call("power", col("cargo"), 2).alias("square"),
    call_sql("CASE WHEN cargo > 10 THEN 'heavy' ELSE 'light' END").alias("class"),
).execute().print()

boats.select(
    boats.boat,
    and_(col("cargo") > 0, col("beam") < 5).alias("both"),
    or_(col("cargo") > 10, col("beam") > 5).alias("either"),
    not_(col("beam").is_null).alias("measured"),
    ((col("cargo") != 7) & ~col("boat").in_("punt", "raft")).alias("operators"),
    col("cargo").between(0, 10).alias("small"),
    if_then_else(col("beam") > 5, lit("wide"), lit("slim")).alias("lock"),
).execute().print()
