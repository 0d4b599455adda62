"""What the Table API and the DataStream API share."""

from typing import TYPE_CHECKING

from headrace import _unbuilt
from headrace.common.completable_future import CompletableFuture
from headrace.common.configuration import Configuration
from headrace.common.execution_config import ExecutionConfig
from headrace.common.job_client import JobClient
from headrace.common.job_execution_result import JobExecutionResult
from headrace.common.job_status import JobStatus
from headrace.common.time import Duration, Time
from headrace.common.typeinfo import TypeInformation, Types
from headrace.common.types import Row, RowKind

__all__ = [
    "CompletableFuture",
    "Configuration",
    "Duration",
    "ExecutionConfig",
    "JobClient",
    "JobExecutionResult",
    "JobStatus",
    "Row",
    "RowKind",
    "Time",
    "TypeInformation",
    "Types",
]

_unbuilt.modules(
    __name__, "config_options io job_id restart_strategy serialization serializer watermark_strategy"
)
if not TYPE_CHECKING:
    __getattr__ = _unbuilt.names(
        __name__,
        """AssignerWithPeriodicWatermarksWrapper ByteArraySchema ConfigOption ConfigOptions
        DeserializationSchema Encoder InputDependencyConstraint Instant JobID RestartStrategies
        RestartStrategyConfiguration SerializationSchema SimpleStringSchema TypeSerializer
        WatermarkStrategy""",
    )
