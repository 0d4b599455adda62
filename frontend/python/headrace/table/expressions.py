"""The functions that make expressions: those below, and one for each built-in function of SQL."""

from __future__ import annotations

from typing import TYPE_CHECKING

from headrace import _native, _unbuilt
from headrace.table._functions import *  # noqa: F403
from headrace.table.expression import Expression, native
from headrace.table.types import DataType, native_type

# Only PyFlink's own, so that `import *` hides neither Python's `sum` nor a name of the program.
# ruff: noqa: F405
__all__ = [
    "CURRENT_RANGE",
    "CURRENT_ROW",
    "UNBOUNDED_RANGE",
    "UNBOUNDED_ROW",
    "and_",
    "array",
    "atan2",
    "call",
    "call_sql",
    "coalesce",
    "col",
    "concat",
    "concat_ws",
    "convert_tz",
    "current_database",
    "current_date",
    "current_time",
    "current_timestamp",
    "current_watermark",
    "date_format",
    "e",
    "from_unixtime",
    "if_then_else",
    "json",
    "json_array",
    "json_array_agg",
    "json_object",
    "json_object_agg",
    "json_string",
    "lag",
    "lead",
    "lit",
    "local_time",
    "local_timestamp",
    "log",
    "map_",
    "negative",
    "not_",
    "null_of",
    "object_of",
    "or_",
    "pi",
    "rand",
    "rand_integer",
    "row",
    "row_interval",
    "temporal_overlaps",
    "timestamp_diff",
    "to_date",
    "to_timestamp",
    "to_timestamp_ltz",
    "unix_timestamp",
    "uuid",
]


def col(name: str) -> Expression:
    """A column, by its exact name. "*" is all of them."""
    return Expression(_native.Expression.column(name), name)


def with_all_columns() -> Expression:
    return col("*")


def lit(v: object, data_type: DataType | str | None = None) -> Expression:
    """Without a type, an int is an INT where it fits, a float a DOUBLE and a str a CHAR of its length."""
    if data_type is None:
        return Expression(native(v))
    return Expression(_native.Expression.literal(v, native_type(data_type), True))


def null_of(data_type: DataType | str) -> Expression:
    return lit(None, data_type)


def call(f: str, *args: object) -> Expression:
    """A function by its name in SQL."""
    return Expression._call(f, *args)


def object_of(class_name: str, *args: object) -> Expression:
    """A STRUCTURED value. Each field's name is followed by its value."""
    return call("OBJECT_OF", class_name, *args)


def call_sql(sql_expression: str) -> Expression:
    return Expression(_native.Expression.sql(sql_expression))


def current_watermark(rowtime_attribute: Expression) -> Expression:
    return call("CURRENT_WATERMARK", rowtime_attribute)


# These two take their arguments in the opposite order to SQL's.


def log(v: object, base: object = None) -> Expression:
    return call("LOG", v) if base is None else call("LOG", base, v)


def rand_integer(bound: object, seed: object = None) -> Expression:
    return call("RAND_INTEGER", bound) if seed is None else call("RAND_INTEGER", seed, bound)


def row_interval(rows: int) -> Expression:
    """An edge of an `Over` window, as are the constants below."""
    return lit(rows, "BIGINT")


UNBOUNDED_ROW = Expression(_native.Expression.keyword("UNBOUNDED_ROW"))
UNBOUNDED_RANGE = Expression(_native.Expression.keyword("UNBOUNDED_RANGE"))
CURRENT_ROW = Expression(_native.Expression.keyword("CURRENT_ROW"))
CURRENT_RANGE = Expression(_native.Expression.keyword("CURRENT_RANGE"))


def lag(expr: object, offset: object = 1, default: object = None) -> Expression:
    return call("LAG", expr, offset, default)


def lead(expr: object, offset: object = 1, default: object = None) -> Expression:
    return call("LEAD", expr, offset, default)


if not TYPE_CHECKING:
    __getattr__ = _unbuilt.names(
        __name__,
        """
        range_ source_watermark with_columns
        without_columns""",
    )
