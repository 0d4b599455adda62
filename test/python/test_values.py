"""Python's values on their way into the engine and back."""

import copy
import pickle
import time as clock
from collections import namedtuple
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import pytest

from headrace.common import Row, RowKind, Types
from headrace.table import DataTypes
from headrace.table.expressions import call_sql, col, lit
from headrace.util.exceptions import ValidationException

T = DataTypes
PAIR = T.ROW([T.FIELD("n", T.INT()), T.FIELD("tags", T.ARRAY(T.STRING()))])
SAMPLES = [
    (T.BOOLEAN(), True, False),
    (T.TINYINT(), -128, 127),
    (T.SMALLINT(), -32768, 32767),
    (T.INT(), -(2**31), 2**31 - 1),
    (T.BIGINT(), -(2**63), 2**63 - 1),
    (T.FLOAT(), 0.1, float("-inf")),
    (T.DOUBLE(), 5e-324, float("inf")),
    (T.DECIMAL(38, 2), Decimal("-" + "9" * 36 + ".99"), Decimal("1E+3")),
    (T.STRING(), "", "水\0🌊"),
    (T.BYTES(), bytearray(), bytearray(b"\0\xff")),
    (T.DATE(), date.min, date.max),
    (T.TIME(3), time.min, time(23, 59, 59, 999000)),
    (T.TIMESTAMP(6), datetime(1969, 12, 31, 23, 59, 59, 999999), datetime.max),
    (T.TIMESTAMP_LTZ(6), datetime(1969, 12, 31, 23, 59, 59, 1), datetime(2024, 2, 29, 6)),
    (T.INTERVAL(T.SECOND(3)), timedelta(milliseconds=-1), timedelta(days=400, seconds=1)),
    (T.INTERVAL(T.MONTH()), -1, 14),
    (T.ARRAY(T.ARRAY(T.INT())), [], [[1, None], None, []]),
    (T.MAP(T.STRING(), T.DATE()), {}, {"a": date(2024, 1, 1), "b": None}),
    (T.MULTISET(T.STRING()), {}, {"a": 2}),
    (PAIR, Row(None, None), Row(1, ["a"])),
]


def rows_of(table):
    with table.execute().collect() as rows:
        return [list(row) for row in rows]


def test_every_type_comes_back_as_it_went_in(tables):
    types, low, high = map(list, zip(*SAMPLES, strict=True))
    rows = [low, high, [None] * len(types)]
    table = tables.from_elements(rows, T.ROW([T.FIELD(f"c{i}", each) for i, each in enumerate(types)]))
    assert table.get_resolved_schema().get_column_data_types() == types
    assert rows_of(table) == rows


def test_literals(tables):
    values = [
        2**40,
        Decimal("1.50"),
        b"\1",
        date(2024, 5, 1),
        time(6, 0, 1, 5000),
        datetime(2024, 5, 1, 8, 0, 0, 7),
    ]
    values += [timedelta(hours=1), [1, None], {"k": 0.5}, Row(1, "a")]
    assert rows_of(tables.from_elements([(0,)]).select(*map(lit, values))) == [values]


def test_a_datetime_with_no_zone_is_in_the_zone_of_the_process(tables, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "Europe/Berlin")
        clock.tzset()
        tables.get_config().set_local_timezone("UTC")
        twice = datetime(2024, 10, 27, 2, 30)
        moments = [(twice,), (twice.replace(fold=1),), (datetime(2024, 1, 1, tzinfo=UTC),)]
        rows = rows_of(tables.from_elements(moments, ["t"]).select(col("t"), call_sql("HOUR(t)")))
    clock.tzset()
    assert [(t.hour, t.fold, hour) for t, hour in rows] == [(2, 0, 0), (2, 1, 1), (1, 0, 0)]


