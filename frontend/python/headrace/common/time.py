from __future__ import annotations

from typing import TYPE_CHECKING, Self

from headrace import _unbuilt

__all__ = ["Duration", "Time"]


class _Span:
    def __init__(self, milliseconds: int) -> None:
        self._millis = milliseconds

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Span) and self._millis == other._millis

    def __hash__(self) -> int:
        return hash(self._millis)

    def __str__(self) -> str:
        return f"{self._millis} ms"


class Duration(_Span):
    @classmethod
    def of_millis(cls, millis: int) -> Self:
        return cls(millis)

    @classmethod
    def of_nanos(cls, nanos: int) -> Self:
        return cls(nanos // 1_000_000)

    @classmethod
    def of_seconds(cls, seconds: int) -> Self:
        return cls(seconds * 1000)

    @classmethod
    def of_minutes(cls, minutes: int) -> Self:
        return cls.of_seconds(minutes * 60)

    @classmethod
    def of_hours(cls, hours: int) -> Self:
        return cls.of_minutes(hours * 60)

    @classmethod
    def of_days(cls, days: int) -> Self:
        return cls.of_hours(days * 24)


class Time(_Span):
    def to_milliseconds(self) -> int:
        return self._millis

    @classmethod
    def milliseconds(cls, milliseconds: int) -> Self:
        return cls(milliseconds)

    @classmethod
    def seconds(cls, seconds: int) -> Self:
        return cls(seconds * 1000)

    @classmethod
    def minutes(cls, minutes: int) -> Self:
        return cls.seconds(minutes * 60)

    @classmethod
    def hours(cls, hours: int) -> Self:
        return cls.minutes(hours * 60)

    @classmethod
    def days(cls, days: int) -> Self:
        return cls.hours(days * 24)


if not TYPE_CHECKING:
    __getattr__ = _unbuilt.names(__name__, "Instant")
