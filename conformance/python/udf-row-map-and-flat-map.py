"""Pass whole rows to Python functions with Table.map and Table.flat_map."""

import json

from pyflink.common import Row
from pyflink.table import EnvironmentSettings, TableEnvironment
from pyflink.table.udf import udf, udtf

t_env = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
t_env.get_config().set("parallelism.default", "1")


@udf(result_type="ROW<shelf STRING, copies INT>")
def unpack(row):
    payload = json.loads(row.payload)
    return Row(f"{payload['room']}-{row.id}", payload.get("copies", 1))


@udtf(result_types=["STRING", "INT"])
def one_per_copy(row):
    for copy in range(row[1]):
        yield row[0], copy + 1


events = t_env.from_elements(
    [(1, '{"room": "maps", "copies": 2}'), (2, '{"room": "music"}'), (3, '{"room": "law", "copies": 0}')],
    ["id", "payload"],
)
events.map(unpack).flat_map(one_per_copy).alias("shelf", "copy").execute().print()
