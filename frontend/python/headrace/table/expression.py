from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable
from datetime import datetime, time
from enum import Enum
from typing import Any

from headrace import _native, _unbuilt
from headrace.common.types import Row
from headrace.table._inference import common_type
from headrace.table._methods import BuiltInMethods
from headrace.table.types import DataType, DataTypes, native_type

__all__ = [
    "Expression",
    "JsonExistsOnError",
    "JsonOnNull",
    "JsonQueryOnEmptyOrError",
    "JsonQueryWrapper",
    "JsonType",
    "JsonValueOnEmptyOrError",
    "TimeIntervalUnit",
    "TimePointUnit",
]


class Keyword(Enum):
    """A word that a function takes in place of a value."""


class TimeIntervalUnit(Keyword):
    YEAR, QUARTER, MONTH, WEEK, DAY, HOUR, MINUTE, SECOND = range(8)


class TimePointUnit(Keyword):
    YEAR, QUARTER, MONTH, WEEK, DAY, HOUR, MINUTE, SECOND, MILLISECOND, MICROSECOND = range(10)


class JsonType(Keyword):
    VALUE, SCALAR, ARRAY, OBJECT = range(4)


class JsonExistsOnError(Keyword):
    TRUE, FALSE, UNKNOWN, ERROR = range(4)


class JsonValueOnEmptyOrError(Keyword):
    NULL, ERROR, DEFAULT = range(3)


class JsonQueryWrapper(Keyword):
    WITHOUT_ARRAY, CONDITIONAL_ARRAY, UNCONDITIONAL_ARRAY = range(3)


class JsonQueryOnEmptyOrError(Keyword):
    NULL, EMPTY_ARRAY, EMPTY_OBJECT, ERROR = range(4)


class JsonOnNull(Keyword):
    NULL, ABSENT = range(2)


def _operator(name: str) -> Callable[[Expression, object], Expression]:
    return lambda left, right: Expression._call(name, left, right)


def _reflected(name: str) -> Callable[[Expression, object], Expression]:
    return lambda right, left: Expression._call(name, left, right)


