from __future__ import annotations

from typing import Self

from headrace import _native, _unbuilt
from headrace.table.table import Table
from headrace.table.table_descriptor import TableDescriptor
from headrace.table.table_pipeline import Executable, TablePipeline

__all__ = ["StatementSet"]


@_unbuilt.methods("compile_plan")
class StatementSet(Executable[_native.StatementSet]):
    """Inserts that run as one job, and so read what they share once."""

    def add(self, table_pipeline: TablePipeline) -> Self:
        self._native.add(table_pipeline._native)
        return self

    def add_insert(
        self, target_path_or_descriptor: str | TableDescriptor, table: Table, overwrite: bool = False
    ) -> Self:
        return self.add(table.insert_into(target_path_or_descriptor, overwrite))

    def add_insert_sql(self, stmt: str) -> Self:
        self._native.add_sql(stmt)
        return self

    def attach_as_datastream(self) -> None:
        """Leaves the inserts to the job of the StreamExecutionEnvironment."""
        self._native.attach_as_data_stream()
