"""Load a DataFrame, aggregate it as a table and take the result back as a DataFrame."""

import pandas as pd

from pyflink.table import EnvironmentSettings, TableEnvironment
from pyflink.table.expressions import col

t_env = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
t_env.get_config().set("parallelism.default", "1")

frame = pd.DataFrame(
    {
        "gauge": pd.Series(["upper", "lower", "upper", "lower", "weir"], dtype=object),
        "level": [1.5, 0.75, 2.0, 1.25, 3.0],
        "visits": [1, 2, 3, 4, 5],
    }
)
readings = t_env.from_pandas(frame)
print(readings.get_resolved_schema().get_column_names())

high = readings.where(col("level") > 1.3).to_pandas()
print(high.to_csv(index=False), end="")

# An updating result arrives in the DataFrame as its final rows only.
summary = (
    readings.group_by(col("gauge"))
    .select(col("gauge"), col("level").avg.alias("mean"), col("visits").sum.alias("visits"))
    .to_pandas()
)
print(summary.sort_values("gauge").to_dict("records"))
print(summary.shape, summary["mean"].dtype, summary["visits"].dtype)