@_unbuilt.methods("as_argument")
class Expression(BuiltInMethods):
    """Names and types are checked when an operation of a Table takes it. A plain value that stands for an
    expression is a literal."""

    def __init__(self, native: _native.Expression, column: str | None = None) -> None:
        self._native = native
        self._column = column  # the name, if this is just a column

    def __class_getitem__(cls, _: object) -> type[Expression]:
        return cls

    @staticmethod
    def _call(name: str, *operands: object) -> Expression:
        return Expression(_native.Expression.call(name, natives(operands)))

    def _invoke(self, engine_name: str, operands: list[object]) -> Expression:
        return Expression(self._native.invoke(engine_name, natives(operands)))

    def alias(self, name: str, *extra_names: str) -> Expression:
        if extra_names:
            _unbuilt.refuse("Expression.alias with several names")
        return Expression(self._native.alias(name))

    def cast(self, data_type: DataType | str) -> Expression:
        return Expression(self._native.cast(native_type(data_type)))

    def try_cast(self, data_type: DataType | str) -> Expression:
        """NULL where `cast` would fail."""
        return Expression(self._native.try_cast(native_type(data_type)))

    @property
    def distinct(self) -> Expression:
        """Of an aggregate: `col("id").count.distinct`."""
        return Expression(self._native.distinct())

    def over(self, alias: Expression) -> Expression:
        """Of an aggregate or a window function: `col("n").sum.over(col("w"))`. See `Table.over_window`."""
        return Expression(self._native.over(native(alias)))

    @property
    def asc(self) -> Expression:
        """Of a key of `order_by`."""
        return Expression(self._native.asc())

    @property
    def desc(self) -> Expression:
        return Expression(self._native.desc())

    def in_(self, first_element_or_table: object, *remaining_elements: object) -> Expression:
        """Whether the value is among these, or in a Table of one column."""
        rows = getattr(first_element_or_table, "_native", None)
        if isinstance(rows, _native.Table) and not remaining_elements:
            return Expression(self._native.in_table(rows))
        return self._invoke("in", [first_element_or_table, *remaining_elements])

    def get(self, name_or_index: str | int) -> Expression:
        """A field of a ROW. An attribute that is no method is one too."""
        if isinstance(name_or_index, int):
            field = self[name_or_index + 1]
            return field.alias(f"{self._column}$_{name_or_index}") if self._column else field
        return Expression(self._native.get(name_or_index))

    def object_update(self, *args: object) -> Expression:
        """A STRUCTURED value with some fields replaced. Each name is followed by its value."""
        return Expression._call("OBJECT_UPDATE", self, *args)

    def json_value(
        self,
        path: str,
        returning_type: DataType | str = "STRING",
        on_empty: JsonValueOnEmptyOrError = JsonValueOnEmptyOrError.NULL,
        default_on_empty: object = None,
        on_error: JsonValueOnEmptyOrError = JsonValueOnEmptyOrError.NULL,
        default_on_error: object = None,
    ) -> Expression:
        returning = Expression(
            _native.Expression.literal(None, native_type(returning_type).with_nullable(True), True)
        )
        return self._invoke(
            "jsonValue", [path, returning, on_empty, default_on_empty, on_error, default_on_error]
        )

    def json_query(
        self,
        path: str,
        wrapping_behavior: JsonQueryWrapper = JsonQueryWrapper.WITHOUT_ARRAY,
        on_empty: JsonQueryOnEmptyOrError = JsonQueryOnEmptyOrError.NULL,
        on_error: JsonQueryOnEmptyOrError = JsonQueryOnEmptyOrError.NULL,
    ) -> Expression:
        wrapper = Expression(_native.Expression.keyword(wrapping_behavior.name.removesuffix("_ARRAY")))
        return self._invoke("jsonQuery", [path, wrapper, on_empty, on_error])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") and not name[1:].isdigit():
            raise AttributeError(name)
        return self.get(name)

    def __getitem__(self, index: object) -> Expression:
        return self._invoke("at", [index])

    __iter__ = None  # or Python would make an endless one of __getitem__

    def __bool__(self) -> bool:
        warnings.warn("an Expression is always true; write &, | and ~ for and, or and not", stacklevel=2)
        return True

    __add__, __radd__ = _operator("+"), _reflected("+")
    __sub__, __rsub__ = _operator("-"), _reflected("-")
    __mul__, __rmul__ = _operator("*"), _reflected("*")
    __truediv__, __rtruediv__ = _operator("/"), _reflected("/")
    __mod__, __rmod__ = _operator("%"), _reflected("%")
    __pow__, __rpow__ = _operator("POWER"), _reflected("POWER")
    __and__, __rand__ = _operator("AND"), _reflected("AND")
    __or__, __ror__ = _operator("OR"), _reflected("OR")
    __lt__, __le__ = _operator("<"), _operator("<=")
    __gt__, __ge__ = _operator(">"), _operator(">=")

    def __eq__(self, other: object) -> Expression:  # type: ignore[override]
        return self._call("=", self, other)

    def __ne__(self, other: object) -> Expression:  # type: ignore[override]
        return self._call("<>", self, other)

    def __neg__(self) -> Expression:
        return self._call("-", self)

    def __abs__(self) -> Expression:
        return self._call("ABS", self)

    def __invert__(self) -> Expression:
        """IS NOT TRUE, as in PyFlink: unlike NOT, it makes TRUE of NULL."""
        return self._invoke("isNotTrue", [])


def native(value: Any) -> _native.Expression:
    match value:
        case Expression():
            return value._native
        case Keyword():
            return _native.Expression.keyword(value.name)
        case list():
            return Expression._call("array", *value)._native
        case dict():
            return Expression._call("map", *(part for entry in value.items() for part in entry))._native
        case tuple() | Row():
            return Expression._call("row", *value)._native
    return _native.Expression.literal(value, _literal_type(value)._native, False)


def natives(values: Iterable[object]) -> list[_native.Expression]:
    return [native(value) for value in values]


def _literal_type(value: object) -> DataType:
    """Says which kind of literal to make. Its precision comes from the value."""
    match value:
        case None:
            return DataTypes.NULL()
        case int() if not isinstance(value, bool) and -(2**31) <= value < 2**31:
            return DataTypes.INT()
        case datetime(tzinfo=None):
            return DataTypes.TIMESTAMP()
        case time():
            return DataTypes.TIME(3)
    return common_type([value], "a literal")
