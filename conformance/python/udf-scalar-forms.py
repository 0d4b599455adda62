"""Define scalar functions as a lambda, a decorated function and a class, and call them both ways."""

from pyflink.table import DataTypes, EnvironmentSettings, ScalarFunction, TableEnvironment
from pyflink.table.expressions import call, col
from pyflink.table.udf import udf

t_env = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
t_env.get_config().set("parallelism.default", "1")
t_env.get_config().set("pipeline.global-job-parameters", "unit:kg")

net = udf(lambda gross, tare: None if gross is None else gross - tare, result_type=DataTypes.BIGINT())


@udf(result_type="BOOLEAN")
def is_grain(load):
    return load in {"wheat", "spelt"}


class Label(ScalarFunction):
    def open(self, function_context):
        self.unit = function_context.get_job_parameter("unit", "lb")

    def eval(self, weight):
        return "not weighed" if weight is None else f"{weight} {self.unit}"


t_env.create_temporary_system_function("label", udf(Label(), result_type=DataTypes.STRING()))
t_env.create_temporary_function("net", net)

carts = t_env.from_elements(
    [("wheat", 950, 200), ("straw", 400, 200), ("spelt", None, 180)], ["cargo", "gross", "tare"]
)
carts.where(is_grain(col("cargo"))).select(
    col("cargo"), call("label", net(col("gross"), col("tare"))).alias("weight")
).execute().print()

t_env.create_temporary_view("carts", carts)
t_env.execute_sql("SELECT cargo, label(net(gross, tare) + 1) FROM carts WHERE net(gross, tare) < 500").print()
