"""A Python list becomes a table, is upper-cased in SQL and is printed as a stream.

./dev python examples/upper_case.py
"""

from headrace.common import Types
from headrace.datastream import StreamExecutionEnvironment
from headrace.table import StreamTableEnvironment

env = StreamExecutionEnvironment.get_execution_environment()
t_env = StreamTableEnvironment.create(env)

rivers = env.from_collection(["Avon", "Dordogne", "Mørrumsån"], Types.STRING())

# A stream of plain values becomes a table with one column, f0.
t_env.create_temporary_view("rivers", t_env.from_data_stream(rivers))
names = t_env.sql_query("SELECT UPPER(f0) FROM rivers")

t_env.to_data_stream(names).print()
env.execute()
