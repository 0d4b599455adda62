from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from headrace import _native, _unbuilt
from headrace.table.catalog import ResolvedSchema
from headrace.table.expression import Expression
from headrace.table.types import DataType, RowType, native_type

__all__ = ["Schema"]


def _formula(expression: Expression | str) -> _native.Expression:
    return _native.Expression.sql(expression) if isinstance(expression, str) else expression._native


class Schema:
    """A table's columns as declared. They are checked when a table is made with them."""

    @_unbuilt.methods("from_schema")
    class Builder:
        def __init__(self) -> None:
            self._native = _native.Schema()

        def column(self, column_name: str, data_type: DataType | str) -> Self:
            self._native.column(column_name, native_type(data_type))
            return self

        def column_by_expression(self, column_name: str, expr: Expression | str) -> Self:
            self._native.computed(column_name, _formula(expr))
            return self

        def column_by_metadata(
            self,
            column_name: str,
            data_type: DataType | str,
            metadata_key: str | None = None,
            is_virtual: bool = False,
        ) -> Self:
            self._native.metadata(column_name, native_type(data_type), metadata_key or "", is_virtual)
            return self

        def from_fields(self, field_names: Sequence[str], field_data_types: Sequence[DataType]) -> Self:
            for name, data_type in zip(field_names, field_data_types, strict=True):
                self.column(name, data_type)
            return self

        def from_row_data_type(self, data_type: RowType) -> Self:
            return self.from_fields(data_type.field_names(), data_type.field_types())

        def from_resolved_schema(self, resolved_schema: ResolvedSchema) -> Self:
            return self.from_row_data_type(resolved_schema.to_source_row_data_type())

        def watermark(self, column_name: str, watermark_expr: Expression | str) -> Self:
            self._native.watermark(column_name, _formula(watermark_expr))
            return self

        def primary_key(self, *column_names: str) -> Self:
            self._native.key = list(column_names)
            return self

        def primary_key_named(self, constraint_name: str, *column_names: str) -> Self:
            return self.primary_key(*column_names)

        def build(self) -> Schema:
            return Schema(self._native.build())

    def __init__(self, native: _native.Schema) -> None:
        self._native = native

    @staticmethod
    def new_builder() -> Schema.Builder:
        return Schema.Builder()
