"""Windows to group by, for Table.window: `Tumble.over(lit(10).minutes).on(col("ts")).alias("w")`."""

from __future__ import annotations

from dataclasses import dataclass

from headrace import _native
from headrace.table.expression import Expression, native, natives

__all__ = ["GroupWindow", "Over", "OverWindow", "Session", "Slide", "Tumble"]


@dataclass(frozen=True)
class GroupWindow:
    """The call that SQL has in GROUP BY, under an alias."""

    _definition: Expression


@dataclass(frozen=True)
class _WindowOnTime:
    _call: Expression

    def alias(self, alias: str) -> GroupWindow:
        return GroupWindow(self._call.alias(alias))


@dataclass(frozen=True)
class _WindowOfLength:
    _function: str
    _lengths: tuple[Expression, ...]

    def on(self, time_field: Expression) -> _WindowOnTime:
        """A time attribute, or in batch mode any timestamp."""
        arguments = [native(argument) for argument in (time_field, *self._lengths)]
        return _WindowOnTime(Expression(_native.Expression.call(self._function, arguments)))


class Tumble:
    @classmethod
    def over(cls, size: Expression) -> _WindowOfLength:
        return _WindowOfLength("TUMBLE", (size,))


@dataclass(frozen=True)
class Slide:
    _size: Expression

    @classmethod
    def over(cls, size: Expression) -> Slide:
        return cls(size)

    def every(self, slide: Expression) -> _WindowOfLength:
        return _WindowOfLength("HOP", (slide, self._size))


class Session:
    @classmethod
    def with_gap(cls, gap: Expression) -> _WindowOfLength:
        return _WindowOfLength("SESSION", (gap,))


class OverWindow:
    """For `Table.over_window`. Without edges it reaches from UNBOUNDED_RANGE to CURRENT_RANGE."""

    def __init__(self, window: _native.OverWindow) -> None:
        self._native = window

    def order_by(self, order_by: Expression) -> OverWindow:
        return OverWindow(self._native.order_by(native(order_by)))

    def preceding(self, preceding: Expression) -> OverWindow:
        """A `row_interval`, an interval of time, UNBOUNDED_ROW or UNBOUNDED_RANGE."""
        return OverWindow(self._native.preceding(native(preceding)))

    def following(self, following: Expression) -> OverWindow:
        return OverWindow(self._native.following(native(following)))

    def alias(self, alias: str) -> OverWindow:
        return OverWindow(self._native.alias(alias))


class Over:
    @classmethod
    def partition_by(cls, *partition_by: Expression) -> OverWindow:
        return OverWindow(_native.OverWindow.partition_by(natives(partition_by)))

    @classmethod
    def order_by(cls, order_by: Expression) -> OverWindow:
        return cls.partition_by().order_by(order_by)
