"""Ship a module with add_python_file and import it inside a UDF."""

import os
import tempfile

from pyflink.table import DataTypes, EnvironmentSettings, TableEnvironment
from pyflink.table.expressions import col
from pyflink.table.udf import udf

module = os.path.join(tempfile.mkdtemp(), "postage.py")
with open(module, "w") as f:
    f.write(
        "BANDS = [(100, 'letter'), (2000, 'packet')]\n"
        "def band(grams):\n"
        "    return next((name for top, name in BANDS if grams <= top), 'parcel')\n"
    )

t_env = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
t_env.get_config().set("parallelism.default", "1")
t_env.add_python_file(module)


@udf(result_type=DataTypes.STRING())
def band(grams):
    import postage

    return postage.band(grams)


items = t_env.from_elements([("card", 20), ("book", 640), ("kettle", 2300)], ["item", "grams"])
items.select(col("item"), band(col("grams")).alias("band")).execute().print()
