"""Run an aggregate function over an updating input, so that it has to retract."""

from pyflink.table import AggregateFunction, DataTypes, EnvironmentSettings, TableEnvironment
from pyflink.table.expressions import col
from pyflink.table.udf import udaf


class SumOfSquares(AggregateFunction):
    def create_accumulator(self):
        return [0]

    def accumulate(self, accumulator, value):
        accumulator[0] += value * value

    def retract(self, accumulator, value):
        accumulator[0] -= value * value

    def get_value(self, accumulator):
        return accumulator[0]


t_env = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
t_env.get_config().set("parallelism.default", "1")
squares = udaf(
    SumOfSquares(), result_type=DataTypes.BIGINT(), accumulator_type=DataTypes.ARRAY(DataTypes.BIGINT())
)

picks = t_env.from_elements(
    [("north", "pear", 1), ("north", "plum", 2), ("south", "pear", 5), ("north", "pear", 3)],
    ["orchard", "fruit", "baskets"],
)
per_fruit = picks.group_by(col("orchard"), col("fruit")).select(
    col("orchard"), col("baskets").sum.alias("baskets")
)

t_env.create_temporary_view("per_fruit", per_fruit)
t_env.create_temporary_function("squares", squares)

# How many updates come before the last one is not defined, so keep only the last.
final = {}
with t_env.execute_sql("SELECT orchard, squares(baskets) FROM per_fruit GROUP BY orchard").collect() as rows:
    for row in rows:
        final[row[0]] = row[1]
print(sorted(final.items()))
