"""The Table API and SQL."""

from typing import TYPE_CHECKING

from headrace import _unbuilt
from headrace.common.types import Row, RowKind
from headrace.table.changelog_mode import ChangelogMode
from headrace.table.environment_settings import EnvironmentSettings
from headrace.table.explain_detail import ExplainDetail
from headrace.table.expression import Expression
from headrace.table.result_kind import ResultKind
from headrace.table.schema import Schema
from headrace.table.statement_set import StatementSet
from headrace.table.table import (
    GroupedTable,
    GroupWindowedTable,
    OverWindowedTable,
    Table,
    WindowGroupedTable,
)
from headrace.table.table_config import TableConfig
from headrace.table.table_descriptor import FormatDescriptor, TableDescriptor
from headrace.table.table_environment import StreamTableEnvironment, TableEnvironment
from headrace.table.table_pipeline import TablePipeline
from headrace.table.table_result import TableResult
from headrace.table.table_schema import TableSchema
from headrace.table.types import DataTypes

__all__ = [
    "ChangelogMode",
    "DataTypes",
    "EnvironmentSettings",
    "ExplainDetail",
    "Expression",
    "FormatDescriptor",
    "GroupWindowedTable",
    "GroupedTable",
    "OverWindowedTable",
    "ResultKind",
    "Row",
    "RowKind",
    "Schema",
    "StatementSet",
    "StreamTableEnvironment",
    "Table",
    "TableConfig",
    "TableDescriptor",
    "TableEnvironment",
    "TablePipeline",
    "TableResult",
    "TableSchema",
    "WindowGroupedTable",
]

_unbuilt.modules(
    __name__,
    """compiled_plan data_view descriptors model_descriptor module plan_reference resolved_expression
    sql_dialect udf""",
)
if not TYPE_CHECKING:
    __getattr__ = _unbuilt.names(
        __name__,
        """AggregateFunction CompiledPlan DataView FunctionContext ListView MapView Module
        ModuleEntry PlanReference ScalarFunction SqlDialect TableAggregateFunction
        TableFunction UserDefinedType""",
    )