def test_rows_of_every_form(tables):
    class Plain:
        def __init__(self):
            self.b, self.a = "x", 1

    named = namedtuple("named", "a b")
    for rows in ([{"b": "x", "a": 1}], [named(1, "x")], [Row(a=1, b="x"), Row(b="x", a=1)], [Plain()]):
        table = tables.from_elements(rows)
        assert table.get_schema().get_field_names() == ["a", "b"]
        assert rows_of(table) == [[1, "x"]] * len(rows)
    assert rows_of(tables.from_elements([1, None], T.INT()).select(col("value"))) == [[1], [None]]
    assert rows_of(tables.from_elements([], PAIR)) == []


def test_a_long_list_keeps_its_order(env):
    pairs = [(n, str(n)) for n in range(100_000)]
    stream = env.from_collection(pairs, Types.TUPLE([Types.INT(), Types.STRING()]))
    assert list(stream.execute_and_collect()) == pairs


@pytest.mark.parametrize(
    ("rows", "schema", "fault", "words"),
    [
        ([(1,), ("two",)], ["id"], TypeError, "field 'id' holds values of several types: BIGINT, STRING"),
        ([(None,)], ["id"], ValueError, "field 'id' holds no value to take its type from"),
        ([(1,), (1, 2)], None, ValueError, "from 1 to 2 values"),
        ([], None, ValueError, "no rows"),
        ([1], None, TypeError, "not a int"),
        ([({1},)], None, TypeError, "holds a set"),
        ([(2**63,)], None, ValueError, "BIGINT, and cannot hold the int 9223372036854775808"),
        ([128], T.TINYINT(), ValueError, "cannot hold the int 128"),
        ([1e300], T.FLOAT(), ValueError, "FLOAT, and cannot hold the float"),
        (["abc"], T.VARCHAR(2), ValueError, "cannot hold the str 'abc'"),
        ([(1,)], ["a", "b"], ValueError, "2 names for rows of 1"),
        ([{"a": 1}], ["b"], ValueError, "are not the keys"),
        ([True], T.INT(), TypeError, "cannot hold the bool True"),
        ([(1, [2])], PAIR, TypeError, "each element of field 'tags' is STRING, and cannot hold the int 2"),
        ([(1,)], PAIR, ValueError, r"cannot hold the tuple \(1,\)"),
        ([None], T.INT().not_null(), ValidationException, "NULL"),
        ([Decimal("100")], T.DECIMAL(3, 1), ValidationException, "100"),
        ([Decimal("NaN")], T.DECIMAL(3, 1), ValidationException, "NaN"),
    ],
)
def test_values_that_do_not_fit(tables, rows, schema, fault, words):
    with pytest.raises(fault, match=rf"test_values\.py:\d+: error: .*{words}"):
        tables.from_elements(rows, schema)


def test_names_order_the_keys_of_dicts(tables):
    table = tables.from_elements([{"name": "n", "age": "3"}], ["name", "age"])
    assert [tuple(row) for row in table.execute().collect()] == [("n", "3")]


def test_row():
    row = Row.of_kind(RowKind.DELETE, id=1, inner=Row(name="a"))
    assert (row.id, row["id"], row[0], len(row), "id" in row) == (1, 1, 1, 2, True)
    assert row.as_dict(recursive=True) == {"id": 1, "inner": {"name": "a"}}
    assert pickle.loads(pickle.dumps(row)) == copy.deepcopy(row) == row != Row(id=1, inner=Row(name="a"))
    assert {Row(a=1, b=2), Row(b=2, a=1), Row("a", "b")(1, 2)} == {Row(a=1, b=2)}
    assert (repr(Row(a=1)), repr(Row(1, "a"))) == ("Row(a=1)", "<Row(1, 'a')>")


def test_a_variant_is_its_json_text(tables, capsys):
    tables.execute_sql("""SELECT ARRAY[PARSE_JSON('{"b": 1, "a": [2]}')] AS v""").print()
    assert '[{"a":[2],"b":1}]' in capsys.readouterr().out
