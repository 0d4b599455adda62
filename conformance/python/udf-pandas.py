"""Use a vectorised scalar function and a vectorised aggregate in batch mode."""

import pandas as pd

from pyflink.table import DataTypes, EnvironmentSettings, TableEnvironment
from pyflink.table.expressions import col
from pyflink.table.udf import udaf, udf

t_env = TableEnvironment.create(EnvironmentSettings.in_batch_mode())
t_env.get_config().set("parallelism.default", "1")


@udf(result_type=DataTypes.DOUBLE(), func_type="pandas")
def fahrenheit(celsius: pd.Series) -> pd.Series:
    return celsius * 9 / 5 + 32


@udaf(result_type=DataTypes.DOUBLE(), func_type="pandas")
def median(values: pd.Series) -> float:
    return values.median()


ovens = t_env.from_elements(
    [(1, 180.0), (1, 200.0), (1, 250.0), (2, 90.0), (2, None), (2, 100.0)], ["oven", "celsius"]
)
ovens.select(col("oven"), fahrenheit(col("celsius")).alias("fahrenheit")).execute().print()
ovens.group_by(col("oven")).select(col("oven"), median(col("celsius")).alias("median")).order_by(
    col("oven")
).execute().print()
