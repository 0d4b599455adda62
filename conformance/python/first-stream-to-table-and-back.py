"""Turn a stream of words into a view, query it with SQL and print it as a stream again."""

from pyflink.common.typeinfo import Types
from pyflink.datastream import StreamExecutionEnvironment
from pyflink.table import StreamTableEnvironment

env = StreamExecutionEnvironment.get_execution_environment()
env.set_parallelism(1)
t_env = StreamTableEnvironment.create(env)

trees = env.from_collection(["Rowan", "alder", "Scots pine", "larch"], Types.STRING())

# A stream of plain values becomes a table with one column, f0.
t_env.create_temporary_view("Trees", t_env.from_data_stream(trees))
labels = t_env.sql_query("SELECT UPPER(f0) FROM Trees")

t_env.to_data_stream(labels).print()
env.execute()
