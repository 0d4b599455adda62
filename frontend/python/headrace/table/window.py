"""Windows to group by, for Table.window: `Tumble.over(lit(10).minutes).on(col("ts")).alias("w")`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from headrace import _native, _unbuilt
from headrace.table.expression import Expression, native

__all__ = ["GroupWindow", "Session", "Slide", "Tumble"]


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


if not TYPE_CHECKING:
    __getattr__ = _unbuilt.names(__name__, "Over OverWindow")
