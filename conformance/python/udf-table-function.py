"""Split a recipe into rows with a table function, from the Table API and from SQL."""

from pyflink.table import DataTypes, EnvironmentSettings, TableEnvironment
from pyflink.table.expressions import col
from pyflink.table.udf import udtf

t_env = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
t_env.get_config().set("parallelism.default", "1")


@udtf(result_types=[DataTypes.INT(), DataTypes.STRING()])
def steps(method):
    for number, step in enumerate(method.split(), start=1):
        yield number, step


recipes = t_env.from_elements(
    [("loaf", "mix knead bake"), ("apple", ""), ("tea", "steep")], ["dish", "recipe"]
)

recipes.join_lateral(steps(col("recipe")).alias("n", "step")).select(
    col("dish"), col("n"), col("step")
).execute().print()

t_env.create_temporary_view("recipes", recipes)
t_env.create_temporary_system_function("steps", steps)
t_env.execute_sql("""
    SELECT dish, n, step FROM recipes LEFT JOIN LATERAL TABLE(steps(recipe)) AS s(n, step) ON TRUE
""").print()
