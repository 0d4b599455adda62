"""Aggregates and over windows, under PyFlink's names."""

import pytest

from headrace.table import EnvironmentSettings, TableEnvironment
from headrace.table.expression import JsonOnNull
from headrace.table.expressions import (
    CURRENT_RANGE,
    UNBOUNDED_ROW,
    col,
    json_array_agg,
    json_object_agg,
    lag,
    lead,
    row_interval,
)
from headrace.table.window import Over
from headrace.util.exceptions import ValidationException

n, door, w = col("n"), col("door"), col("w")


@pytest.fixture
def doors():
    tables = TableEnvironment.create(EnvironmentSettings.in_batch_mode())
    return tables.from_elements([(1, "shed"), (2, "gate"), (6, None)], ["n", "door"])


def rows(table):
    with table.execute().collect() as found:
        return [tuple(row) for row in found]


@pytest.mark.parametrize(
    ("aggregate", "expected"),
    [
        (n.sum0, 9),
        (n.var_samp, 7),
        (n.stddev_pop, 2),
        (n.percentile(0.75), 4.0),
        (n.percentile([0.0, 1.0], frequency=n - 1), [2.0, 6.0]),
        (door.first_value, "shed"),
        (door.last_value, "gate"),
        (door.list_agg(), "shed,gate"),
        (door.list_agg(separator="/"), "shed/gate"),
        (door.array_agg, ["shed", "gate", None]),
        ((n % 2).collect, {0: 2, 1: 1}),
        (json_array_agg(JsonOnNull.NULL, door), '["shed","gate",null]'),
        (json_object_agg(JsonOnNull.ABSENT, n.cast("STRING"), door), '{"1":"shed","2":"gate"}'),
    ],
    ids=lambda _: "",
)
def test_aggregate(doors, aggregate, expected):
    assert rows(doors.select(aggregate)) == [(expected,)]


def test_over_windows(doors):
    near = Over.order_by(n).preceding(row_interval(0)).following(row_interval(1)).alias("w")
    table = doors.over_window(near).select(n.sum.over(w), lag(n).over(w), lead(n, 2, 0).over(w))
    assert rows(table) == [(3, None, 6), (8, 1, 0), (6, 2, 0)]


def test_edges_must_be_alike():
    with pytest.raises(ValidationException, match="must both count rows"):
        Over.order_by(n).preceding(UNBOUNDED_ROW).following(CURRENT_RANGE)
