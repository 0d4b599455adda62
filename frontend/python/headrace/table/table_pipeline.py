from __future__ import annotations

from typing import Generic, TypeVar

from headrace import _native, _unbuilt
from headrace.common.configuration import Configuration
from headrace.table.explain_detail import ExplainDetail, forms
from headrace.table.table_result import TableResult

__all__ = ["TablePipeline"]


Native = TypeVar("Native", _native.Table, _native.Pipeline, _native.StatementSet)


class Executable(Generic[Native]):
    """What a Table, a TablePipeline and a StatementSet have in common."""

    def __init__(self, native: Native, settings: Configuration) -> None:
        self._settings = settings
        self._native: Native = native

    def execute(self) -> TableResult:
        """Starts the job, and returns while it runs."""
        return TableResult(self._native.execute, self._settings)

    def explain(self, *extra_details: ExplainDetail) -> str:
        return "\n".join(map(self._native.explain, forms(extra_details)))

    def print_explain(self, *extra_details: ExplainDetail) -> None:
        print(self.explain(*extra_details))


@_unbuilt.methods("get_sink_identifier compile_plan")
class TablePipeline(Executable[_native.Pipeline]):
    """An insert that has been checked and not started."""
