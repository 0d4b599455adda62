"""Convert tables to streams the older way, with to_append_stream and to_retract_stream."""

from pyflink.common import Types
from pyflink.datastream import StreamExecutionEnvironment
from pyflink.table import StreamTableEnvironment
from pyflink.table.expressions import col

env = StreamExecutionEnvironment.get_execution_environment()
env.set_parallelism(1)
t_env = StreamTableEnvironment.create(env)

votes = t_env.from_elements([("tea", 2), ("cocoa", 1), ("tea", 5)], ["drink", "votes"])
row_type = Types.ROW([Types.STRING(), Types.LONG()])

t_env.to_append_stream(votes.where(col("votes") > 1), row_type).print()
env.execute("append")

tally = votes.group_by(col("drink")).select(col("drink"), col("votes").sum)
t_env.to_retract_stream(tally, row_type).map(
    lambda change: f"{'add' if change[0] else 'retract'} {change[1][0]}={change[1][1]}",
    output_type=Types.STRING(),
).print()
env.execute("retract")
