"""Describe a CSV source with a computed column and a print sink without writing DDL."""

import os
import tempfile

from pyflink.table import (
    DataTypes,
    EnvironmentSettings,
    FormatDescriptor,
    Schema,
    TableDescriptor,
    TableEnvironment,
)
from pyflink.table.expressions import col

path = os.path.join(tempfile.mkdtemp(), "basket.csv")
with open(path, "w") as f:
    f.write("flour|2|1.80\nyeast|many|0.45\nsalt|3|0.60\n")

t_env = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
t_env.get_config().set("parallelism.default", "1")

t_env.create_temporary_table(
    "basket",
    TableDescriptor.for_connector("filesystem")
    .schema(
        Schema.new_builder()
        .column("item", DataTypes.STRING())
        .column("qty", DataTypes.INT())
        .column("price", "DECIMAL(5, 2)")
        .column_by_expression("cost", "qty * price")
        .build()
    )
    .option("path", path)
    .format(
        FormatDescriptor.for_format("csv")
        .option("field-delimiter", "|")
        .option("ignore-parse-errors", "true")
        .build()
    )
    .build(),
)

t_env.from_path("basket").select(col("item"), col("qty"), col("cost")).execute_insert(
    TableDescriptor.for_connector("print").build()
).wait()
