from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

from headrace import _jobs, _native, _unbuilt
from headrace.common.configuration import Configuration
from headrace.common.job_client import JobClient
from headrace.common.job_execution_result import JobExecutionResult
from headrace.common.typeinfo import TypeInformation
from headrace.datastream.data_stream import DataStream, RetractStream
from headrace.datastream.stream_execution_environment import StreamExecutionEnvironment
from headrace.table._inference import as_record, row_type
from headrace.table.changelog_mode import ChangelogMode
from headrace.table.environment_settings import EnvironmentSettings
from headrace.table.explain_detail import ExplainDetail, forms
from headrace.table.expression import Expression
from headrace.table.schema import Schema
from headrace.table.statement_set import StatementSet
from headrace.table.table import Table
from headrace.table.table_config import TableConfig
from headrace.table.table_descriptor import TableDescriptor
from headrace.table.table_result import TableResult
from headrace.table.types import DataType, RowField, RowType
from headrace.util.exceptions import ValidationException

__all__ = ["StreamTableEnvironment", "TableEnvironment"]


def _initial(settings: EnvironmentSettings | Configuration | None) -> _native.Configuration:
    if isinstance(settings, EnvironmentSettings):
        return settings.get_configuration()._native
    return (settings or Configuration())._native


def _refuse_java(name: str, class_name: str) -> NoReturn:
    message = f"function '{name}' is the Java class {class_name}, and Headrace runs no Java"
    raise ValidationException(_unbuilt.located(message))


@_unbuilt.methods(
    """create_catalog register_catalog get_catalog load_module unload_module use_modules
    create_temporary_system_function drop_temporary_system_function drop_function create_temporary_function
    drop_temporary_function list_catalogs list_modules list_full_modules list_databases list_views
    list_materialized_tables list_user_defined_functions list_functions list_temporary_tables
    list_temporary_views list_models list_temporary_models drop_table drop_view drop_temporary_model
    drop_model get_current_catalog use_catalog get_current_database use_database create_view create_model
    create_temporary_model add_python_file set_python_requirements add_python_archive from_pandas load_plan
    compile_plan_sql execute_plan"""
)
class TableEnvironment:
    """A catalog of tables and views, and the settings of the jobs over them."""

    def __init__(self, native: _native.Tables) -> None:
        self._native = native
        self._settings = Configuration._of(native.configuration())

    @staticmethod
    def create(environment_settings: EnvironmentSettings | Configuration) -> TableEnvironment:
        return TableEnvironment(_native.Tables.create(_initial(environment_settings)))

    def get_config(self) -> TableConfig:
        return TableConfig(self._settings)

    def execute_sql(self, stmt: str) -> TableResult:
        """One statement. A query or an insert starts, and this returns while it runs."""
        return TableResult(lambda: self._native.execute_sql(stmt), self._settings)

    def sql_query(self, query: str) -> Table:
        return Table(self._native.sql_query(query), self._settings)

    def explain_sql(self, stmt: str, *extra_details: ExplainDetail) -> str:
        return "\n".join(self._native.explain_sql(stmt, form) for form in forms(extra_details))

    def from_path(self, path: str) -> Table:
        return Table(self._native.from_path(path), self._settings)

    def from_descriptor(self, descriptor: TableDescriptor) -> Table:
        return Table(self._native.from_descriptor(descriptor._native), self._settings)

    def from_elements(
        self,
        elements: Iterable[Any],
        schema: DataType | Sequence[str] | None = None,
        verify_schema: bool = True,
    ) -> Table:
        """Rows as tuples, lists, dicts or Rows. `schema` is their ROW type, or names for their columns.

        Any other type is that of plain values, which make the column `value`. Values are always checked.
        """
        rows = list(elements)
        if any(issubclass(of, Expression) for of in set(map(type, rows))):
            _unbuilt.refuse("from_elements with expressions")
        if isinstance(schema, str):
            raise TypeError(_unbuilt.located("the schema is a type or a list of names, not a str"))
        if isinstance(schema, DataType) and not isinstance(schema, RowType):
            rows, schema = [(value,) for value in rows], RowType([RowField("value", schema)])
        rows = [as_record(row) for row in rows]
        declared = schema if isinstance(schema, RowType) else row_type(rows, schema or ())
        return Table(self._native.from_values(rows, declared._native), self._settings)

    def create_table(self, path: str, descriptor: TableDescriptor, ignoreIfExists: bool = False) -> None:
        if not (ignoreIfExists and path in self.list_tables()):
            self._native.create_table(path, descriptor._native)

    def create_temporary_table(
        self, path: str, descriptor: TableDescriptor, ignoreIfExists: bool = False
    ) -> None:
        if not (ignoreIfExists and path in self.list_tables()):
            self._native.create_temporary_table(path, descriptor._native)

    def create_temporary_view(
        self, view_path: str, table_or_data_stream: Table | DataStream, *fields_or_schema: Expression | Schema
    ) -> None:
        view = table_or_data_stream
        if isinstance(view, DataStream):
            view = self._from_stream(view, fields_or_schema)
        self._native.create_temporary_view(view_path, view._native)

    def drop_temporary_table(self, table_path: str) -> bool:
        return self._native.drop_temporary_table(table_path)

    def drop_temporary_view(self, view_path: str) -> bool:
        return self._native.drop_temporary_view(view_path)

    def list_tables(self) -> list[str]:
        """Tables and views, sorted."""
        return self._native.list_tables()

    def create_statement_set(self) -> StatementSet:
        return StatementSet(self._native.create_statement_set(), self._settings)

    def execute(self, job_name: str | None = None) -> JobExecutionResult:
        """The older API's: runs every `insert_into` that was not executed, and waits for all inserts."""
        _jobs.flush()
        return JobClient(self._native.execute_async(job_name or "")).get_job_execution_result().result()

    def create_java_temporary_system_function(self, name: str, function_class_name: str) -> NoReturn:
        _refuse_java(name, function_class_name)

    register_java_function = create_java_temporary_system_function

    def create_java_temporary_function(self, path: str, function_class_name: str) -> NoReturn:
        _refuse_java(path, function_class_name)

    def create_java_function(
        self, path: str, function_class_name: str, ignore_if_exists: bool | None = None
    ) -> NoReturn:
        _refuse_java(path, function_class_name)

    def _from_stream(self, stream: DataStream, fields: Sequence[Expression | Schema]) -> Table:
        raise ValidationException(_unbuilt.located("only a StreamTableEnvironment can read a DataStream"))


