from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Self

from headrace import _jobs, _native, _unbuilt
from headrace.common.configuration import Configuration
from headrace.common.execution_config import ExecutionConfig
from headrace.common.job_client import JobClient
from headrace.common.job_execution_result import JobExecutionResult
from headrace.common.typeinfo import TypeInformation, Types
from headrace.datastream.checkpoint_config import CheckpointConfig
from headrace.datastream.checkpointing_mode import CheckpointingMode
from headrace.datastream.data_stream import DataStream, UntypedStream
from headrace.datastream.execution_mode import RuntimeExecutionMode

__all__ = ["StreamExecutionEnvironment"]

# The classes whose objects come back from the engine just as they went in.
_EXACT = {bool: Types.BOOLEAN, int: Types.LONG, float: Types.DOUBLE, str: Types.STRING}


def _exact_type(values: Sequence[Any]) -> TypeInformation:
    present = [value for value in values if value is not None]
    match list(set(map(type, present))):
        case []:
            return Types.STRING()
        case [of] if of in _EXACT:
            return _EXACT[of]()
        case [of] if of is tuple and len(set(map(len, present))) == 1 and present[0]:
            return Types.TUPLE([_exact_type(field) for field in zip(*present, strict=True)])
        case [of] if of is list:
            return Types.LIST(_exact_type([item for items in present for item in items]))
    _unbuilt.refuse("from_collection without a type_info, for elements like these,")


@_unbuilt.methods(
    """register_slot_sharing_group get_buffer_timeout is_chaining_enabled
    is_chaining_of_operators_with_different_max_parallelism_enabled enable_changelog_state_backend
    is_changelog_state_backend_enabled
    add_python_file set_python_requirements add_python_archive get_default_local_parallelism
    set_default_local_parallelism get_execution_plan register_cached_file create_input add_source from_source
    is_force_unaligned_checkpoints read_text_file set_restart_strategy set_state_backend
    set_stream_time_characteristic"""
)
class StreamExecutionEnvironment:
    """Holds settings, and the sinks of streams until `execute`."""

    def __init__(self, native: _native.Streams) -> None:
        self._native = native
        self._settings = Configuration._of(native.configuration())

    @staticmethod
    def get_execution_environment(configuration: Configuration | None = None) -> StreamExecutionEnvironment:
        return StreamExecutionEnvironment(_native.Streams.create((configuration or Configuration())._native))

    def configure(self, configuration: Configuration) -> None:
        self._settings.add_all(configuration)

    def get_config(self) -> ExecutionConfig:
        return ExecutionConfig(self._native)

    def get_parallelism(self) -> int:
        return self.get_config().get_parallelism()

    def set_parallelism(self, parallelism: int) -> Self:
        """The threads of each job."""
        self.get_config().set_parallelism(parallelism)
        return self

    def get_max_parallelism(self) -> int:
        return self.get_config().get_max_parallelism()

    def set_max_parallelism(self, max_parallelism: int) -> Self:
        """The key groups, and so the most threads."""
        self.get_config().set_max_parallelism(max_parallelism)
        return self

    def set_runtime_mode(self, execution_mode: RuntimeExecutionMode) -> Self:
        if execution_mode is RuntimeExecutionMode.AUTOMATIC:
            _unbuilt.refuse(str(execution_mode))
        return self._set("execution.runtime-mode", execution_mode.name)

    def set_buffer_timeout(self, timeout_millis: int) -> Self:
        return self._set("execution.buffer-timeout.interval", f"{timeout_millis} ms")

    def disable_operator_chaining(self) -> Self:
        return self._set("pipeline.operator-chaining.enabled", "false")

    def set_python_executable(self, python_exec: str) -> None:
        self._set("python.executable", python_exec)

    def get_checkpoint_config(self) -> CheckpointConfig:
        return CheckpointConfig(self._settings)

    def enable_checkpointing(self, interval: int, mode: CheckpointingMode | None = None) -> Self:
        checkpoints = self.get_checkpoint_config().set_checkpoint_interval(interval)
        if mode is not None:
            checkpoints.set_checkpointing_mode(mode)
        return self

    def set_default_savepoint_directory(self, directory: str) -> Self:
        return self._set("execution.checkpointing.savepoint-dir", directory)

    def get_default_savepoint_directory(self) -> str | None:
        return self._settings.get_string("execution.checkpointing.savepoint-dir", "") or None

    def get_checkpoint_interval(self) -> int:
        return self.get_checkpoint_config().get_checkpoint_interval()

    def get_checkpointing_mode(self) -> CheckpointingMode:
        return self.get_checkpoint_config().get_checkpointing_mode()

    get_checkpointing_consistency_mode = get_checkpointing_mode

    def is_unaligned_checkpoints_enabled(self) -> bool:
        return self.get_checkpoint_config().is_unaligned_checkpoints_enabled()

    def add_jars(self, *jars_path: str) -> None:
        """Has no effect, since the connectors are built in."""
        self._append("pipeline.jars", jars_path)

    def add_classpaths(self, *classpaths: str) -> None:
        """Has no effect, since the connectors are built in."""
        self._append("pipeline.classpaths", classpaths)

    def add_default_kryo_serializer(self, type_class_name: str, serializer_class_name: str) -> None:
        """Has no effect, since no value is a Java object."""
        entry = f"class:{type_class_name},serializer:{serializer_class_name}"
        self._append("pipeline.default-kryo-serializers", [entry])

    def from_collection(
        self, collection: Iterable[Any], type_info: TypeInformation | None = None
    ) -> DataStream:
        """Without `type_info`: bools, ints, floats or strs, or tuples or lists of them, all alike."""
        elements = list(collection)
        kind = UntypedStream if type_info is None else DataStream
        type_info = type_info or _exact_type(elements)
        return kind(self._native.from_collection(elements, type_info._native), self, type_info)

    def execute_async(self, job_name: str | None = None) -> JobClient:
        """Starts the sinks of all streams, as one job."""
        _jobs.flush()
        return JobClient(self._native.execute_async(job_name or ""))

    def execute(self, job_name: str | None = None) -> JobExecutionResult:
        """Runs the sinks of all streams as one job, and waits for it and for the inserts that are running."""
        return self.execute_async(job_name).get_job_execution_result().result()

    def close(self) -> None:
        pass

    def _set(self, key: str, value: str) -> Self:
        self._settings.set_string(key, value)
        return self

    def _append(self, key: str, items: Iterable[str]) -> None:
        self._set(key, ";".join(filter(None, [self._settings.get_string(key, ""), *items])))
