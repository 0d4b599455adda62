from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from headrace import _native, _unbuilt
from headrace.common.configuration import Configuration
from headrace.table.catalog import ResolvedSchema
from headrace.table.expression import Expression, native
from headrace.table.table_descriptor import TableDescriptor
from headrace.table.table_pipeline import Executable, TablePipeline
from headrace.table.table_result import TableResult
from headrace.table.table_schema import TableSchema
from headrace.table.window import GroupWindow, OverWindow

__all__ = ["GroupWindowedTable", "GroupedTable", "OverWindowedTable", "Table", "WindowGroupedTable"]


def _natives(fields: Sequence[Expression]) -> list[_native.Expression]:
    for field in fields:
        if not isinstance(field, Expression):
            advice = "; write col(), lit() or call_sql() around it" if isinstance(field, str) else ""
            raise TypeError(_unbuilt.located(f"expected an Expression, and got {field!r}{advice}"))
    return [field._native for field in fields]


def _condition(predicate: Expression | None) -> _native.Expression:
    return native(True) if predicate is None else _natives([predicate])[0]


@_unbuilt.methods(
    "join_lateral left_outer_join_lateral map flat_map aggregate flat_aggregate to_pandas "
    "create_temporal_table_function"
)
class Table(Executable[_native.Table]):
    """A query. Each operation checks its names and types at once, and gives a new Table."""

    def __str__(self) -> str:
        """A name by which SQL can read it: f"SELECT * FROM {table}"."""
        return self._native.name()

    def __getattr__(self, name: str) -> Expression:
        """`table.id` is `col("id")`."""
        names = [] if name == "_native" else self.get_resolved_schema().get_column_names()
        if name not in names:
            message = f"'{name}' is neither a method of Table nor one of the columns {', '.join(names)}"
            raise AttributeError(_unbuilt.located(message))
        return Expression(_native.Expression.column(name))

    def get_resolved_schema(self) -> ResolvedSchema:
        return ResolvedSchema(self._native.schema())

    def get_schema(self) -> TableSchema:
        return TableSchema(self.get_resolved_schema())

    def print_schema(self) -> None:
        print(self.get_resolved_schema())

    def select(self, *fields: Expression) -> Table:
        return Table(self._native.select(_natives(fields)), self._settings)

    def filter(self, predicate: Expression) -> Table:
        return Table(self._native.filter(*_natives([predicate])), self._settings)

    where = filter

    def group_by(self, *fields: Expression) -> GroupedTable:
        return GroupedTable(self._native.group_by(_natives(fields)), self._settings)

    def window(self, window: GroupWindow) -> GroupWindowedTable:
        if not isinstance(window, GroupWindow):
            raise TypeError(_unbuilt.located("expected a window with its `on` and its `alias`"))
        return GroupWindowedTable(self._native.window(window._definition._native), self._settings)

    def over_window(self, *over_windows: OverWindow) -> OverWindowedTable:
        """What is selected from it may use `over` with these windows' names."""
        windows = [window._native for window in over_windows]
        return OverWindowedTable(self._native.over_window(windows), self._settings)

    def distinct(self) -> Table:
        return Table(self._native.distinct(), self._settings)

    def alias(self, field: str, *fields: str) -> Table:
        """Renames the first columns."""
        return Table(self._native.alias([field, *fields]), self._settings)

    def add_columns(self, *fields: Expression) -> Table:
        return Table(self._native.add_columns(_natives(fields)), self._settings)

    def add_or_replace_columns(self, *fields: Expression) -> Table:
        return Table(self._native.add_or_replace_columns(_natives(fields)), self._settings)

    def rename_columns(self, *fields: Expression) -> Table:
        """Each is `col("old").alias("new")`."""
        return Table(self._native.rename_columns(_natives(fields)), self._settings)

    def drop_columns(self, *fields: Expression) -> Table:
        return Table(self._native.drop_columns(_natives(fields)), self._settings)

    def join(self, right: Table, join_predicate: Expression | None = None) -> Table:
        """The two tables' columns must all have different names."""
        return Table(self._native.join(right._native, _condition(join_predicate)), self._settings)

    def left_outer_join(self, right: Table, join_predicate: Expression | None = None) -> Table:
        return Table(self._native.left_outer_join(right._native, _condition(join_predicate)), self._settings)

    def right_outer_join(self, right: Table, join_predicate: Expression) -> Table:
        return Table(self._native.right_outer_join(right._native, _condition(join_predicate)), self._settings)

    def full_outer_join(self, right: Table, join_predicate: Expression) -> Table:
        return Table(self._native.full_outer_join(right._native, _condition(join_predicate)), self._settings)

    def intersect(self, right: Table) -> Table:
        return Table(self._native.intersect(right._native), self._settings)

    def intersect_all(self, right: Table) -> Table:
        return Table(self._native.intersect_all(right._native), self._settings)

    def minus(self, right: Table) -> Table:
        return Table(self._native.minus(right._native), self._settings)

    def minus_all(self, right: Table) -> Table:
        return Table(self._native.minus_all(right._native), self._settings)

    def union(self, right: Table) -> Table:
        return Table(self._native.union_distinct(right._native), self._settings)

    def union_all(self, right: Table) -> Table:
        return Table(self._native.union_all(right._native), self._settings)

    def order_by(self, *fields: Expression) -> Table:
        """A key may end in `.asc` or `.desc`. In streaming mode, `fetch` must follow."""
        return Table(self._native.order_by(_natives(fields)), self._settings)

    def offset(self, offset: int) -> Table:
        return Table(self._native.offset(offset), self._settings)

    def fetch(self, fetch: int) -> Table:
        return Table(self._native.fetch(fetch), self._settings)

    def limit(self, fetch: int, offset: int = 0) -> Table:
        return (self.offset(offset) if offset else self).fetch(fetch)

    def insert_into(
        self, table_path_or_descriptor: str | TableDescriptor, overwrite: bool = False
    ) -> TablePipeline:
        sink = table_path_or_descriptor
        target = sink if isinstance(sink, str) else sink._native
        return TablePipeline(self._native.insert_into(target, bool(overwrite)), self._settings)

    def execute_insert(
        self, table_path_or_descriptor: str | TableDescriptor, overwrite: bool = False
    ) -> TableResult:
        """Starts the insert, and returns while it runs."""
        return self.insert_into(table_path_or_descriptor, overwrite).execute()


class _Selectable:
    def __init__(
        self, native: _native.GroupedTable | _native.OverWindowedTable, settings: Configuration
    ) -> None:
        self._settings = settings
        self._native = native

    def select(self, *fields: Expression) -> Table:
        return Table(self._native.select(_natives(fields)), self._settings)


@_unbuilt.methods("aggregate flat_aggregate")
class GroupedTable(_Selectable):
    pass


class OverWindowedTable(_Selectable):
    pass


WindowGroupedTable = GroupedTable


class GroupWindowedTable:
    def __init__(self, native: _native.GroupWindowedTable, settings: Configuration) -> None:
        self._settings = settings
        self._native = native

    def group_by(self, *fields: Expression) -> WindowGroupedTable:
        """One of the keys is the window's name. `select` can then use its `.start`, `.end` and `.rowtime`."""
        return GroupedTable(self._native.group_by(_natives(fields)), self._settings)


if not TYPE_CHECKING:
    __getattr__ = _unbuilt.names(__name__, "AggregatedTable FlatAggregateTable")
