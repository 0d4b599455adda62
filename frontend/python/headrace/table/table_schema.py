from __future__ import annotations

from headrace import _unbuilt
from headrace.table.catalog import ResolvedSchema
from headrace.table.types import DataType, RowType

__all__ = ["TableSchema"]


@_unbuilt.methods("builder copy")
class TableSchema:
    """The older view of a ResolvedSchema."""

    def __init__(self, schema: ResolvedSchema) -> None:
        self._schema = schema

    def get_field_count(self) -> int:
        return self._schema.get_column_count()

    def get_field_names(self) -> list[str]:
        return self._schema.get_column_names()

    def get_field_data_types(self) -> list[DataType]:
        return self._schema.get_column_data_types()

    def get_field_name(self, field_index: int) -> str | None:
        column = self._schema.get_column(field_index)
        return column.get_name() if column else None

    def get_field_data_type(self, field: int | str) -> DataType | None:
        column = self._schema.get_column(field)
        return column.get_data_type() if column else None

    def to_row_data_type(self) -> RowType:
        return self._schema.to_source_row_data_type()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TableSchema) and self._schema == other._schema

    def __repr__(self) -> str:
        columns = self._schema.get_columns()
        return "root\n" + "".join(f" |-- {c.get_name()}: {c.get_data_type()!r}\n" for c in columns)
