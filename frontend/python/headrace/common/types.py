from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import Any

__all__ = ["Row", "RowKind"]


class RowKind(Enum):
    """What a row of a changelog does to its table."""

    INSERT = 0
    UPDATE_BEFORE = 1
    UPDATE_AFTER = 2
    DELETE = 3

    def __str__(self) -> str:
        return ("+I", "-U", "+U", "-D")[self.value]


_KINDS = tuple(RowKind)


class Row:
    """Values by position, `Row(1, "a")`, or by name, `Row(id=1, name="a")`.

    A row of names makes named rows: `Row("id", "name")(1, "a")`.
    """

    __slots__ = ("_kind", "_names", "_values")

    def __init__(self, *values: Any, **named: Any) -> None:
        if values and named:
            raise ValueError("a Row takes its values by position or by name, not both")
        self._values = list(values or named.values())
        self._names: list[str] | None = list(named) or None
        self._kind = 0

    @staticmethod
    def _of(values: list[Any], kind: int, names: list[str] | None = None) -> Row:
        row = object.__new__(Row)
        row._values, row._kind, row._names = values, kind, names
        return row

    @staticmethod
    def of_kind(row_kind: RowKind, *values: Any, **named: Any) -> Row:
        row = Row(*values, **named)
        row.set_row_kind(row_kind)
        return row

    def get_row_kind(self) -> RowKind:
        return _KINDS[self._kind]

    def set_row_kind(self, row_kind: RowKind) -> None:
        self._kind = row_kind.value

    @property
    def _fields(self) -> list[str]:
        """As a named tuple has them."""
        if self._names is None:
            raise AttributeError("_fields")
        return self._names

    def set_field_names(self, field_names: Sequence[str]) -> None:
        self._names = list(field_names)

    def get_fields_by_names(self, names: Sequence[str]) -> list[Any]:
        return self._values if self._names is None else [self[name] for name in names]

    def _in_order_of(self, names: list[str]) -> list[Any]:
        """By name where the names are these, and else by position."""
        if self._names is None or self._names == names or set(self._names) != set(names):
            return self._values
        return self.get_fields_by_names(names)

    def as_dict(self, recursive: bool = False) -> dict[str, Any]:
        if self._names is None:
            raise TypeError("the row's fields have no names")
        return dict(zip(self._names, map(_plain, self) if recursive else self, strict=False))

    def _position(self, key: int | slice | str) -> Any:
        if not isinstance(key, str):
            return key
        if self._names is None or key not in self._names:
            raise ValueError(f"{self!r} has no field {key!r}")
        return self._names.index(key)

    def __getitem__(self, key: int | slice | str) -> Any:
        return self._values[self._position(key)]

    def __setitem__(self, key: int | slice | str, value: Any) -> None:
        self._values[self._position(key)] = value

    def __getattr__(self, name: str) -> Any:
        if name in Row.__slots__ or self._names is None or name not in self._names:
            raise AttributeError(name)
        return self[name]

    def __call__(self, *values: Any) -> Row:
        if len(values) > len(self):
            raise ValueError(f"{len(values)} values for the {len(self)} names of {self!r}")
        return Row._of(list(values), self._kind, list(self._values))

    def __contains__(self, item: object) -> bool:
        return item in (self._values if self._names is None else self._names)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Row) and self._kind == other._kind and self._content() == other._content()

    def _content(self) -> object:
        return self._values if self._names is None else self.as_dict()

    def __hash__(self) -> int:
        return hash(tuple(self) if self._names is None else frozenset(self.as_dict().items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Row._of, (list(self._values), self._kind, self._names)

    def __repr__(self) -> str:
        if self._names is None:
            return f"<Row({', '.join(map(repr, self))})>"
        fields = zip(self._names, self, strict=False)
        return f"Row({', '.join(f'{name}={value!r}' for name, value in fields)})"


def _plain(value: Any) -> Any:
    if isinstance(value, Row):
        return value.as_dict(recursive=True)
    if isinstance(value, list):
        return [_plain(element) for element in value]
    if isinstance(value, dict):
        return {key: _plain(element) for key, element in value.items()}
    return value
