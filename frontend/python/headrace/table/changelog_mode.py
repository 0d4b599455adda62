from __future__ import annotations

from headrace import _native

__all__ = ["ChangelogMode"]


class ChangelogMode:
    """Which changes a stream may hold."""

    def __init__(self, native: _native.ChangelogMode) -> None:
        self._native = native

    @staticmethod
    def insert_only() -> ChangelogMode:
        return ChangelogMode(_native.ChangelogMode.InsertOnly)

    @staticmethod
    def upsert() -> ChangelogMode:
        """All but -U."""
        return ChangelogMode(_native.ChangelogMode.Upsert)

    @staticmethod
    def all() -> ChangelogMode:
        return ChangelogMode(_native.ChangelogMode.All)
