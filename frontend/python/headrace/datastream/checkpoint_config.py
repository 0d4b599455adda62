from __future__ import annotations

from typing import Self

from headrace import _unbuilt
from headrace.common.configuration import Configuration
from headrace.datastream.checkpointing_mode import CheckpointingMode
from headrace.datastream.externalized_checkpoint_retention import ExternalizedCheckpointRetention

__all__ = ["CheckpointConfig"]

_PREFIX = "execution.checkpointing."


@_unbuilt.methods(
    """is_fail_on_checkpointing_errors set_fail_on_checkpointing_errors set_aligned_checkpoint_timeout
    get_aligned_checkpoint_timeout set_alignment_timeout get_alignment_timeout
    set_force_unaligned_checkpoints is_force_unaligned_checkpoints"""
)
class CheckpointConfig:
    """A view of a stream environment's `execution.checkpointing.*` settings. Times are in milliseconds."""

    def __init__(self, configuration: Configuration) -> None:
        self._settings = configuration

    def _set(self, key: str, value: object) -> Self:
        self._settings._set(_PREFIX + key, value)
        return self

    def is_checkpointing_enabled(self) -> bool:
        return self.get_checkpoint_interval() > 0

    def get_checkpoint_interval(self) -> int:
        return self._settings._get_millis(_PREFIX + "interval", -1)

    def set_checkpoint_interval(self, checkpoint_interval: int) -> Self:
        return self._set("interval", f"{checkpoint_interval} ms")

    def get_checkpointing_mode(self) -> CheckpointingMode:
        return CheckpointingMode[self._settings.get_string(_PREFIX + "mode", "EXACTLY_ONCE").upper()]

    def set_checkpointing_mode(self, checkpointing_mode: CheckpointingMode) -> Self:
        return self._set("mode", checkpointing_mode.name)

    def set_checkpoint_storage_dir(self, checkpoint_path: str) -> Self:
        return self._set("dir", checkpoint_path)

    def get_checkpoint_timeout(self) -> int:
        return self._settings._get_millis(_PREFIX + "timeout", 600_000)

    def set_checkpoint_timeout(self, checkpoint_timeout: int) -> Self:
        return self._set("timeout", f"{checkpoint_timeout} ms")

    def get_min_pause_between_checkpoints(self) -> int:
        return self._settings._get_millis(_PREFIX + "min-pause", 0)

    def set_min_pause_between_checkpoints(self, min_pause_between_checkpoints: int) -> Self:
        return self._set("min-pause", f"{min_pause_between_checkpoints} ms")

    def get_max_concurrent_checkpoints(self) -> int:
        return self._settings.get_integer(_PREFIX + "max-concurrent-checkpoints", 1)

    def set_max_concurrent_checkpoints(self, max_concurrent_checkpoints: int) -> Self:
        return self._set("max-concurrent-checkpoints", max_concurrent_checkpoints)

    def get_tolerable_checkpoint_failure_number(self) -> int:
        return self._settings.get_integer(_PREFIX + "tolerable-failed-checkpoints", 0)

    def set_tolerable_checkpoint_failure_number(self, tolerable_checkpoint_failure_number: int) -> Self:
        return self._set("tolerable-failed-checkpoints", tolerable_checkpoint_failure_number)

    def get_externalized_checkpoint_retention(self) -> ExternalizedCheckpointRetention:
        key = _PREFIX + "externalized-checkpoint-retention"
        name = self._settings.get_string(key, "NO_EXTERNALIZED_CHECKPOINTS")
        return ExternalizedCheckpointRetention[name.upper()]

    def set_externalized_checkpoint_retention(self, retention_mode: ExternalizedCheckpointRetention) -> Self:
        return self._set("externalized-checkpoint-retention", retention_mode.name)

    def is_externalized_checkpoints_enabled(self) -> bool:
        off = ExternalizedCheckpointRetention.NO_EXTERNALIZED_CHECKPOINTS
        return self.get_externalized_checkpoint_retention() is not off

    def is_unaligned_checkpoints_enabled(self) -> bool:
        return self._settings.get_boolean(_PREFIX + "unaligned.enabled", False)

    def enable_unaligned_checkpoints(self, enabled: bool = True) -> Self:
        return self._set("unaligned.enabled", enabled)

    def disable_unaligned_checkpoints(self) -> Self:
        return self.enable_unaligned_checkpoints(False)
