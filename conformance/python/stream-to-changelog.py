"""Print the changelog of an aggregate, first with retractions and then as upserts."""

from pyflink.common import Row, Types
from pyflink.datastream import StreamExecutionEnvironment
from pyflink.table import ChangelogMode, Schema, StreamTableEnvironment

env = StreamExecutionEnvironment.get_execution_environment()
env.set_parallelism(1)
t_env = StreamTableEnvironment.create(env)

goals = env.from_collection(
    [Row("otters", 2), Row("herons", 1), Row("otters", 3)], Types.ROW([Types.STRING(), Types.INT()])
)
t_env.create_temporary_view("goals", t_env.from_data_stream(goals).alias("team", "scored"))
league = t_env.sql_query("SELECT team, SUM(scored) AS total FROM goals GROUP BY team")

t_env.to_changelog_stream(league).print("retract")
env.execute()

t_env.to_changelog_stream(league, Schema.new_builder().build(), ChangelogMode.upsert()).print("upsert")
env.execute()
