"""Collect a streaming aggregate and rebuild its final result from the row kinds."""

from pyflink.common import RowKind
from pyflink.table import EnvironmentSettings, TableEnvironment
from pyflink.table.expressions import col

t_env = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
t_env.get_config().set("parallelism.default", "1")

sales = t_env.from_elements([("rye", 4), ("oat", 2), ("rye", 3), ("oat", 9), ("rye", 6)], ["grain", "sacks"])
totals = (
    sales.group_by(col("grain"))
    .select(col("grain"), col("sacks").sum.alias("total"), col("sacks").max.alias("largest"))
    .where(col("total") < 12)
)

latest = {}
with totals.execute().collect() as rows:
    for row in rows:
        kind = row.get_row_kind()
        print(kind, kind.name, row, list(row))
        if kind in (RowKind.INSERT, RowKind.UPDATE_AFTER):
            latest[row[0]] = row[1]
        else:
            del latest[row[0]]
print(latest)
