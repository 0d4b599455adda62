from enum import IntEnum

__all__ = ["ResultKind"]


class ResultKind(IntEnum):
    SUCCESS = 0
    SUCCESS_WITH_CONTENT = 1
