"""Build tables from Python values with inferred and declared types, and print their schemas."""

import datetime
from decimal import Decimal

from pyflink.common import Row
from pyflink.table import DataTypes, EnvironmentSettings, TableEnvironment

t_env = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
t_env.get_config().set("parallelism.default", "1")

t_env.from_elements([(1, "a", 2.5, True)]).print_schema()
t_env.from_elements([Row(part="cog", teeth=24)]).print_schema()
t_env.from_elements(
    [(Decimal("1.5"), datetime.date(2024, 5, 1), datetime.datetime(2024, 5, 1, 8), [1], {"k": 1.0})],
    ["cost", "due", "seen", "sizes", "extra"],
).print_schema()

schema = DataTypes.ROW(
    [
        DataTypes.FIELD("id", DataTypes.INT()),
        DataTypes.FIELD("cost", DataTypes.DECIMAL(6, 2)),
        DataTypes.FIELD("due", DataTypes.DATE()),
        DataTypes.FIELD("seen", DataTypes.TIMESTAMP(3)),
        DataTypes.FIELD("tags", DataTypes.ARRAY(DataTypes.STRING())),
        DataTypes.FIELD("stock", DataTypes.MAP(DataTypes.STRING(), DataTypes.INT())),
    ]
)
parts = t_env.from_elements(
    [
        (
            1,
            Decimal("19.90"),
            datetime.date(2024, 5, 1),
            datetime.datetime(2024, 4, 2, 8, 15, 0, 120000),
            ["brass", "small"],
            {"shed": 4},
        ),
        (2, None, None, None, [], None),
    ],
    schema,
)
parts.print_schema()
parts.execute().print()
