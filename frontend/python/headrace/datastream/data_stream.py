from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING, Any, Self, overload

from headrace import _jobs, _native, _unbuilt
from headrace._jobs import CloseableIterator
from headrace._native import Root
from headrace.common.execution_config import ExecutionConfig
from headrace.common.typeinfo import RowTypeInfo, TupleTypeInfo, TypeInformation, Types
from headrace.common.types import Row, RowKind
from headrace.util.exceptions import ValidationException

if TYPE_CHECKING:
    from headrace.datastream.stream_execution_environment import StreamExecutionEnvironment

__all__ = ["CloseableIterator", "DataStream", "DataStreamSink"]

_HELD_AS = {Root.Char: Root.VarChar, Root.Binary: Root.VarBinary}


def _shape(native: _native.DataType) -> tuple[Any, ...]:
    """All that Java's classes tell of a type."""
    return _HELD_AS.get(native.root, native.root), *(_shape(part) for _, part in native.fields)


class _Hints:
    """How Flink should label and place an operator. Here a job is fused and shares its threads."""

    def name(self, name: str) -> Self:
        return self

    def uid(self, uid: str) -> Self:
        return self

    def set_description(self, description: str) -> Self:
        return self

    def set_parallelism(self, parallelism: int) -> Self:
        return self

    def disable_chaining(self) -> Self:
        return self

    def slot_sharing_group(self, slot_sharing_group: str) -> Self:
        return self


@_unbuilt.methods("set_uid_hash")
class DataStreamSink(_Hints):
    pass


@_unbuilt.methods(
    """get_name set_uid_hash set_max_parallelism force_non_parallel set_buffer_timeout start_new_chain map
    flat_map key_by filter window_all union connect shuffle project rescale rebalance forward broadcast
    process assign_timestamps_and_watermarks partition_custom add_sink sink_to get_side_output cache"""
)
class DataStream(_Hints):
    """Elements on their way. Its sinks join the one job that the environment's `execute` runs."""

    def __init__(
        self,
        native: _native.Stream,
        environment: StreamExecutionEnvironment,
        type_info: TypeInformation | None = None,
    ) -> None:
        self._native = native
        self._environment = environment
        self._type = type_info or TypeInformation._of(native.type())
        self._plain = self._type._native.root != Root.Row
        if _shape(self._type._native) != _shape(native.type()):
            message = f"the stream's elements are {native.type()}, which is not {type_info}"
            raise ValidationException(_unbuilt.located(message))

    def get_type(self) -> TypeInformation:
        return self._type

    def get_execution_environment(self) -> StreamExecutionEnvironment:
        return self._environment

    def get_execution_config(self) -> ExecutionConfig:
        return self._environment.get_config()

    def print(self, sink_identifier: str | None = None) -> DataStreamSink:
        """One line for each element, on `sys.stdout`."""
        label = f"{sink_identifier}> " if sink_identifier else ""

        def write(rows: list[Row]) -> None:
            _jobs.write("".join([f"{label}{self._line(row)}\n" for row in rows]))

        self._native.add_sink(write, self._prints_as_java())
        return DataStreamSink()

    @overload
    def execute_and_collect(
        self, job_execution_name: str | None = None, limit: None = None
    ) -> CloseableIterator[Any]: ...

    @overload
    def execute_and_collect(self, job_execution_name: str | None = None, *, limit: int) -> list[Any]: ...

    def execute_and_collect(
        self, job_execution_name: str | None = None, limit: int | None = None
    ) -> CloseableIterator[Any] | list[Any]:
        """Starts the environment's job, with the sinks that it has so far and this one."""
        _jobs.flush()
        elements = CloseableIterator(self._native.execute_and_collect(), self._element)
        if limit is None:
            return elements
        with elements:
            return list(islice(elements, limit))

    def _element(self, row: Row) -> Any:
        return self._type._element(row[0] if self._plain else row)

    def _prints_as_java(self) -> bool:
        """PyFlink prints a Row with Python's text for each value, and anything else with Java's."""
        return not isinstance(self._type, RowTypeInfo)

    def _line(self, row: Row) -> str:
        if self._plain:
            return str(row[0])
        if isinstance(self._type, TupleTypeInfo):
            return f"({','.join(row)})"
        return f"{row.get_row_kind()}[{','.join(map(str, self._element(row)))}]"


class UntypedStream(DataStream):
    """Of a collection whose type was not given. PyFlink prints each element's `str`."""

    def _prints_as_java(self) -> bool:
        return False

    def _line(self, row: Row) -> str:
        return str(self._element(row))


class RetractStream(DataStream):
    def get_type(self) -> TypeInformation:
        return Types.TUPLE([Types.BOOLEAN(), self._type])

    def _element(self, row: Row) -> tuple[bool, Any]:
        return _adds(row), super()._element(row)

    def _prints_as_java(self) -> bool:
        return True

    def _line(self, row: Row) -> str:
        is_row = isinstance(self._type, RowTypeInfo)
        text = f"{row.get_row_kind()}[{', '.join(row)}]" if is_row else super()._line(row)
        return f"({str(_adds(row)).lower()},{text})"


def _adds(row: Row) -> bool:
    return row.get_row_kind() in (RowKind.INSERT, RowKind.UPDATE_AFTER)


if not TYPE_CHECKING:
    __getattr__ = _unbuilt.names(
        __name__,
        """AllWindowedStream BroadcastConnectedStream BroadcastStream CachedDataStream ConnectedStreams
        KeyedStream WindowedStream""",
    )
