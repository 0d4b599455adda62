"""Read rows that carry their own kinds as a table and keep a total over them."""

from pyflink.common import Row, RowKind, Types
from pyflink.datastream import StreamExecutionEnvironment
from pyflink.table import ChangelogMode, Schema, StreamTableEnvironment

env = StreamExecutionEnvironment.get_execution_environment()
env.set_parallelism(1)
t_env = StreamTableEnvironment.create(env)
row_type = Types.ROW([Types.STRING(), Types.INT()])

changes = env.from_collection(
    [
        Row.of_kind(RowKind.INSERT, "bolts", 50),
        Row.of_kind(RowKind.INSERT, "nuts", 20),
        Row.of_kind(RowKind.UPDATE_BEFORE, "bolts", 50),
        Row.of_kind(RowKind.UPDATE_AFTER, "bolts", 35),
        Row.of_kind(RowKind.DELETE, "nuts", 20),
    ],
    row_type,
)
t_env.create_temporary_view("stock", t_env.from_changelog_stream(changes))
t_env.execute_sql("SELECT SUM(f1) AS pieces FROM stock").print()

upserts = env.from_collection(
    [
        Row.of_kind(RowKind.INSERT, "bolts", 50),
        Row.of_kind(RowKind.UPDATE_AFTER, "bolts", 35),
    ],
    row_type,
)
keyed = t_env.from_changelog_stream(
    upserts, Schema.new_builder().primary_key("f0").build(), ChangelogMode.upsert()
)
t_env.create_temporary_view("latest", keyed)
t_env.execute_sql("SELECT SUM(f1) AS pieces FROM latest").print()
