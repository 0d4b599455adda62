"""Configure the stream environment first, then use the Table API on top of it."""

from pyflink.common.typeinfo import Types
from pyflink.datastream import StreamExecutionEnvironment
from pyflink.datastream.checkpointing_mode import CheckpointingMode
from pyflink.table import StreamTableEnvironment

env = StreamExecutionEnvironment.get_execution_environment()
env.set_parallelism(1)
env.set_max_parallelism(256)
checkpoints = env.get_checkpoint_config()
checkpoints.set_checkpointing_mode(CheckpointingMode.EXACTLY_ONCE)
print("checkpointing on:", checkpoints.is_checkpointing_enabled())
env.enable_checkpointing(5000)

t_env = StreamTableEnvironment.create(env)
t_env.get_config().set_local_timezone("Europe/Berlin")

print("parallelism:", env.get_parallelism(), "of at most", env.get_max_parallelism())
print("checkpointing on:", checkpoints.is_checkpointing_enabled())
print("mode:", checkpoints.get_checkpointing_mode())
print("interval:", checkpoints.get_checkpoint_interval())
print("zone:", t_env.get_config().get_local_timezone())

# One instant in winter, and one on each side of the spring clock change.
millis = env.from_collection([1705320000000, 1711846799000, 1711846800000], Types.LONG())
t_env.create_temporary_view("ticks", t_env.from_data_stream(millis))
local = t_env.sql_query("SELECT f0, CAST(TO_TIMESTAMP_LTZ(f0, 3) AS STRING) AS wall FROM ticks")
with t_env.to_data_stream(local).execute_and_collect() as rows:
    for row in rows:
        print(row[0], row[1])
