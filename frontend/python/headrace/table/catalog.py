from __future__ import annotations

from typing import TYPE_CHECKING

from headrace import _native, _unbuilt
from headrace.table.types import DataType, RowField, RowType

__all__ = ["Column", "ResolvedSchema"]


@_unbuilt.methods(
    """physical computed metadata with_comment is_physical is_persisted get_comment explain_extras copy
    rename"""
)
class Column:
    def __init__(self, name: str, data_type: DataType) -> None:
        self._name = name
        self._type = data_type

    def get_name(self) -> str:
        return self._name

    def get_data_type(self) -> DataType:
        return self._type

    def as_summary_string(self) -> str:
        return f"`{self._name.replace('`', '``')}` {self._type!r}"

    __str__ = as_summary_string


@_unbuilt.methods("of physical get_watermark_specs get_primary_key get_primary_key_indexes")
class ResolvedSchema:
    """The columns of a table or a result."""

    def __init__(self, native: _native.ResolvedSchema) -> None:
        self._native = native

    def get_columns(self) -> list[Column]:
        return [Column(name, DataType._of(part)) for name, part in self._native.columns]

    def get_column(self, column_index_or_name: int | str) -> Column | None:
        for position, column in enumerate(self.get_columns()):
            if column_index_or_name in (position, column.get_name()):
                return column
        return None

    def get_column_count(self) -> int:
        return len(self._native.columns)

    def get_column_names(self) -> list[str]:
        return [name for name, _ in self._native.columns]

    def get_column_data_types(self) -> list[DataType]:
        return [column.get_data_type() for column in self.get_columns()]

    def to_source_row_data_type(self) -> RowType:
        return RowType([RowField(c.get_name(), c.get_data_type()) for c in self.get_columns()], False)

    to_physical_row_data_type = to_sink_row_data_type = to_source_row_data_type

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ResolvedSchema) and self._native.columns == other._native.columns

    def __hash__(self) -> int:
        return hash(str(self))

    def __str__(self) -> str:
        return str(self._native)


if not TYPE_CHECKING:
    __getattr__ = _unbuilt.names(__name__)