def _without_schema(schema: Schema | None, method: str) -> None:
    if schema is not None and not schema._native.empty:
        _unbuilt.refuse(f"{method} with a Schema")


class StreamTableEnvironment(TableEnvironment):
    """A table environment that also takes and gives streams."""

    def __init__(self, native: _native.StreamTables, streams: StreamExecutionEnvironment) -> None:
        super().__init__(native)
        self._bridge = native
        self._streams = streams

    @staticmethod
    def create(  # type: ignore[override]
        stream_execution_environment: StreamExecutionEnvironment | None = None,
        environment_settings: EnvironmentSettings | None = None,
    ) -> StreamTableEnvironment:
        """The stream environment's settings apply, whenever they are made, unless this one has its own."""
        streams = stream_execution_environment or StreamExecutionEnvironment.get_execution_environment()
        native = _native.StreamTables.over(streams._native, _initial(environment_settings))
        return StreamTableEnvironment(native, streams)

    def from_data_stream(self, data_stream: DataStream, *fields_or_schema: Expression | Schema) -> Table:
        """A stream of plain values gives the column `f0`. `col("name")`s rename the columns by position,
        or choose among them if the stream has all of those names."""
        return self._from_stream(data_stream, fields_or_schema)

    def _from_stream(self, stream: DataStream, fields: Sequence[Expression | Schema]) -> Table:
        table = Table(self._bridge.from_data_stream(stream._native), self._settings)
        for field in fields:
            if isinstance(field, Schema):
                _without_schema(field, "from_data_stream")
        columns = [field for field in fields if isinstance(field, Expression)]
        if not columns:
            return table
        names = [column._column for column in columns if column._column is not None]
        own = table.get_resolved_schema().get_column_names()
        by_position = len(names) == len(columns) and not set(names) & set(own)
        return (table.alias(*names) if by_position else table).select(*columns)

    def from_changelog_stream(
        self,
        data_stream: DataStream,
        schema: Schema | None = None,
        changelog_mode: ChangelogMode | None = None,
    ) -> Table:
        """The stream's rows have kinds. The schema may have only a primary key, which upserts need."""
        keys = schema or Schema.new_builder().build()
        mode = changelog_mode or ChangelogMode.all()
        native = self._bridge.from_changelog_stream(data_stream._native, keys._native, mode._native)
        return Table(native, self._settings)

    def to_data_stream(self, table: Table) -> DataStream:
        """Refuses a table that updates its rows."""
        return DataStream(self._bridge.to_data_stream(table._native), self._streams)

    def to_changelog_stream(
        self, table: Table, target_schema: Schema | None = None, changelog_mode: ChangelogMode | None = None
    ) -> DataStream:
        _without_schema(target_schema, "to_changelog_stream")
        mode = changelog_mode or ChangelogMode.all()
        return DataStream(self._bridge.to_changelog_stream(table._native, mode._native), self._streams)

    def to_append_stream(self, table: Table, type_info: TypeInformation) -> DataStream:
        return DataStream(self._bridge.to_append_stream(table._native), self._streams, type_info)

    def to_retract_stream(self, table: Table, type_info: TypeInformation) -> DataStream:
        """Pairs of a flag and a row: True adds the row, and False takes it back."""
        return RetractStream(self._bridge.to_retract_stream(table._native), self._streams, type_info)
