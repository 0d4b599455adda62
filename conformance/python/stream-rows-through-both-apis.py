"""Map a stream of named rows in Python, filter it in SQL and map the result in Python again."""

from pyflink.common import Row, Types
from pyflink.datastream import StreamExecutionEnvironment
from pyflink.table import StreamTableEnvironment

env = StreamExecutionEnvironment.get_execution_environment()
env.set_parallelism(1)
t_env = StreamTableEnvironment.create(env)


def parse(line):
    city, crates = line.split(";")
    return Row(city, int(crates))


lines = env.from_collection(["杭州;12", "Tromsø;3", "Porto;40", "Lyon;9"], Types.STRING())
loads = lines.map(parse, output_type=Types.ROW_NAMED(["city", "crates"], [Types.STRING(), Types.INT()]))
t_env.create_temporary_view("loads", t_env.from_data_stream(loads))

big = t_env.sql_query("SELECT city, crates * 24 AS bottles FROM loads WHERE crates > 5")
t_env.to_data_stream(big).map(
    lambda row: f"{row.city} gets {row['bottles']} bottles", output_type=Types.STRING()
).print()
env.execute("deliveries")
