from __future__ import annotations

from typing import Self

from headrace import _native, _unbuilt
from headrace.common.configuration import Configuration

__all__ = ["ExecutionConfig"]


@_unbuilt.methods(
    """enable_closure_cleaner disable_closure_cleaner is_closure_cleaner_enabled
    set_latency_tracking_interval get_latency_tracking_interval get_task_cancellation_interval
    set_task_cancellation_interval get_task_cancellation_timeout set_task_cancellation_timeout
    enable_force_kryo disable_force_kryo is_force_kryo_enabled enable_generic_types disable_generic_types
    has_generic_types_disabled enable_auto_generated_uids disable_auto_generated_uids
    has_auto_generated_uids_enabled enable_force_avro disable_force_avro is_force_avro_enabled
    get_global_job_parameters set_global_job_parameters get_default_kryo_serializer_classes
    get_registered_kryo_types get_registered_pojo_types is_use_snapshot_compression
    set_use_snapshot_compression"""
)
class ExecutionConfig:
    """A view of a stream environment's settings."""

    PARALLELISM_DEFAULT = -1

    def __init__(self, streams: _native.Streams) -> None:
        self._streams = streams
        self._settings = Configuration._of(streams.configuration())

    def get_parallelism(self) -> int:
        return self._streams.parallelism()

    def set_parallelism(self, parallelism: int) -> Self:
        if parallelism == self.PARALLELISM_DEFAULT:
            self._settings.remove_config("parallelism.default")
        else:
            self._streams.set_parallelism(parallelism)
        return self

    def get_max_parallelism(self) -> int:
        return self._settings.get_integer("pipeline.max-parallelism", -1)

    def set_max_parallelism(self, max_parallelism: int) -> Self:
        self._streams.set_max_parallelism(max_parallelism)
        return self

    def get_auto_watermark_interval(self) -> int:
        return self._settings._get_millis("pipeline.auto-watermark-interval", 200)

    def set_auto_watermark_interval(self, interval: int) -> Self:
        self._settings.set_string("pipeline.auto-watermark-interval", f"{interval} ms")
        return self

    def is_object_reuse_enabled(self) -> bool:
        return self._settings.get_boolean("pipeline.object-reuse", False)

    def enable_object_reuse(self) -> Self:
        self._settings.set_boolean("pipeline.object-reuse", True)
        return self

    def disable_object_reuse(self) -> Self:
        self._settings.set_boolean("pipeline.object-reuse", False)
        return self
