"""The SQL types of Python's values, by PyFlink's rules."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from headrace._unbuilt import located
from headrace.common.types import Row
from headrace.table.types import DataType, DataTypes, RowField, RowType

# A subclass comes before its base.
_KINDS: dict[type | tuple[type, ...], str] = {
    bool: "BOOLEAN",
    int: "BIGINT",
    float: "DOUBLE",
    str: "STRING",
    (bytes, bytearray): "BYTES",
    Decimal: "DECIMAL",
    datetime: "TIMESTAMP_LTZ",
    date: "DATE",
    time: "TIME",
    timedelta: "INTERVAL",
    list: "ARRAY",
    dict: "MAP",
    (tuple, Row): "ROW",
}


def _kind(of: type, subject: str) -> str:
    for classes, kind in _KINDS.items():
        if issubclass(of, classes):
            return kind
    raise TypeError(located(f"{subject} holds a {of.__name__}, which has no SQL type"))


def common_type(values: Iterable[Any], subject: str) -> DataType:
    present = [value for value in values if value is not None]
    match sorted({_kind(of, subject) for of in set(map(type, present))}):
        case []:
            raise ValueError(located(f"{subject} holds no value to take its type from; declare the type"))
        case ["ARRAY"]:
            return DataTypes.ARRAY(common_type((item for items in present for item in items), subject))
        case ["MAP"]:
            keys = common_type((key for entries in present for key in entries), subject)
            items = common_type((item for entries in present for item in entries.values()), subject)
            return DataTypes.MAP(keys.not_null(), items)
        case ["ROW"]:
            return row_type(present)
        case ["DECIMAL"]:
            return DataTypes.DECIMAL(38, 18)
        case ["INTERVAL"]:
            return DataTypes.INTERVAL(DataTypes.SECOND())
        case [kind]:
            plain: DataType = getattr(DataTypes, kind)()
            return plain
        case kinds:
            raise TypeError(located(f"{subject} holds values of several types: {', '.join(kinds)}"))


def as_record(row: Any) -> Any:
    """Any other object with attributes stands for the dict of them."""
    return row if isinstance(row, tuple | list | dict | Row) else getattr(row, "__dict__", row)


def row_type(rows: Sequence[Any], names: Sequence[str] = ()) -> RowType:
    """Of tuples, lists, Rows or dicts. Fields that have no name take `names`, and then _1, _2 by position."""
    if not rows:
        raise ValueError(located("there are no rows to take the columns from; declare a DataTypes.ROW"))
    for of in set(map(type, rows)):
        if not issubclass(of, tuple | list | dict | Row):
            raise TypeError(located(f"a row is a tuple, a list, a dict or a Row, not a {of.__name__}"))

    first = rows[0]
    if any(isinstance(row, dict) != isinstance(first, dict) for row in rows):
        raise TypeError(located("some of the rows are dicts, and some are not"))
    if isinstance(first, dict):
        keys = list(dict.fromkeys(key for row in rows for key in sorted(row)))
        if names and set(names) != set(keys):
            raise ValueError(located(f"the names {list(names)} are not the keys of the rows, {keys}"))
        names = names or keys
        values = [[row.get(name) for name in names] for row in rows]
    else:
        if len(lengths := set(map(len, rows))) > 1:
            raise ValueError(located(f"the rows have from {min(lengths)} to {max(lengths)} values"))
        if len(names) > len(first):
            raise ValueError(located(f"there are {len(names)} names for rows of {len(first)} values"))
        given = getattr(first, "_fields", names)[: len(first)]
        names = [*given, *(f"_{position + 1}" for position in range(len(given), len(first)))]
        values = [row._in_order_of(names) if isinstance(row, Row) else row for row in rows]
    return RowType(
        [
            RowField(name, common_type([row[position] for row in values], f"field '{name}'"))
            for position, name in enumerate(names)
        ]
    )
